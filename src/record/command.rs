//! What a person types to a recorder: moves, move numbers, comments, clocks, tags, results, `flip` and `undo`.

use shakmaty::{Color, Move, Position};

use super::recorder::{Recorder, clock_comment};
use super::refusal::refusal;
use crate::error::{Error, Result};
use crate::game::{Cause, GameResult};
use crate::pgn::{Token, lex};
use crate::values::parse_clock;

/// One word of what a person types.
pub(crate) enum Command {
    Move(Option<Move>),
    Undo,
    Result(GameResult),
    Comment(String),
    Tag(String, String),
    /// Turns the board that is shown.
    Flip,
    /// A move number that is right, or a mark such as `!`.
    Nothing,
}

impl Recorder {
    /// The command that `word` names, if any. `after` is the text that follows the word. A command may take arguments
    /// from it, and `text` is set to what remains.
    fn read_word<'a>(&self, word: &str, after: &'a str, text: &mut &'a str) -> Result<Option<Command>> {
        let next = after.split(char::is_whitespace).next().unwrap_or_default();
        let loss = |loser: Color| Command::Result(loser.fold_wb(GameResult::BlackWins, GameResult::WhiteWins));
        let (command, taken) = match (word.to_ascii_lowercase().as_str(), next.to_ascii_lowercase().as_str()) {
            ("undo", _) => (Command::Undo, ""),
            ("flip", _) => (Command::Flip, ""),
            ("tag", _) => {
                let line = after.lines().next().unwrap_or_default();
                let (name, value) = line
                    .split_once([' ', '\t', '='])
                    .ok_or_else(|| Error::Refused("a tag is given like this: tag White Aldor, Bo".to_owned()))?;
                let bare = value.trim().strip_prefix('"').and_then(|value| value.strip_suffix('"'));
                (Command::Tag(name.to_owned(), bare.unwrap_or(value.trim()).to_owned()), line)
            }
            ("draw", _) => (Command::Result(GameResult::Draw), ""),
            ("resign", "white") | ("white", "resigns") => (loss(Color::White), next),
            ("resign", "black") | ("black", "resigns") => (loss(Color::Black), next),
            ("resign", _) => (loss(self.position().turn()), ""),
            ("clock", _) => match parse_clock(next.as_bytes()) {
                Some((left, 1.., [])) => (Command::Comment(clock_comment(left)), next),
                _ => return Err(Error::Refused("a clock is given like this: clock 1:29:30, or clock 4:59".to_owned())),
            },
            _ => return Ok(None),
        };
        *text = &after[taken.len()..];
        Ok(Some(command))
    }
    /// Takes the next word off `text`, and says what it means here. `None` if there is none left.
    pub(crate) fn read_command(&self, text: &mut &str) -> Result<Option<Command>> {
        let rest = text.trim_start_matches(|blank: char| blank.is_whitespace() || blank == '\u{feff}');
        let Some(first) = rest.split_whitespace().next() else { return Ok(None) };
        if let Some(comment) = rest.strip_prefix('{') {
            let (comment, after) =
                comment.split_once('}').ok_or_else(|| Error::Refused("the comment has no closing brace".to_owned()))?;
            *text = after;
            return Ok(Some(Command::Comment(comment.to_owned())));
        }
        if let Some(command) = self.read_word(first, rest[first.len()..].trim_start_matches([' ', '\t']), text)? {
            return Ok(Some(command));
        }
        let (token, length) = lex(rest.as_bytes());
        let (word, after) =
            rest.split_at_checked(length).ok_or_else(|| refusal(self.position(), first, Cause::UnknownWord))?;
        *text = after;
        Ok(Some(match token {
            Token::Move(written) => {
                Command::Move(written.resolve(self.position()).map_err(|cause| refusal(self.position(), word, cause))?)
            }
            Token::Result(marker) => Command::Result(marker),
            Token::Number { .. } => {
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
            Token::Nag(_) | Token::Sign(_) | Token::Harmless => Command::Nothing,
            Token::Open | Token::Close | Token::Unknown => {
                return Err(refusal(self.position(), first, Cause::UnknownWord));
            }
        }))
    }
}
