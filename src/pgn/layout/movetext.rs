//! Writes moves, annotations and the result, with the gaps and move numbers between them.

use shakmaty::Color;

use super::formatter::{MoveText, ShortText, TextBuffer};
use super::lines::Lines;
use super::style::{BlackNumbers, CommentWrap, FirstNumber, ResultWrap, Style, StyleOption, Wrap};
use super::{MARKS, SIGNS};
use crate::game::{Annotation, AnnotationKind, Cursor, Game, Item, Ply, TerminationMarker};

/// The kind of item that was written last, which decides the next gap and move number. From `Move` on, the variants are
/// ordered by how strongly they interrupt a pair of moves.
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

/// Whether the style never wraps lines, and the game's only annotations are comments after moves.
#[inline(always)]
fn is_plain(game: &Game, style: Style) -> bool {
    let follows_a_move = |annotation: &Annotation| {
        matches!(annotation.kind, AnnotationKind::Comment(_))
            && (1..=game.plies.len()).contains(&(annotation.after as usize))
    };
    style.get::<Wrap>() == Wrap::Never && game.annotations.iter().all(follows_a_move)
}

/// Whether the writers for games with and without patches may give different texts for this game. Format 2 fixes this
/// quirk: in a plain game (see `is_plain`) without patches, `BlackNumbers::AroundNags` does not number a move just
/// because a comment follows it.
pub(crate) fn has_two_texts(game: &Game, style: Style) -> bool {
    style.get::<BlackNumbers>() == BlackNumbers::AroundNags && !game.annotations.is_empty() && is_plain(game, style)
}

impl<'a, F: FnMut(usize, &mut Vec<u8>, usize) -> Option<()>> Lines<'a, F> {
    /// The gap after `last` and before something whose own gap is `usual`, and whether it may break.
    #[inline(always)]
    fn gap(&self, last: Last, usual: StyleOption) -> (&'a ShortText, Option<usize>) {
        let formatter = self.formatter;
        let plain = formatter.style.is_usual(usual) && usual != StyleOption::BeforeClose || usual == StyleOption::Space;
        let gap = match last {
            Last::Move | Last::Glyph => formatter.text(usual),
            Last::Tags if self.game.tags.is_empty() => return (&ShortText::EMPTY, None),
            Last::Tags => formatter.text(StyleOption::BeforeMoves),
            Last::LineComment => formatter.text(StyleOption::Newline),
            Last::Open => formatter.text(StyleOption::AfterOpen),
            Last::Comment if plain => formatter.text(StyleOption::AfterComment),
            Last::Close if plain => formatter.text(StyleOption::AfterClose),
            Last::Comment | Last::Close => formatter.text(usual),
        };
        let breaks = gap.len() > 0
            || match formatter.style.get() {
                CommentWrap::AfterBrackets => last == Last::Open,
                CommentWrap::AroundBrackets => last == Last::Open || usual == StyleOption::BeforeClose,
                _ => false,
            };
        let pairs_only = matches!(self.wrap, Wrap::PairPastWidth | Wrap::WholePairs)
            && usual != StyleOption::BeforePair
            && usual != StyleOption::BeforeResult;
        (gap, (breaks && !pairs_only).then_some(0))
    }

    /// Writes the moves, the annotations and the result. If `segments` is false, the caller amends no segment, so a
    /// plain game takes the faster `write_plain`. That gives the same text, unless `has_two_texts` holds.
    #[inline(always)]
    pub(crate) fn write_movetext(&mut self, segments: bool) -> Option<()> {
        let first = match self.formatter.style.get() {
            FirstNumber::FromFen => self.game.start.first_ply(),
            FirstNumber::One => self.game.start.first_ply() % 2,
        };
        let is_plain = !segments && is_plain(self.game, self.formatter.style);
        let last = if is_plain { self.write_plain(first) } else { self.write_items(first)? };
        self.write_result(last)
    }

