//! A test of the moves that a game begins with.

use std::str::FromStr;

use shakmaty::variant::VariantPosition;
use shakmaty::{Move, Position};

use super::PositionPattern;
use crate::codec::Verdict;
use crate::error::{Error, Result};
use crate::game::{AnyPosition, Ply};
use crate::pgn::Written;
use crate::record::{Command, Recorder};
use crate::rules::View;

/// The moves that a mainline begins with. It parses from SAN or UCI, with or without numbers, and they
/// must be legal from the usual start.
#[derive(Clone, Debug)]
pub struct MovesPattern {
    pub(super) moves: Vec<Option<Move>>,
    /// The board before each move and after the last.
    views: Vec<View>,
    end: Box<VariantPosition>,
}

impl FromStr for MovesPattern {
    type Err = Error;

    fn from_str(mut text: &str) -> Result<Self> {
        let mut recorder = Recorder::new();
        let view = |position: &VariantPosition| View::new(position.board(), position.turn());
        let mut views = vec![view(recorder.position())];
        let invalid = |error: Error| Error::Invalid(error.to_string());
        while let Some(command) = recorder.read_command(&mut text).map_err(invalid)? {
            if let Command::Tag(..) | Command::Flip = command {
                return Err(Error::Invalid("`tag` and `flip` are words of the recorder, and no moves".to_owned()));
            } else if let Command::Move(played) = command {
                recorder.play(played).map_err(invalid)?;
                views.push(view(recorder.position()));
            }
        }
        Ok(Self { moves: recorder.moves().collect(), views, end: Box::new(recorder.position().clone()) })
    }
}

impl MovesPattern {
    /// The position that they lead to.
    pub fn position(&self) -> PositionPattern {
        PositionPattern::from(&*self.end).reached_by(&self.moves)
    }

    /// The same moves by the other sides, so the first is Black's. It serves only as a test.
    pub(super) fn mirrored(&self) -> Self {
        Self {
            moves: self.moves.iter().map(|played| played.map(Move::to_mirrored)).collect(),
            views: self.views.iter().map(|&view| View { mover: !view.mover, ..view }).collect(),
            end: self.end.clone(),
        }
    }

    /// Judges a game by its position after `ply` plies. `expected` carries from one call to the next the board that the
    /// pattern's move leads to.
    pub(super) fn judge(&self, now: &AnyPosition, ply: usize, expected: &mut Option<View>) -> Verdict {
        if ply > 0 && *expected != Some(now.view()) {
            return Verdict::NoMatch;
        }
        let Some(&wanted) = self.moves.get(ply) else { return Verdict::Match };
        *expected = if now.view() == self.views[ply] { Some(self.views[ply + 1]) } else { after_the_like(now, wanted) };
        Verdict::Open
    }
}

impl PositionPattern {
    /// A FEN if there is one, and otherwise the position that `moves` lead to.
    ///
    /// # Errors
    /// [`Error::Invalid`].
    pub fn of_fen_or_moves(fen: Option<&str>, moves: &str) -> Result<Self> {
        fen.map_or_else(|| Ok(moves.parse::<MovesPattern>()?.position()), str::parse)
    }
}

/// For a game with another start than the pattern's: the board after a piece of the same kind as in `wanted` moves to
/// the same square. `None` if there is no such move.
fn after_the_like(now: &AnyPosition, wanted: Option<Move>) -> Option<View> {
    let mut position = match now {
        AnyPosition::Chess(position) => position.to_shakmaty()?,
        AnyPosition::Variant(position) => *position.clone(),
    };
    let written = wanted.map_or(Written::Null, |wanted| {
        let file = wanted.from().map(|from| from.file()).filter(|_| wanted.role() == shakmaty::Role::Pawn);
        let normal = Written::Normal {
            role: Some(wanted.role()),
            file,
            rank: None,
            to: wanted.to(),
            promotion: wanted.promotion(),
        };
        wanted.castling_side().map_or(normal, Written::Castle)
    });
    let played = written
        .resolve(&position)
        .ok()
        .or(Some(wanted).filter(|_| wanted.is_some_and(|wanted| position.is_legal(wanted))))?;
    Ply::play_unmarked(&mut position, played)?;
    Some(View::new(position.board(), position.turn()))
}
