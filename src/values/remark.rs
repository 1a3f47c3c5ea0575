//! What the comments after one move say, taken at their word.

use std::time::Duration;

use super::clock;
use super::score::{self, Score};
use crate::game::{AnnotationKind, GameRef};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Remark {
    pub(crate) clock: Option<Duration>,
    pub(crate) elapsed: Option<Duration>,
    pub(crate) score: Option<Score>,
    /// Whether the comment is `book`, which shows an engine match.
    pub(crate) is_book: bool,
}

impl Remark {
    pub(crate) fn read(comment: &[u8]) -> Self {
        let comment = comment.trim_ascii();
        let (mut remark, mut early_score) = (Self { is_book: comment == b"book", ..Self::default() }, None);
        let time = |text: &[u8]| clock::parse(text.trim_ascii_start()).map(|(time, ..)| time);
        for at in (0..comment.len()).filter(|&at| matches!(comment[at], b'%' | b'=')) {
            let (before, rest) = comment.split_at(at);
            let has_key = |key: &[u8]| {
                before.strip_suffix(key).is_some_and(|before| !before.last().is_some_and(u8::is_ascii_alphanumeric))
            };
            let Self { clock, elapsed, score, .. } = &mut remark;
            match rest {
                [b'%', b'c', b'l', b'k', b'c', rest @ ..] | [b'%', b'c', b'l', b'k', rest @ ..] => {
                    *clock = clock.or_else(|| time(rest))
                }
                [b'%', b'e', b'm', b't', rest @ ..] => *elapsed = elapsed.or_else(|| time(rest)),
                [b'%', b'e', b'v', b'a', b'l', rest @ ..] => {
                    *score = score.or_else(|| score::command(rest.trim_ascii_start()))
                }
                [b'=', rest @ ..] if has_key(b"tl") => *clock = clock.or_else(|| clock::time_left(rest)),
                [b'=', rest @ ..] if has_key(b"mt") => *elapsed = elapsed.or_else(|| clock::time_left(rest)),
                [b'=', rest @ ..] if has_key(b"wv") => {
                    *score = score.or_else(|| score::white_value(rest.trim_ascii_start()))
                }
                [b'=', rest @ ..] if has_key(b"ev") => {
                    early_score = early_score.or_else(|| score::white_value(rest.trim_ascii_start()))
                }
                _ => {}
            }
        }
        // TCEC's early seasons have only `ev=`. Where both stand, `wv=` is the one from White's side.
        remark.score = remark.score.or(early_score);
        if remark.score.is_none() && !comment.starts_with(b"[") {
            remark.clock = remark.clock.or_else(|| clock::bare(comment));
            remark.score = score::engine_comment(comment);
            remark.elapsed = remark.elapsed.or_else(|| clock::engine_time(comment, remark.score.is_some()));
        }
        remark
    }

    /// Adds a later comment of the same move. Of each kind of value, the first counts.
    #[inline]
    pub(crate) fn add(&mut self, later: Self) {
        *self = Self {
            clock: self.clock.or(later.clock),
            elapsed: self.elapsed.or(later.elapsed),
            score: self.score.or(later.score),
            is_book: self.is_book | later.is_book,
        };
    }

    /// Appends one for each ply of the mainline. `read` is asked for each comment in turn, also for those of variations.
    pub(crate) fn of_plies(game: GameRef, out: &mut Vec<Self>, mut read: impl FnMut(&[u8]) -> Self) {
        let (first, mut depth) = (out.len(), 0);
        out.resize(first + game.plies.len(), Self::default());
        for annotation in game.annotations {
            match annotation.kind {
                AnnotationKind::Open => depth += 1,
                AnnotationKind::Close => depth -= 1,
                AnnotationKind::Comment(text) | AnnotationKind::LineComment(text) => {
                    let said = read(game.text(text));
                    if let (0, Some(remark)) =
                        (depth, out[first..].get_mut((annotation.after as usize).wrapping_sub(1)))
                    {
                        remark.add(said);
                    }
                }
                _ => {}
            }
        }
    }
}