    /// Writes a mainline whose only annotations are comments, on lines of any length.
    fn write_plain(&mut self, first: u32) -> Last {
        /// The room that is kept free in the buffer: more than a move and a short comment take.
        const ROOM_BYTES: usize = 192;
        const BUFFER_BYTES: usize = 1024;
        let formatter = self.formatter;
        let game = self.game;
        let mut text = TextBuffer::<{ BUFFER_BYTES + 16 }>::new();
        let before_move = |last| {
            [(StyleOption::BeforePair, true), (StyleOption::Space, false)]
                .map(|(gap, white)| (self.gap(last, gap).0, self.is_numbered(white, last)))
        };
        let at_start = before_move(Last::Tags);
        let after_move = before_move(Last::Move);
        let after_comment = before_move(Last::Comment);
        let before_comment = [Last::Move, Last::Comment].map(|last| self.gap(last, StyleOption::BeforeComment).0);
        let dots = [[StyleOption::Dot, StyleOption::AfterDot], [StyleOption::BlackDots, StyleOption::AfterBlackDots]]
            .map(|options| options.map(|option| formatter.text(option)));
        let mut comments = game.annotations.as_slice();
        let mut last = Last::Tags;
        let mut before = &at_start;
        for (played, &ply) in (1..).zip(&game.plies) {
            let index = first + played - 1;
            let side = index as usize % 2;
            let (gap, numbered) = before[side];
            text.push(gap);
            if numbered {
                text.number(index / 2 + 1);
                text.push(dots[side][0]);
                text.push(dots[side][1]);
            }
            formatter.write_move(ply, Color::from_white(side == 0), &mut text);
            last = Last::Move;
            before = &after_move;
            loop {
                if text.len() > BUFFER_BYTES - ROOM_BYTES {
                    text.flush(self.out);
                }
                let [Annotation { after, kind: AnnotationKind::Comment(comment) }, rest @ ..] = comments else { break };
                if *after > played {
                    break;
                }
                text.push(before_comment[usize::from(last == Last::Comment)]);
                text.put([b'{'], 1);
                match game.bytes[comment.start as usize..].first_chunk::<32>().map(|bytes| bytes.as_chunks::<16>().0) {
                    Some(&[front, back]) if comment.len() <= 32 => {
                        text.put(front, comment.len().min(16));
                        text.put(back, comment.len().saturating_sub(16));
                    }
                    _ => {
                        text.flush(self.out);
                        self.out.extend_from_slice(game.text(*comment));
                    }
                }
                text.put([b'}'], 1);
                comments = rest;
                last = Last::Comment;
                before = &after_comment;
            }
        }
        text.flush(self.out);
        last
    }

    #[inline(always)]
    fn write_items(&mut self, first: u32) -> Option<Last> {
        let game = self.game;
        let mut plies = Cursor::new(first);
        let mut last = Last::Tags;
        let mut interrupted = Last::Tags;
        let mut items = game.items().peekable();
        while let Some(item) = items.next() {
            let written = match item {
                Item::Mainline(ply) | Item::Annotation(AnnotationKind::Move(ply)) => {
                    let index = plies.now;
                    *plies.step() += 1;
                    let more = if matches!(self.wrap, Wrap::NotBeforeComments | Wrap::WholePairs) {
                        self.kept_with_move(items.peek())
                    } else {
                        0
                    };
                    if self.formatter.style.get::<BlackNumbers>() == BlackNumbers::AroundNags
                        && matches!(
                            items.peek(),
                            Some(Item::Annotation(AnnotationKind::Nag(_) | AnnotationKind::Comment(_)))
                        )
                    {
                        interrupted = Last::Glyph;
                    }
                    self.write_move(ply, index, last, interrupted, more);
                    Last::Move
                }
                Item::Annotation(annotation) => {
                    match annotation {
                        AnnotationKind::Open => plies.open()?,
                        AnnotationKind::Close => plies.close()?,
                        _ => {}
                    }
                    self.write_annotation(annotation, last)?
                }
            };
            // Whether Black's move gets a number depends on the strongest interruption since White's:
            // after `e4 {good} $1` that is the comment, not the NAG.
            interrupted = if written == Last::Move || written as u8 > interrupted as u8 && interrupted != Last::Tags {
                written
            } else {
                interrupted
            };
            last = written;
            self.end_segment()?;
        }
        Some(last)
    }

    #[inline(always)]
    fn write_result(&mut self, last: Last) -> Option<()> {
        let formatter = self.formatter;
        let game = self.game;
        if game.marker == TerminationMarker::Missing {
            return Some(());
        }
        let (gap, more) = self.gap(last, StyleOption::BeforeResult);
        self.unit(
            gap,
            more.filter(|_| formatter.style.get::<ResultWrap>() == ResultWrap::Allowed),
            |formatter, out| match game.marker.name().as_bytes() {
                &[white, b'-', black] if white != black => {
                    out.push(white);
                    formatter.text(StyleOption::Dash).write(out);
                    out.push(black);
                }
                _ if game.marker == TerminationMarker::DRAW => formatter.text(StyleOption::Draw).write(out),
                name => out.extend_from_slice(name),
            },
        );
        self.end_segment()
    }

    /// The length of what must share a line with the move before `next`.
    fn kept_with_move(&self, next: Option<&Item>) -> usize {
        match next {
            Some(Item::Annotation(AnnotationKind::Comment(text))) if self.wrap == Wrap::NotBeforeComments => {
                text.len() + " {}".len()
            }
            Some(&Item::Mainline(ply)) if self.wrap == Wrap::WholePairs => {
                let mut move_text = MoveText::new();
                self.formatter.write_move(ply, Color::Black, &mut move_text);
                move_text.len() + 1
            }
            _ => 0,
        }
    }

