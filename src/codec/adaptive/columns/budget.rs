//! Keeps a crafted block from making its decoder work or allocate without bound.

/// What is left of the bytes that a block may still decode to.
pub(super) struct Budget(usize);

impl Budget {
    /// A budget without a limit, for an encoder, whose work is bounded by its input.
    pub(super) fn endless() -> Self {
        Self(usize::MAX)
    }

    /// The budget for decoding a block with `bytes` of text. No part of a game takes up more than a few times its share
    /// of the text.
    pub(super) fn for_text(bytes: usize) -> Self {
        Self(8 * bytes + 4096)
    }

    /// Takes `bytes` from the budget. `None` if there are not that many left.
    #[inline]
    pub(super) fn spend(&mut self, bytes: usize) -> Option<()> {
        self.0 = self.0.checked_sub(bytes)?;
        Some(())
    }
}
