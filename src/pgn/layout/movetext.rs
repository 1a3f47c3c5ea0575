//! Writes moves, notes and the result, with the gaps and move numbers between them.

use shakmaty::Color;

use super::page::{BETWEEN_WORDS, NEVER, NOT_BEFORE_COMMENTS, PAIR_PAST_WIDTH, Page, WHOLE_PAIRS};
use super::pen::{Phrase, Word};
use super::style::Knob;
use super::{MARKS, SIGNS};
use crate::game::{Cursor, Item, Marker, NoteKind, Ply};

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

impl<'a, F: FnMut(usize, &mut Vec<u8>, usize) -> Option<()>> Page<'a, F> {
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
    pub(super) fn write_movetext(&mut self) -> Option<()> {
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
    fn kept_with_move(&self, next: Option<&Item>) -> usize {
        match next {
            Some(Item::Note(NoteKind::Comment(text))) if self.wrap == NOT_BEFORE_COMMENTS => text.len() + " {}".len(),
            Some(&Item::Mainline(ply)) if self.wrap == WHOLE_PAIRS => {
                let mut phrase = Phrase::new();
                self.pen.write_move(ply, Color::Black, &mut phrase);
                phrase.len() + 1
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
        let (mut gap, mut breaks, mut phrase) = (gap, breaks.map(|_| more), Phrase::new());
        if numbered {
            let (dots, after) =
                if white { (Knob::Dot, Knob::AfterDot) } else { (Knob::BlackDots, Knob::AfterBlackDots) };
            phrase.number(index / 2 + 1);
            phrase.word(self.pen.word(dots));
            let after = self.pen.word(after);
            if self.wrap == BETWEEN_WORDS && after.len() > 0 {
                self.unit(gap, breaks, |_, out| phrase.write(out));
                (gap, breaks, phrase) = (after, Some(0), Phrase::new());
            } else {
                phrase.word(after);
            }
        }
        self.pen.write_move(ply, mover, &mut phrase);
        self.unit(gap, breaks, |_, out| phrase.write(out));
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
