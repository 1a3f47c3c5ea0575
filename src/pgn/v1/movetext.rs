//! Writes moves, annotations and the result, with the gaps and move numbers between them.

use shakmaty::Color;

use super::formatter::{MoveText, ShortText};
use super::lines::Lines;
use super::style::{BlackNumbers, CommentWrap, FirstNumber, ResultWrap, StyleOption, Wrap};
use super::{MARKS, SIGNS};
use crate::game::{AnnotationKind, Cursor, Item, Ply, TerminationMarker};

/// What was written last, as far as the next gap and move number depend on it. From `Move` on,
/// each interrupts a pair of moves more than the one before.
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
        let breaks =
            gap.len() > 0 || last == Last::Open && formatter.style.get::<CommentWrap>() == CommentWrap::AfterBrackets;
        let pairs_only = matches!(self.wrap, Wrap::PairPastWidth | Wrap::WholePairs)
            && usual != StyleOption::BeforePair
            && usual != StyleOption::BeforeResult;
        (gap, (breaks && !pairs_only).then_some(0))
    }

    #[inline(always)]
    pub(crate) fn write_movetext(&mut self) -> Option<()> {
        let (formatter, game) = (self.formatter, self.game);
        let mut plies = Cursor::new(match formatter.style.get() {
            FirstNumber::FromFen => game.first_ply,
            FirstNumber::One => game.first_ply % 2,
        });
        let (mut last, mut interrupted) = (Last::Tags, Last::Tags);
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
                _ if game.marker == TerminationMarker::Draw => formatter.text(StyleOption::Draw).write(out),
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
    fn write_move(&mut self, ply: Ply, index: u32, last: Last, interrupted: Last, more: usize) {
        let style = &self.formatter.style;
        let white = index.is_multiple_of(2);
        let mover = Color::from_white(white);
        let numbered = self.formatter.numbers
            && (white
                || match (style.get(), interrupted) {
                    (BlackNumbers::Always, _) => true,
                    (BlackNumbers::Never, _) | (_, Last::Move) | (BlackNumbers::AtLineStart, Last::Close) => false,
                    (policy, Last::Glyph) => policy == BlackNumbers::AfterAnyAnnotation,
                    (policy, Last::Comment | Last::LineComment) => {
                        matches!(policy, BlackNumbers::AfterComments | BlackNumbers::AfterAnyAnnotation)
                    }
                    _ => true,
                });
        let (gap, breaks) = self.gap(last, if white { StyleOption::BeforePair } else { StyleOption::Space });
        let (mut gap, mut breaks, mut move_text) = (gap, breaks.map(|_| more), MoveText::new());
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
                (gap, breaks, move_text) = (after, Some(0), MoveText::new());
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
        if flow == CommentWrap::AfterBrackets {
            self.unit(gap.0, gap.1, |_, out| out.push(b'{'));
            (gap, opening) = ((&ShortText::EMPTY, Some(0)), b"");
        }
        let mut words = text.split(|&byte| byte == b' ').peekable();
        while let Some(word) = words.next() {
            self.unit(gap.0, gap.1, |_, out| {
                out.extend_from_slice(opening);
                out.extend_from_slice(word);
                out.extend(words.peek().is_none().then_some(b'}'));
            });
            (gap, opening) = ((&ShortText::SPACE, Some(0)), b"");
        }
    }
}
