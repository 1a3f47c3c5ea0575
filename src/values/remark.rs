//! Parses the clock, the time spent and the score in the comments after one move, as they are written. Ambiguous units
//! and sides are settled later, from the whole game.
//!
//! How a comment is parsed must not depend on the size of a number, or on which blanks separate two words. The reason
//! is that archives parse a comment from its template and its numbers (see `remark_plan`), and store a line break as a
//! blank.

use std::time::Duration;

use super::clock::{self, Timing};
use super::score::{self, Score};
use crate::game::{AnnotationKind, GameRef};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Remark {
    pub(crate) clock: Option<Duration>,
    /// Whether the clock has one colon. It is read as minutes and seconds, but may be hours and minutes.
    pub(super) is_clock_short: bool,
    pub(crate) elapsed: Option<Duration>,
    pub(super) timing: Timing,
    pub(crate) score: Option<Score>,
    /// Only in the first ply's remark: the score of the start position in centipawns, from a `%evp` list.
    pub(super) start_score: Option<i16>,
    /// Whether the comment is `book`, which shows an engine match.
    pub(crate) is_book: bool,
}

impl Remark {
    /// The command with which a comment before the first move lists the scores of all plies.
    pub(crate) const LIST: &[u8] = b"%evp";

    pub(crate) fn read(comment: &[u8]) -> Self {
        let comment = comment.trim_ascii();
        let mut remark = Self { is_book: comment == b"book", ..Self::default() };
        let mut early_score = None;
        let mut timestamp = None;
        let time = |text: &[u8]| clock::parse(text.trim_ascii_start()).map(|(time, colons, _)| (time, colons == 1));
        for at in (0..comment.len()).filter(|&at| matches!(comment[at], b'%' | b'=')) {
            let (before, rest) = comment.split_at(at);
            let has_key = |key: &[u8]| {
                before.strip_suffix(key).is_some_and(|before| !before.last().is_some_and(u8::is_ascii_alphanumeric))
            };
            let Self { clock, is_clock_short, elapsed, score, .. } = &mut remark;
            match rest {
                [b'%', b'c', b'l', b'k', b'c', rest @ ..] | [b'%', b'c', b'l', b'k', rest @ ..] => {
                    if let Some((time, is_short)) = time(rest).filter(|_| clock.is_none()) {
                        *clock = Some(time);
                        *is_clock_short = is_short;
                    }
                }
                [b'%', b'e', b'm', b't', rest @ ..] => *elapsed = elapsed.or_else(|| Some(time(rest)?.0)),
                [b'%', b'e', b'v', b'a', b'l', rest @ ..] => {
                    *score = score.or_else(|| score::command(rest.trim_ascii_start()))
                }
                [b'%', ..] if let Some(rest) = rest.strip_prefix(b"%timestamp") => {
                    timestamp = timestamp.or_else(|| Some(time(rest)?.0 / 10))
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
        let mut other_time = timestamp.map(|time| (time, Timing::Timestamp));
        if remark.score.is_none() && !comment.starts_with(b"[") {
            remark.clock = remark.clock.or_else(|| clock::bare(comment));
            let search = score::search(comment);
            remark.score = search.map(|search| search.score);
            other_time = match search {
                Some(search) => clock::engine_time(search.rest),
                None => clock::with_unit(comment).map(|time| (time, Timing::Stated)),
            }
            .or(other_time);
        }
        if let Some((time, timing)) = other_time.filter(|_| remark.elapsed.is_none()) {
            remark.elapsed = Some(time);
            remark.timing = timing;
        }
        remark
    }

    /// Adds a later comment of the same move. Of each kind of value, the first counts.
    #[inline]
    pub(crate) fn add(&mut self, later: Self) {
        if self.clock.is_none() {
            self.clock = later.clock;
            self.is_clock_short = later.is_clock_short;
        }
        if self.elapsed.is_none() {
            self.elapsed = later.elapsed;
            self.timing = later.timing;
        }
        self.score = self.score.or(later.score);
        self.is_book |= later.is_book;
    }

    /// If `comment` holds ChessBase's `[%evp FIRST,LAST,…]`, copies its scores to the plies that have none. In that
    /// list, ply 0 is the start position.
    pub(crate) fn add_list(comment: &[u8], plies: &mut [Self]) {
        /// The list's value for a ply without a score.
        const NONE: i16 = i16::MAX;
        let Some(start) = memchr::memmem::find(comment, Self::LIST) else { return };
        let list = comment[start + Self::LIST.len()..].split(|&byte| byte == b']').next().unwrap_or_default();
        let number = |item: &[u8]| str::from_utf8(item.trim_ascii()).ok()?.parse::<i16>().ok();
        let mut numbers = list.split(|&byte| byte == b',').map_while(number);
        let (Some(first @ 0..), Some(last @ 0..)) = (numbers.next(), numbers.next()) else { return };
        for (ply, centipawns) in (first as usize..=last as usize).zip(numbers).filter(|&(_, found)| found != NONE) {
            match plies.get_mut(ply.saturating_sub(1)) {
                Some(remark) if ply == 0 => remark.start_score = remark.start_score.or(Some(centipawns)),
                Some(remark) => remark.score = remark.score.or(Score::of_list(centipawns)),
                None => break,
            }
        }
    }

    /// Appends a remark to `out` for each ply of the mainline.
    pub(crate) fn of_game(game: GameRef, out: &mut Vec<Self>) {
        let first = out.len();
        Self::of_plies(game, out, Self::read);
        for annotation in game.mainline_annotations().take_while(|annotation| annotation.after == 0) {
            if let AnnotationKind::Comment(text) = annotation.kind {
                Self::add_list(game.text(text), &mut out[first..]);
            }
        }
    }

    /// As `of_game`, but ignores a `%evp` list, and parses with `read`. That is called for every comment in order, even
    /// for those in variations, whose results are dropped.
    pub(crate) fn of_plies(game: GameRef, out: &mut Vec<Self>, mut read: impl FnMut(&[u8]) -> Self) {
        let first = out.len();
        let mut depth = 0;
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
