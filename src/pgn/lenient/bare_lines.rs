//! Recognises games that are written as one line of moves each, without tags, move numbers or results. Only the
//! legality of the moves shows where such a game ends.

use shakmaty::variant::VariantPosition;

use super::blanks::{line_end, skip_blanks};
use super::tokens::{Token, lex};
use super::written::Written;
use crate::game::Ply;

/// At most this many moves of a line are tried, which keeps the time linear.
const TELLING_PLIES: usize = 16;

/// If two lines in a row each start with this many legal plies from the usual start, they are taken for two games,
/// whatever stands before them.
const CERTAIN_PLIES: usize = 8;

/// The moves that a line starts with.
pub(super) struct BareLine(arrayvec::ArrayVec<Written, TELLING_PLIES>);

impl BareLine {
    pub(super) fn new(text: &[u8]) -> Self {
        let text = &text[..text.len().min(16 * TELLING_PLIES)];
        let mut rest = &text[..line_end(text, 0)];
        let next = || {
            let (Token::Move(written), length) = lex(Some(rest).filter(|rest| !rest.is_empty())?) else { return None };
            rest = &rest[skip_blanks(rest, length).0..];
            Some(written)
        };
        Self(std::iter::from_fn(next).take(TELLING_PLIES).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the line has moves, and all of them can be played in turn from `position`.
    pub(super) fn goes_on_from(&self, position: &VariantPosition) -> bool {
        let mut position = position.clone();
        let mut play = |written: Written| {
            let played = written.resolve(&position).ok()?;
            Ply::play_unmarked(&mut position, played)
        };
        !self.0.is_empty() && self.0.iter().all(|&written| play(written).is_some())
    }

    pub(super) fn starts_a_game(&self) -> bool {
        self.goes_on_from(&VariantPosition::default())
    }

    /// Whether the line has moves, and each is only two squares or a null move, as in UCI.
    pub(super) fn is_uci(&self) -> bool {
        let is_uci = |written: &Written| {
            matches!(written, Written::Normal { role: None, file: Some(_), rank: Some(_), .. } | Written::Null)
        };
        !self.0.is_empty() && self.0.iter().all(is_uci)
    }

    pub(super) fn surely_starts_a_game(&self) -> bool {
        self.len() >= CERTAIN_PLIES && self.starts_a_game()
    }
}
