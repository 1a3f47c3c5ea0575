//! Writes a game, segment by segment.

use super::Layout;
use super::formatter::Formatter;
use super::lines::Lines;
use super::style::{Style, StyleOption};
use crate::game::Game;

/// Writes games with their layouts.
#[derive(Clone)]
pub(crate) struct Writer {
    pub(crate) formatter: Formatter,
}

impl Default for Writer {
    fn default() -> Self {
        Self { formatter: Formatter::new(Style::default()) }
    }
}

impl Writer {
    /// Appends a game's exact text. `None` if the layout or the annotations do not fit the game.
    pub(crate) fn write(&mut self, game: &Game, layout: &Layout, out: &mut Vec<u8>) -> Option<()> {
        self.formatter.change(layout.style);
        let mut patches = layout.patches.as_slice();
        if patches.is_empty() {
            return self.write_game(game, out, false, |_, _, _| Some(()));
        }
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
    pub(crate) fn write_segments(
        &self,
        game: &Game,
        out: &mut Vec<u8>,
        amend: impl FnMut(usize, &mut Vec<u8>, usize) -> Option<()>,
    ) -> Option<()> {
        self.write_game(game, out, true, amend)
    }

    #[inline]
    fn write_game(
        &self,
        game: &Game,
        out: &mut Vec<u8>,
        segments: bool,
        amend: impl FnMut(usize, &mut Vec<u8>, usize) -> Option<()>,
    ) -> Option<()> {
        let formatter = &self.formatter;
        let mut lines = Lines::new(formatter, game, out, amend);
        for (index, tag) in game.tags.iter().enumerate() {
            if index > 0 {
                formatter.text(StyleOption::BetweenTags).write(lines.out);
            }
            lines.out.push(b'[');
            lines.out.extend_from_slice(game.text(tag.name));
            lines.out.extend_from_slice(b" \"");
            lines.out.extend_from_slice(game.text(tag.value));
            lines.out.extend_from_slice(b"\"]");
            lines.end_segment()?;
        }
        lines.write_movetext(segments)?;
        formatter.text(StyleOption::AfterGame).write(lines.out);
        lines.end_segment()
    }
}
