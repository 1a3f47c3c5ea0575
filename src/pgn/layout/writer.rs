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
        if layout.patches.is_empty() {
            self.formatter.change(layout.style);
            return self.write_game(game, out, false, |_, _, _| Some(()));
        }
        self.write_patched(game, layout, out, |_, _| ())
    }

    /// As `write`, but always segment by segment, even if the layout has no patches. Calls `visit` with the index and
    /// the patched text of each segment.
    pub(crate) fn write_patched(
        &mut self,
        game: &Game,
        layout: &Layout,
        out: &mut Vec<u8>,
        mut visit: impl FnMut(usize, &[u8]),
    ) -> Option<()> {
        self.formatter.change(layout.style);
        let mut patches = layout.patches.iter().peekable();
        self.write_segments(game, out, |segment, out, start| {
            if let Some(patch) = patches.next_if(|patch| patch.segment as usize == segment) {
                patch.apply(game.text(patch.text), out, start)?;
            }
            visit(segment, &out[start..]);
            Some(())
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
