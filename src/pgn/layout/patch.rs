//! The difference between a segment as its style writes it and as it stands in the file.

use crate::game::Span;

/// Keeps `keep` bytes at one end of a segment, and replaces the next `cut` by `text`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patch {
    pub(crate) segment: u32,
    /// Whether `keep` counts from the segment's end. Counting from the nearer end gives the same irregularity the same
    /// patch, whatever the length of the move.
    pub(crate) from_end: bool,
    pub(crate) keep: u32,
    pub(crate) cut: u32,
    pub(crate) text: Span,
}

impl Patch {
    /// Finds the patch that turns `styled` into `actual`, by trimming their common prefix and suffix. Returns it with
    /// an empty `text`, and beside it the bytes to insert, which the caller stores.
    pub(crate) fn between<'a>(segment: usize, styled: &[u8], actual: &'a [u8]) -> (Self, &'a [u8]) {
        let front = styled.iter().zip(actual).take_while(|(one, other)| one == other).count();
        let back = styled[front..]
            .iter()
            .rev()
            .zip(actual[front..].iter().rev())
            .take_while(|(one, other)| one == other)
            .count();
        let patch = Self {
            segment: segment as u32,
            from_end: back < front,
            keep: front.min(back) as u32,
            cut: (styled.len() - front - back) as u32,
            text: Span::default(),
        };
        (patch, &actual[front..actual.len() - back])
    }

    /// Patches the segment at `out[start..]`. `None` if it is too short for this patch.
    pub(crate) fn apply(&self, text: &[u8], out: &mut Vec<u8>, start: usize) -> Option<()> {
        let keep = self.keep as usize;
        let cut = self.cut as usize;
        let other_end = (out.len() - start).checked_sub(keep.checked_add(cut)?)?;
        let at = start + if self.from_end { other_end } else { keep };
        out.splice(at..at + cut, text.iter().copied());
        Some(())
    }
}
