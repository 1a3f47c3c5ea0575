//! Follows a game in and out of its variations.

/// Variations nested deeper than this are kept as text.
const MAX_DEPTH: usize = 1000;

/// Keeps some state, such as the position, for the current line of play and for each line that it branches from.
pub(crate) struct Cursor<S> {
    pub(crate) now: S,
    /// The state before the last move, if the current line has one.
    pub(crate) before: Option<S>,
    outer: Vec<(S, S)>,
}

impl<S: Clone> Cursor<S> {
    pub(crate) fn new(start: S) -> Self {
        Self { now: start, before: None, outer: Vec::new() }
    }

    /// Saves the current state as `before`, and returns it for the next move to be played on.
    #[inline]
    pub(crate) fn step(&mut self) -> &mut S {
        self.before = Some(self.now.clone());
        &mut self.now
    }

    pub(crate) fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Takes back the last move to start a variation. `None` if the line has no move yet, or `MAX_DEPTH` is reached.
    pub(crate) fn open(&mut self) -> Option<()> {
        let before = self.before.take_if(|_| self.outer.len() < MAX_DEPTH)?;
        self.outer.push((std::mem::replace(&mut self.now, before.clone()), before));
        Some(())
    }

    /// Returns from a variation. `None` on the mainline.
    pub(crate) fn close(&mut self) -> Option<()> {
        let (now, before) = self.outer.pop()?;
        self.now = now;
        self.before = Some(before);
        Some(())
    }
}
