//! Writes a game, segment by segment.

use memchr::memrchr2;
use shakmaty::Color;

use super::pen::{Pen, Word};
use super::style::{Knob, Style};
use super::{Layout, MARKS, SIGNS};
use crate::game::{Cursor, Game, Item, Marker, NoteKind, Ply};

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
        let (pen, start) = (&self.pen, out.len());
        let wrap = pen.style.get(Knob::Wrap);
        let mut page = Page {
            pen,
            game,
            out,
            amend,
            wrap,
            segment: 0,
            segment_start: start,
            line_start: start,
            settled_line_start: start,
        };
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

/// What was written last, as far as the next gap and move number depend on it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Tags,
    Move,
    Glyph,
    Comment,
    LineComment,
    Open,
    Close,
}

// The settings of `Knob::Wrap`.
const NEVER: u8 = 0;
const BETWEEN_WORDS: u8 = 1;
const NOT_BEFORE_COMMENTS: u8 = 3;
const PAIR_PAST_WIDTH: u8 = 4;
const WHOLE_PAIRS: u8 = 5;

struct Page<'a, F> {
    pen: &'a Pen,
    game: &'a Game,
    out: &'a mut Vec<u8>,
    amend: F,
    wrap: u8,
    segment: usize,
    segment_start: usize,
    line_start: usize,
    /// Where the line started when the segment did, in case an amendment undoes a break.
    settled_line_start: usize,
}

