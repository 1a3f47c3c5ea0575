//! The items of `zstd.rs` in plain Rust. Its frames are larger than the reference library's.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

pub(crate) type Decoder<R> = StreamingDecoder<R, FrameDecoder>;

pub(crate) fn compress(text: &[u8], _level: i32) -> io::Result<Vec<u8>> {
    Ok(compress_to_vec(text, CompressionLevel::Fastest))
}

pub(crate) fn decompress(data: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    decoder(data).ok()?.take(limit as u64 + 1).read_to_end(&mut text).ok()?;
    (text.len() <= limit).then_some(text)
}

pub(crate) fn decoder<R: BufRead>(input: R) -> io::Result<Decoder<R>> {
    StreamingDecoder::new(input).map_err(io::Error::other)
}

pub(crate) fn unmet_need(error: &io::Error) -> Option<&'static str> {
    use FrameDecoderError::{DictNotProvided, ReadFrameHeaderError, WindowSizeTooBig};
    use ruzstd::decoding::errors::ReadFrameHeaderError::SkipFrame;
    let cause = error.get_ref()?.downcast_ref::<FrameDecoderError>()?;
    matches!(cause, DictNotProvided { .. } | WindowSizeTooBig { .. } | ReadFrameHeaderError(SkipFrame { .. }))
        .then_some("more than WebAssembly's zstd can do; unpack it with zstd first")
}
