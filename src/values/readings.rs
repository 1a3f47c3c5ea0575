//! The clocks and evaluations that a game's comments give for its mainline.

use std::cell::OnceCell;
use std::time::Duration;

use shakmaty::Color;

use super::{Evaluation, clock, evaluation};
use crate::game::{AnnotationKind, Game};

/// What the comments after one ply say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading<'a> {
    /// The time that the mover had left.
    pub clock: Option<Duration>,
    /// The time that the move took, where a comment says so.
    pub elapsed: Option<Duration>,
    /// The evaluation.
    pub evaluation: Option<Evaluation>,
    /// The evaluation as it is written.
    pub evaluation_text: Option<&'a str>,
}

impl<'a> Reading<'a> {
    /// Of each kind, the first that is found counts.
    fn read(&mut self, comment: &'a [u8], mover: Color, is_match: impl Fn() -> bool) {
        let (comment, mut found) = (comment.trim_ascii(), None);
        let time = |text: &[u8]| clock::parse(text.trim_ascii_start()).map(|(time, ..)| time);
        let mut start = 0;
        while let Some(at) = comment[start..].iter().position(|&byte| byte == b'%' || byte == b'=').map(|at| start + at)
        {
            let (before, rest) = comment.split_at(at);
            let has_key = |key: &[u8]| {
                before.strip_suffix(key).is_some_and(|before| !before.last().is_some_and(u8::is_ascii_alphanumeric))
            };
            match rest {
                [b'%', b'c', b'l', b'k', b'c', rest @ ..] | [b'%', b'c', b'l', b'k', rest @ ..] => {
                    self.clock = self.clock.or_else(|| time(rest))
                }
                [b'%', b'e', b'm', b't', rest @ ..] => self.elapsed = self.elapsed.or_else(|| time(rest)),
                [b'%', b'e', b'v', b'a', b'l', rest @ ..] => {
                    found = found.or_else(|| evaluation::command(rest.trim_ascii_start()))
                }
                [b'=', rest @ ..] if has_key(b"tl") => self.clock = self.clock.or_else(|| clock::time_left(rest)),
                [b'=', rest @ ..] if has_key(b"mt") => self.elapsed = self.elapsed.or_else(|| clock::time_left(rest)),
                [b'=', rest @ ..] if has_key(b"wv") => {
                    found = found.or_else(|| evaluation::white_value(rest.trim_ascii_start()))
                }
                _ => {}
            }
            start = at + 1;
        }
        if found.is_none() && !comment.starts_with(b"[") {
            self.clock = self.clock.or_else(|| clock::bare(comment));
            found = evaluation::engine_comment(comment, mover, is_match);
            // An engine's time follows its score and depth, as in `+0.25/14 0.5s`.
            let second =
                comment.split(u8::is_ascii_whitespace).nth(1).filter(|_| found.is_some()).and_then(clock::parse);
            self.elapsed =
                self.elapsed.or(second.filter(|(.., rest)| matches!(*rest, b"s" | b"s,")).map(|(time, ..)| time));
        }
        if let Some((text, value)) = found.filter(|_| self.evaluation_text.is_none()) {
            (self.evaluation_text, self.evaluation) = (Some(text), value);
        }
    }
}

impl Game {
    /// For each mainline ply, what the comments after it say, outside variations.
    ///
    /// ```
    /// use plypack::{Evaluation, Game};
    ///
    /// let game = Game::from_pgn(b"1. e4 {[%eval 0.3] [%clk 0:02:59.5]} e5 {-M4/20 0.1s} *")?;
    /// assert_eq!(game.readings()[0].clock.map(|clock| clock.as_millis()), Some(179_500));
    /// assert_eq!(game.evaluations(), [Some(Evaluation::Centipawns(30)), Some(Evaluation::Mate(2))]);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn readings(&self) -> Vec<Reading<'_>> {
        let (mut readings, mut depth, first) = (vec![Reading::default(); self.plies.len()], 0, self.first_ply());
        // People write a bare score from White's side, and OpenBench from the mover's.
        let is_match = OnceCell::new();
        let is_book = |kind| matches!(kind, AnnotationKind::Comment(text) if self.text(text).trim_ascii() == b"book");
        let is_match = || {
            *is_match.get_or_init(|| {
                self.values("ScaleFactor").next().is_some()
                    || self.annotations.iter().any(|annotation| is_book(annotation.kind))
            })
        };
        for annotation in &self.annotations {
            match annotation.kind {
                AnnotationKind::Open => depth += 1,
                AnnotationKind::Close => depth -= 1,
                AnnotationKind::Comment(text) | AnnotationKind::LineComment(text) if depth == 0 => {
                    if let Some(reading) = readings.get_mut((annotation.after as usize).wrapping_sub(1)) {
                        reading.read(self.text(text), Color::from_white((first + annotation.after) % 2 == 1), is_match);
                    }
                }
                _ => {}
            }
        }
        readings
    }

    /// For each mainline ply, the time that its player had left.
    pub fn clocks(&self) -> Vec<Option<Duration>> {
        self.readings().iter().map(|reading| reading.clock).collect()
    }

    /// For each mainline ply, the time that it took: as its comment says, or else from its player's last two
    /// clocks and the increment. So that of a first move is unknown, as is one after which time was added.
    pub fn times_spent(&self) -> Vec<Option<Duration>> {
        self.spent_by(&self.readings()).collect()
    }

    pub(crate) fn spent_by(&self, readings: &[Reading]) -> impl Iterator<Item = Option<Duration>> {
        let control = self.time_control().filter(|control| control.moves != Some(1));
        let by_clocks = move |ply: usize| {
            // On Lichess a player may give up half the time, and the increment with it.
            let control = control?;
            let increment =
                if readings[ply % 2].clock == Some(control.base / 2) { Duration::ZERO } else { control.increment };
            readings[ply.checked_sub(2)?].clock?.checked_add(increment)?.checked_sub(readings[ply].clock?)
        };
        (0..readings.len()).map(move |ply| readings[ply].elapsed.or_else(|| by_clocks(ply)))
    }

    /// For each mainline ply, its evaluation from White's side.
    pub fn evaluations(&self) -> Vec<Option<Evaluation>> {
        self.readings().iter().map(|reading| reading.evaluation).collect()
    }

    /// For each mainline ply, its evaluation as written: `0.17` or `#-3` from `[%eval …]`, `+0.25`
    /// from an engine's `{+0.25/14}`, or TCEC's `wv=`.
    pub fn evals(&self) -> Vec<Option<&str>> {
        self.readings().iter().map(|reading| reading.evaluation_text).collect()
    }
}
