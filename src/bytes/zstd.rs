//! zstd by its reference library. `zstd_wasm.rs` has the same items for WebAssembly.

use std::io::{self, BufRead};

use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::{
    ZSTD_error_dictionary_wrong, ZSTD_error_frameParameter_windowTooLarge,
};

/// The binary logarithm of the largest window that the decoder accepts. `zstd --long` may use up to 2 GiB, which also
/// covers Lichess's dumps.
const WINDOW_BITS: u32 = if usize::BITS > 32 { 31 } else { 30 };

pub(crate) type Decoder<R> = zstd::Decoder<'static, R>;

pub(crate) fn compress(text: &[u8], level: i32) -> io::Result<Vec<u8>> {
    zstd::bulk::compress(text, level)
}

/// Decompresses `data`. `None` if it is not valid zstd, or gives more than `limit` bytes.
pub(crate) fn decompress(data: &[u8], limit: usize) -> Option<Vec<u8>> {
    zstd::bulk::decompress(data, limit).ok()
}

/// A streaming decoder that stops after one frame.
pub(crate) fn decoder<R: BufRead>(input: R) -> io::Result<Decoder<R>> {
    let mut decoder = zstd::Decoder::with_buffer(input)?.single_frame();
    decoder.window_log_max(WINDOW_BITS)?;
    Ok(decoder)
}

/// What a decoder lacked, in words for a message, if its error comes from such a lack and not from damage.
pub(crate) fn unmet_need(error: &io::Error) -> Option<&'static str> {
    match error.get_ref()?.downcast_ref::<zstd::Error>()? {
        error if error.is(ZSTD_error_dictionary_wrong) => Some("a dictionary; unpack it with zstd first"),
        error if error.is(ZSTD_error_frameParameter_windowTooLarge) => {
            Some("more memory for its window than zstd allows")
        }
        _ => None,
    }
}
