//! The model files, embedded in the program. They are used in place, so a file is only paged in when it is needed.

const MOVES_BYTES: usize = 1_943_296;
const LOOKAHEAD_BYTES: usize = 3_975_360;

/// Keeps each row within whole cache lines.
#[repr(align(64))]
struct Aligned<const N: usize>([u8; N]);

macro_rules! data {
    ($name:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/", $name))
    };
}

#[inline(always)]
pub(crate) fn moves() -> Option<&'static [u8; MOVES_BYTES]> {
    static FILE: Aligned<MOVES_BYTES> = Aligned(*data!("moves-1.bin"));
    Some(&FILE.0)
}

pub(crate) fn counts() -> Option<&'static [u8]> {
    static FILE: &[u8] = data!("counts-1.bin");
    Some(FILE)
}

pub(crate) fn lookahead() -> Option<&'static [u8; LOOKAHEAD_BYTES]> {
    static FILE: Aligned<LOOKAHEAD_BYTES> = Aligned(*data!("lookahead-1.bin"));
    Some(&FILE.0)
}

pub(crate) fn numbers() -> Option<&'static [u8]> {
    static FILE: &[u8] = data!("numbers-1.bin");
    Some(FILE)
}