impl<'a, F: FnMut(usize, &mut Vec<u8>, usize) -> Option<()>> Page<'a, F> {
    #[inline(always)]
    fn end_segment(&mut self) -> Option<()> {
        (self.amend)(self.segment, self.out, self.segment_start)?;
        if self.wrap != NEVER {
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

    /// Writes a gap and a unit of text. If the line, with `more` to follow on it, is too long, the
    /// gap becomes a line break. `more` is `None` where the line may not break.
    #[inline(always)]
    fn unit(&mut self, gap: &Word, more: Option<usize>, write: impl FnOnce(&Pen, &mut Vec<u8>)) {
        let at = self.out.len();
        gap.write(self.out);
        write(self.pen, self.out);
        if self.wrap != NEVER {
            self.wrap_at(at, gap, more);
        }
    }

    fn wrap_at(&mut self, at: usize, gap: &Word, more: Option<usize>) {
        let end = if self.wrap == PAIR_PAST_WIDTH { at } else { self.out.len() };
        let too_long = |more| end - self.line_start + more > usize::from(self.pen.style.get(Knob::Width));
        if gap.as_bytes().iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
            self.find_line_start(at);
        } else if at > self.line_start && more.is_some_and(too_long) {
            let newline = self.pen.word(Knob::Newline).as_bytes();
            self.out.splice(at..at + gap.len(), newline.iter().copied());
            self.line_start = at + newline.len();
        }
    }

    /// The gap after `last` and before something whose own gap is `usual`, and whether it may break.
    #[inline(always)]
    fn gap(&self, last: Last, usual: Knob) -> (&'a Word, Option<usize>) {
        let pen = self.pen;
        let plain = pen.style.get(usual) == 0 && usual != Knob::BeforeClose || usual == Knob::Space;
        let gap = match last {
            Last::Move | Last::Glyph => pen.word(usual),
            Last::Tags if self.game.tags.is_empty() => return (&Word::EMPTY, None),
            Last::Tags => pen.word(Knob::BeforeMoves),
            Last::LineComment => pen.word(Knob::Newline),
            Last::Open => pen.word(Knob::AfterOpen),
            Last::Comment if plain => pen.word(Knob::AfterComment),
            Last::Close if plain => pen.word(Knob::AfterClose),
            Last::Comment | Last::Close => pen.word(usual),
        };
        let breaks = gap.len() > 0 || last == Last::Open && pen.style.get(Knob::Flow) == 2;
        let pairs_only = self.wrap >= PAIR_PAST_WIDTH && usual != Knob::BeforePair && usual != Knob::BeforeResult;
        (gap, (breaks && !pairs_only).then_some(0))
    }

    #[inline(always)]
    fn write_movetext(&mut self) -> Option<()> {
        let (pen, game) = (self.pen, self.game);
        let mut plies =
            Cursor::new(if pen.style.get(Knob::FirstNumber) == 0 { game.first_ply } else { game.first_ply % 2 });
        let (mut last, mut interrupted) = (Last::Tags, Last::Tags);
        let mut items = game.items().peekable();
        while let Some(item) = items.next() {
            let written = match item {
                Item::Mainline(ply) | Item::Note(NoteKind::Move(ply)) => {
                    let index = plies.now;
                    *plies.step() += 1;
                    let more = if self.wrap >= NOT_BEFORE_COMMENTS { self.kept_with_move(items.peek()) } else { 0 };
                    self.write_move(ply, index, last, interrupted, more);
                    Last::Move
                }
                Item::Note(note) => {
                    match note {
                        NoteKind::Open => plies.open()?,
                        NoteKind::Close => plies.close()?,
                        _ => {}
                    }
                    self.write_note(note, last)?
                }
            };
            // A number is due by the weightiest thing since the last move.
            interrupted = if written == Last::Move || written as u8 > interrupted as u8 && interrupted != Last::Tags {
                written
            } else {
                interrupted
            };
            last = written;
            self.end_segment()?;
        }
        if game.marker == Marker::Missing {
            return Some(());
        }
        let (gap, more) = self.gap(last, Knob::BeforeResult);
        self.unit(gap, more.filter(|_| pen.style.get(Knob::ResultWraps) == 0), |pen, out| {
            match game.marker.name().as_bytes() {
                &[white, b'-', black] if white != black => {
                    out.push(white);
                    pen.word(Knob::Dash).write(out);
                    out.push(black);
                }
                _ if game.marker == Marker::Draw => pen.word(Knob::Draw).write(out),
                name => out.extend_from_slice(name),
            }
        });
        self.end_segment()
    }

    /// The length of what must share a line with the move before `next`.
    fn kept_with_move(&mut self, next: Option<&Item>) -> usize {
        match next {
            Some(Item::Note(NoteKind::Comment(text))) if self.wrap == NOT_BEFORE_COMMENTS => text.len() + " {}".len(),
            Some(&Item::Mainline(ply)) if self.wrap == WHOLE_PAIRS => {
                let at = self.out.len();
                self.pen.write_move(ply, Color::Black, self.out);
                self.out.drain(at..).len() + 1
            }
            _ => 0,
        }
    }

    #[inline(always)]
    fn write_move(&mut self, ply: Ply, index: u32, last: Last, interrupted: Last, more: usize) {
        let style = &self.pen.style;
        let white = index.is_multiple_of(2);
        let mover = Color::from_white(white);
        let numbered = style.get(Knob::Dot) != 2
            && (white
                || match (style.get(Knob::BlackNumbers), interrupted) {
                    (2, _) => true,
                    (5, _) | (_, Last::Move) | (4, Last::Close) => false,
                    (policy, Last::Glyph) => policy == 3,
                    (policy, Last::Comment | Last::LineComment) => policy == 0 || policy == 3,
                    _ => true,
                });
        let (gap, breaks) = self.gap(last, if white { Knob::BeforePair } else { Knob::Space });
        let breaks = breaks.map(|_| more);
        if !numbered {
            return self.unit(gap, breaks, |pen, out| pen.write_move(ply, mover, out));
        }
        let (dots, after) = if white { (Knob::Dot, Knob::AfterDot) } else { (Knob::BlackDots, Knob::AfterBlackDots) };
        let (dots, after) = (self.pen.word(dots), self.pen.word(after));
        let number = |out: &mut Vec<u8>| {
            crate::digits::write(u64::from(index / 2 + 1), 1, out);
            dots.write(out);
        };
        if self.wrap == BETWEEN_WORDS && after.len() > 0 {
            self.unit(gap, breaks, |_, out| number(out));
            self.unit(after, Some(0), |pen, out| pen.write_move(ply, mover, out));
        } else {
            self.unit(gap, breaks, |pen, out| {
                number(out);
                after.write(out);
                pen.write_move(ply, mover, out);
            });
        }
    }

    #[inline]
    fn write_note(&mut self, note: NoteKind, last: Last) -> Option<Last> {
        let game = self.game;
        let (knob, opening, text, written): (_, &[u8], &[u8], _) = match note {
            NoteKind::Comment(text) => {
                self.write_comment(game.text(text), last);
                return Some(Last::Comment);
            }
            NoteKind::Nag(nag @ 1..=6) if self.pen.style.get(Knob::BeforeMark) != 0 => {
                (Knob::BeforeMark, b"", MARKS[usize::from(nag - 1)].as_bytes(), Last::Glyph)
            }
            NoteKind::Nag(nag) => {
                let (gap, more) = self.gap(last, Knob::BeforeNag);
                self.unit(gap, more, |_, out| {
                    out.push(b'$');
                    crate::digits::write(nag.into(), 1, out);
                });
                return Some(Last::Glyph);
            }
            NoteKind::Sign(sign) => (Knob::BeforeSign, b"", SIGNS.get(usize::from(sign))?.as_bytes(), Last::Glyph),
            NoteKind::LineComment(text) => (Knob::BeforeComment, b";", game.text(text), Last::LineComment),
            NoteKind::Open => (Knob::BeforeOpen, b"(", b"", Last::Open),
            NoteKind::Close => (Knob::BeforeClose, b")", b"", Last::Close),
            NoteKind::Unread(text) => (Knob::Space, b"", game.text(text), Last::Comment),
            NoteKind::Move(_) => return None,
        };
        let (gap, more) = self.gap(last, knob);
        self.unit(gap, more.filter(|_| !matches!(note, NoteKind::Unread(_))), |_, out| {
            out.extend_from_slice(opening);
            out.extend_from_slice(text);
        });
        Some(written)
    }

    #[inline]
    fn write_comment(&mut self, text: &[u8], last: Last) {
        let (gap, more) = self.gap(last, Knob::BeforeComment);
        let flow = if self.wrap == NEVER { 0 } else { self.pen.style.get(Knob::Flow) };
        if flow == 0 || memchr::memchr2(b'\n', b'\r', text).is_some() {
            let more = more.filter(|_| flow == 0 && (self.wrap != NOT_BEFORE_COMMENTS || last != Last::Move));
            return self.unit(gap, more, |_, out| {
                out.push(b'{');
                out.extend_from_slice(text);
                out.push(b'}');
            });
        }
        let (mut gap, mut opening): (_, &[u8]) = ((gap, more), b"{");
        if flow == 2 {
            self.unit(gap.0, gap.1, |_, out| out.push(b'{'));
            (gap, opening) = ((&Word::EMPTY, Some(0)), b"");
        }
        let mut words = text.split(|&byte| byte == b' ').peekable();
        while let Some(word) = words.next() {
            self.unit(gap.0, gap.1, |_, out| {
                out.extend_from_slice(opening);
                out.extend_from_slice(word);
                out.extend(words.peek().is_none().then_some(b'}'));
            });
            (gap, opening) = ((&Word::SPACE, Some(0)), b"");
        }
    }
}
