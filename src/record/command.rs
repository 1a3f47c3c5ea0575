//! What a person types to a recorder: moves, move numbers, results and `undo`.

use shakmaty::{Move, Position};

use super::recorder::Recorder;
use super::refusal::refusal;
use crate::game::{Cause, TerminationMarker};
use crate::pgn::{Token, lex};
use crate::{Error, Result};

/// One word of what a person types.
pub(crate) enum Command {
    Move(Option<Move>),
    Undo,
    Result(TerminationMarker),
    /// A move number that is right, or a mark such as `!`.
    Nothing,
}

impl Recorder {
    /// Takes the next word off `text`, and says what it means here. `None` if there is none left.
    pub(crate) fn read_command(&self, text: &mut &str) -> Result<Option<Command>> {
        let rest = text.trim_start_matches(|blank: char| blank.is_whitespace() || blank == '\u{feff}');
        let Some(first) = rest.split_whitespace().next() else { return Ok(None) };
        let (token, length) = if first.eq_ignore_ascii_case("undo") {
            (None, first.len())
        } else {
            (Some(lex(rest.as_bytes()).0), lex(rest.as_bytes()).1)
        };
        let (word, after) =
            rest.split_at_checked(length).ok_or_else(|| refusal(self.position(), first, Cause::UnknownWord))?;
        *text = after;
        Ok(Some(match token {
            None => Command::Undo,
            Some(Token::Move(written)) => {
                Command::Move(written.resolve(self.position()).map_err(|cause| refusal(self.position(), word, cause))?)
            }
            Some(Token::Marker(marker)) => Command::Result(marker),
            Some(Token::Number { .. }) => {
                let (digits, dots) =
                    word.split_at(word.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(word.len()));
                if digits.parse() != Ok(self.position().fullmoves())
                    || dots.len() > 1 && self.position().turn().is_white()
                {
                    return Err(Error::IllegalMove(format!(
                        "the move number {word} is wrong: the next move is {}",
                        self.move_number()
                    )));
                }
                Command::Nothing
            }
            Some(Token::Nag(_) | Token::Sign(_) | Token::Harmless) => Command::Nothing,
            Some(Token::Open | Token::Close | Token::Unknown) => {
                return Err(refusal(self.position(), first, Cause::UnknownWord));
            }
        }))
    }
}
