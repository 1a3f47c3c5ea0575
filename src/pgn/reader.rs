//! Reads the games of a chunk one after another.

use super::{Fitter, Layout, lenient, regular};
use crate::game::Game;

/// A game and its layout: all it takes to write the game's exact text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) game: Game,
    pub(crate) layout: Layout,
}

/// An iterator over the games of a text. If there is any game, every byte of the text belongs to one: text between two
/// games goes to the earlier.
pub(crate) struct Reader<'a> {
    text: &'a [u8],
    /// Where the next game's text starts.
    pub(crate) offset: usize,
    /// Where the last game's problem lies, if it had one.
    pub(crate) problem_offset: usize,
    fitter: &'a mut Fitter,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(text: &'a [u8], fitter: &'a mut Fitter) -> Self {
        Self { text, offset: 0, problem_offset: 0, fitter }
    }

    /// Reads the rest of the text as one game, whatever it looks like.
    pub(crate) fn whole(&mut self) -> Entry {
        let start = self.offset;
        if let Some(entry) = self.next().filter(|_| self.offset == self.text.len()) {
            return entry;
        }
        // What the reader takes for no part of the game goes into its layout.
        let text = &self.text[start..];
        let (mut game, mut ends) = lenient::read(text).map(|reading| (reading.game, reading.ends)).unwrap_or_default();
        ends.pop();
        ends.push(text.len() as u32);
        self.offset = self.text.len();
        Entry { layout: self.fitter.fit(&mut game, text, &ends), game }
    }

    fn read_regular(&mut self, text: &[u8]) -> Option<(Entry, usize)> {
        let game = regular::read(text).filter(|game| !game.tags.is_empty())?;
        let (layout, length) = self.fitter.exact(&game, text)?;
        (length == text.len() || lenient::starts_with_tag(&text[length..])).then_some((Entry { game, layout }, length))
    }

    fn read_lenient(&mut self, text: &[u8]) -> Option<(Entry, usize)> {
        let mut reading = lenient::read(text)?;
        let layout = self.fitter.fit(&mut reading.game, text, &reading.ends);
        self.problem_offset = self.offset + reading.problem_offset;
        Some((Entry { game: reading.game, layout }, *reading.ends.last()? as usize))
    }
}

impl Iterator for Reader<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let text = Some(&self.text[self.offset..]).filter(|text| !text.is_empty())?;
        let regular = if self.fitter.expects_regular { self.read_regular(text) } else { None };
        let (entry, length) = regular.or_else(|| self.read_lenient(text))?;
        self.offset += length;
        Some(entry)
    }
}
