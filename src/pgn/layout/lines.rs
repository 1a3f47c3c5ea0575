//! A game's text as it is being written: its segments, and where its lines break.

use memchr::memrchr2;

use super::formatter::{Formatter, ShortText};
use super::style::{StyleOption, Wrap};
use crate::game::Game;

pub(crate) struct Lines<'a, F> {
    pub(crate) formatter: &'a Formatter,
    pub(crate) game: &'a Game,
    pub(crate) out: &'a mut Vec<u8>,
    amend: F,
    pub(crate) wrap: Wrap,
    segment: usize,
    segment_start: usize,
    line_start: usize,
    /// The value of `line_start` when this segment began. `amend` may remove a line break, so the start of the line is
    /// then found anew from here.
    settled_line_start: usize,
}

impl<'a, F: FnMut(usize, &mut Vec<u8>, usize) -> Option<()>> Lines<'a, F> {
    pub(crate) fn new(formatter: &'a Formatter, game: &'a Game, out: &'a mut Vec<u8>, amend: F) -> Self {
        let start = out.len();
        let wrap = formatter.style.get();
        Self {
            formatter,
            game,
            out,
            amend,
            wrap,
            segment: 0,
            segment_start: start,
            line_start: start,
            settled_line_start: start,
        }
    }

    #[inline(always)]
    pub(crate) fn end_segment(&mut self) -> Option<()> {
        (self.amend)(self.segment, self.out, self.segment_start)?;
        if self.wrap != Wrap::Never {
            self.line_start = self.settled_line_start;
            self.find_line_start(self.segment_start);
            self.settled_line_start = self.line_start;
        }
        self.segment += 1;
        self.segment_start = self.out.len();
        Some(())
    }

    #[inline]
    fn find_line_start(&mut self, from: usize) {
        if let Some(end) = memrchr2(b'\n', b'\r', &self.out[from..]) {
            self.line_start = from + end + 1;
        }
    }

    /// Writes `gap`, and then an unbreakable piece of text through `write`. If that line would be too long with `more`
    /// further bytes on it, the gap becomes a line break. `more` is `None` where the line may not break.
    #[inline(always)]
    pub(crate) fn unit(&mut self, gap: &ShortText, more: Option<usize>, write: impl FnOnce(&Formatter, &mut Vec<u8>)) {
        let at = self.out.len();
        gap.write(self.out);
        write(self.formatter, self.out);
        if self.wrap != Wrap::Never {
            self.wrap_at(at, gap, more);
        }
    }

    fn wrap_at(&mut self, at: usize, gap: &ShortText, more: Option<usize>) {
        let end = if self.wrap == Wrap::PairPastWidth { at } else { self.out.len() };
        let too_long = |more| end - self.line_start + more > usize::from(self.formatter.style.width());
        if gap.as_bytes().iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
            self.find_line_start(at);
        } else if at > self.line_start && more.is_some_and(too_long) {
            let newline = self.formatter.text(StyleOption::Newline).as_bytes();
            self.out.splice(at..at + gap.len(), newline.iter().copied());
            self.line_start = at + newline.len();
        }
    }
}
