//! A condition as a test of a game's mirror image, in which the colours and the ranks are swapped.

use shakmaty::fen::Fen;

use super::{Condition, Subject};
use crate::error::{Error, Result};
use crate::values::{Column, PlyColumn, Value};

/// The name of the other side's tag or column, such as `BlackElo` for `WhiteElo`. `None` if it is of neither side.
fn of_other_side(name: &str) -> Option<String> {
    let (side, rest) = name.split_at_checked("white".len())?;
    let other = match side.to_ascii_lowercase().as_str() {
        "white" => "black",
        "black" => "white",
        _ => return None,
    };
    // The letter case tells a column from a tag.
    let in_own_case = |(own, other): (char, char)| if own.is_uppercase() { other.to_ascii_uppercase() } else { other };
    Some(side.chars().zip(other.chars()).map(in_own_case).chain(rest.chars()).collect())
}

fn with_ranks_flipped(text: &str) -> String {
    let flipped =
        |letter: char| if ('1'..='8').contains(&letter) { char::from(b'1' + b'8' - letter as u8) } else { letter };
    text.chars().map(flipped).collect()
}

fn mirrored_fen(text: &str) -> Option<String> {
    let setup = text.parse::<Fen>().ok()?.into_setup().into_mirrored();
    Some(Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).to_string())
}

impl Condition {
    /// The test that holds for a game exactly if this one holds for its mirror image.
    pub(in crate::query) fn mirrored(&self) -> Result<Self> {
        if matches!(self.subject, Subject::Column(Column::Token) | Subject::Ply(PlyColumn::Hash)) {
            return Err(Error::Invalid(format!("{} has no mirror image; test position(…) instead", self.name)));
        }
        let mut mirrored = Self { is_mirrored: !self.is_mirrored, ..self.silenced() };
        if let Some(name) = of_other_side(&self.name) {
            mirrored.subject = Self::new(&name, self.comparison, &self.given).subject;
            mirrored.name = name;
        }
        Ok(mirrored)
    }

    /// What the tested column holds in the mirror image, given what it holds in the game.
    pub(super) fn mirrored_value<'a>(&self, value: Value<'a>) -> Value<'a> {
        use PlyColumn::*;
        match (self.subject, value) {
            (Subject::Column(Column::Result), Value::Text(result)) => {
                Value::Text(result.rsplit('-').collect::<Vec<_>>().join("-").into())
            }
            (Subject::Column(Column::StartFen | Column::FinalFen) | Subject::Ply(Fen | FenAfter), Value::Text(fen)) => {
                Value::Text(mirrored_fen(&fen).map_or(fen, Into::into))
            }
            (Subject::Ply(Move | San), Value::Text(played)) => Value::Text(with_ranks_flipped(&played).into()),
            (Subject::Ply(Turn), Value::Flag(is_white)) => Value::Flag(!is_white),
            (Subject::Ply(column), Value::Integer(number)) => Value::Integer(match column {
                FromSquare | ToSquare | EnPassant => number ^ 56,
                Piece | Captured | Promotion if number > 0 => (number + 5) % 12 + 1,
                Castling => (number & 3) << 2 | number >> 2,
                Centipawns | CentipawnsBefore | Mate | MateBefore => -number,
                _ => number,
            }),
            (_, value) => value,
        }
    }
}