    #[inline(always)]
    fn is_numbered(&self, white: bool, interrupted: Last) -> bool {
        self.formatter.numbers
            && (white
                || match (self.formatter.style.get(), interrupted) {
                    (BlackNumbers::Always, _) => true,
                    (BlackNumbers::Never, _) | (_, Last::Move) | (BlackNumbers::AtLineStart, Last::Close) => false,
                    (policy, Last::Glyph) => {
                        matches!(policy, BlackNumbers::AfterAnyAnnotation | BlackNumbers::AroundNags)
                    }
                    (policy, Last::Comment | Last::LineComment) => {
                        matches!(
                            policy,
                            BlackNumbers::AfterComments | BlackNumbers::AfterAnyAnnotation | BlackNumbers::AroundNags
                        )
                    }
                    _ => true,
                })
    }

    #[inline(always)]
    fn write_move(&mut self, ply: Ply, index: u32, last: Last, interrupted: Last, more: usize) {
        let white = index.is_multiple_of(2);
        let mover = Color::from_white(white);
        let numbered = self.is_numbered(white, interrupted);
        let (gap, breaks) = self.gap(last, if white { StyleOption::BeforePair } else { StyleOption::Space });
        let mut gap = gap;
        let mut breaks = breaks.map(|_| more);
        let mut move_text = MoveText::new();
        if numbered {
            let (dots, after) = if white {
                (StyleOption::Dot, StyleOption::AfterDot)
            } else {
                (StyleOption::BlackDots, StyleOption::AfterBlackDots)
            };
            move_text.number(index / 2 + 1);
            move_text.push(self.formatter.text(dots));
            let after = self.formatter.text(after);
            if self.wrap == Wrap::BetweenWords && after.len() > 0 {
                self.unit(gap, breaks, |_, out| move_text.write(out));
                gap = after;
                breaks = Some(0);
                move_text = MoveText::new();
            } else {
                move_text.push(after);
            }
        }
        self.formatter.write_move(ply, mover, &mut move_text);
        self.unit(gap, breaks, |_, out| move_text.write(out));
    }

    #[inline]
    fn write_annotation(&mut self, annotation: AnnotationKind, last: Last) -> Option<Last> {
        let game = self.game;
        let (option, opening, text, written): (_, &[u8], &[u8], _) = match annotation {
            AnnotationKind::Comment(text) => {
                self.write_comment(game.text(text), last);
                return Some(Last::Comment);
            }
            AnnotationKind::Nag(nag @ 1..=6) if !self.formatter.style.is_usual(StyleOption::BeforeMark) => {
                (StyleOption::BeforeMark, b"", MARKS[usize::from(nag - 1)].as_bytes(), Last::Glyph)
            }
            AnnotationKind::Nag(nag) => {
                let (gap, more) = self.gap(last, StyleOption::BeforeNag);
                self.unit(gap, more, |_, out| {
                    out.push(b'$');
                    crate::bytes::digits::write(nag.into(), 1, out);
                });
                return Some(Last::Glyph);
            }
            AnnotationKind::Sign(sign) => {
                (StyleOption::BeforeSign, b"", SIGNS.get(usize::from(sign))?.as_bytes(), Last::Glyph)
            }
            AnnotationKind::LineComment(text) => (StyleOption::BeforeComment, b";", game.text(text), Last::LineComment),
            AnnotationKind::Open => (StyleOption::BeforeOpen, b"(", b"", Last::Open),
            AnnotationKind::Close => (StyleOption::BeforeClose, b")", b"", Last::Close),
            AnnotationKind::Unread(text) => (StyleOption::Space, b"", game.text(text), Last::Comment),
            AnnotationKind::Move(_) => return None,
        };
        let (gap, more) = self.gap(last, option);
        self.unit(gap, more.filter(|_| !matches!(annotation, AnnotationKind::Unread(_))), |_, out| {
            out.extend_from_slice(opening);
            out.extend_from_slice(text);
        });
        Some(written)
    }

    #[inline]
    fn write_comment(&mut self, text: &[u8], last: Last) {
        let (gap, more) = self.gap(last, StyleOption::BeforeComment);
        let flow = if self.wrap == Wrap::Never { CommentWrap::Never } else { self.formatter.style.get() };
        if flow == CommentWrap::Never || memchr::memchr2(b'\n', b'\r', text).is_some() {
            let more = more
                .filter(|_| flow == CommentWrap::Never && (self.wrap != Wrap::NotBeforeComments || last != Last::Move));
            return self.unit(gap, more, |_, out| {
                out.push(b'{');
                out.extend_from_slice(text);
                out.push(b'}');
            });
        }
        let (mut gap, mut opening): (_, &[u8]) = ((gap, more), b"{");
        if flow != CommentWrap::BetweenWords {
            self.unit(gap.0, gap.1, |_, out| out.push(b'{'));
            gap = (&ShortText::EMPTY, Some(0));
            opening = b"";
        }
        let mut words = text.split(|&byte| byte == b' ').peekable();
        while let Some(word) = words.next() {
            self.unit(gap.0, gap.1, |_, out| {
                out.extend_from_slice(opening);
                out.extend_from_slice(word);
                out.extend(words.peek().is_none().then_some(b'}'));
            });
            gap = (&ShortText::SPACE, Some(0));
            opening = b"";
        }
    }
}
