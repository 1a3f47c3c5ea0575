//! Comparing short texts.

/// Whether two texts, which must have the same length, are equal. Up to 16 bytes it makes no call to `memcmp`.
#[inline(always)]
pub(crate) fn same(one: &[u8], other: &[u8]) -> bool {
    fn ends<const N: usize>(text: &[u8]) -> (Option<&[u8; N]>, Option<&[u8; N]>) {
        (text.first_chunk(), text.last_chunk())
    }
    match one.len() {
        0 => true,
        1 => one.first() == other.first(),
        2..4 => ends::<2>(one) == ends(other),
        4..8 => ends::<4>(one) == ends(other),
        8..=16 => ends::<8>(one) == ends(other),
        _ => one == other,
    }
}
