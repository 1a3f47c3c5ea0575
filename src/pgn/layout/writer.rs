//! Writes a game, segment by segment.

use super::Layout;
use super::page::Page;
use super::pen::Pen;
use super::style::{Knob, Style};
use crate::game::Game;

/// Writes games with their layouts.
pub(crate) struct Writer {
    pub(super) pen: Pen,
}

impl Default for Writer {
    fn default() -> Self {
        Self { pen: Pen::new(Style::default()) }
    }
}

impl Writer {
    /// Appends a game's exact text. `None` if the layout or the notes do not fit the game.
    pub(crate) fn write(&mut self, game: &Game, layout: &Layout, out: &mut Vec<u8>) -> Option<()> {
        self.pen.change(layout.style);
        let mut patches = layout.patches.as_slice();
        self.write_segments(game, out, |segment, out, start| match patches.split_first() {
            Some((patch, rest)) if patch.segment as usize == segment => {
                patches = rest;
                patch.apply(game.text(patch.text), out, start)
            }
            _ => Some(()),
        })
    }

    /// Writes in the current style. After each segment `amend` gets its index, the text and where
    /// the segment starts. It may change the segment, or stop the writing with `None`.
    #[inline]
    pub(super) fn write_segments(
        &self,
        game: &Game,
        out: &mut Vec<u8>,
        amend: impl FnMut(usize, &mut Vec<u8>, usize) -> Option<()>,
    ) -> Option<()> {
        let pen = &self.pen;
        let mut page = Page::new(pen, game, out, amend);
        for (index, tag) in game.tags.iter().enumerate() {
            if index > 0 {
                pen.word(Knob::BetweenTags).write(page.out);
            }
            page.out.push(b'[');
            page.out.extend_from_slice(game.text(tag.name));
            page.out.extend_from_slice(b" \"");
            page.out.extend_from_slice(game.text(tag.value));
            page.out.extend_from_slice(b"\"]");
            page.end_segment()?;
        }
        page.write_movetext()?;
        pen.word(Knob::AfterGame).write(page.out);
        page.end_segment()
    }
}
