//! Takes a game move by move.

use shakmaty::san::SanPlus;
use shakmaty::variant::VariantPosition;
use shakmaty::{Move, Position};

use crate::game::{Cause, Game, MAX_ITEMS, Ply, TerminationMarker};
use crate::pgn::{Token, Written, lex};
use crate::{Error, Result};

/// The tags that every PGN game has, in their order, with the values that say "unknown".
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];
/// How many legal moves an error suggests.
const SUGGESTIONS: usize = 12;

/// Why the rules let a game go no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// `1-0`, `0-1` or `1/2-1/2`.
    pub result: &'static str,
    /// Such as `checkmate`, `stalemate` or `dead position`.
    pub reason: &'static str,
}

/// A game being played.
///
/// ```
/// let mut recorder = plypack::Recorder::new();
/// for word in ["f3", "e7e5", "g4", "Nc6"] {
///     recorder.push(word)?;
/// }
/// recorder.undo();
/// recorder.push("Qh4#")?;
/// assert_eq!(recorder.ending().map(|ending| ending.reason), Some("checkmate"));
/// assert!(recorder.finish("0-1")?.to_pgn().ends_with(b"1. f3 e5 2. g4 Qh4# 0-1\n\n"));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    tags: Vec<(String, String)>,
    plies: Vec<Ply>,
    /// The position before each ply.
    earlier: Vec<VariantPosition>,
    position: VariantPosition,
}

/// One word of what a person types.
pub(super) enum Command {
    Move(Option<Move>),
    Undo,
    Result(TerminationMarker),
    /// A move number that is right, or a mark such as `!`.
    Nothing,
}

impl Recorder {
    /// A game from the usual start, with no tags.
    pub fn new() -> Self {
        Self::default()
    }

    /// A game with these tags. `FEN` and `Variant` among them set its start and its rules.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a tag cannot stand in PGN, or the FEN or variant cannot be played.
    pub fn with_tags(tags: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Result<Self> {
        let mut recorder = Self::default();
        for (name, value) in tags {
            let (name, value): (String, String) = (name.into(), value.into());
            let fits = name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.len() < 200
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            if !fits || value.contains(char::is_control) {
                return Err(Error::Invalid(format!(
                    "{name:?}={value:?} cannot be a tag: a name is letters, digits and _, and a value one line of text"
                )));
            }
            let name = ROSTER
                .iter()
                .map(|(name, _)| *name)
                .chain(["FEN", "SetUp", "Variant"])
                .find(|usual| usual.eq_ignore_ascii_case(&name))
                .map_or(name, str::to_owned);
            recorder.tags.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
            recorder.tags.push((name, value));
        }
        let mut game = recorder.game(TerminationMarker::Unfinished);
        recorder.position = game.start().map_err(|cause| {
            game.problem = Some((cause, 0));
            Error::Invalid(game.problem().map(|problem| problem.to_string()).unwrap_or_default())
        })?;
        Ok(recorder)
    }

    /// The value of a tag that was given, by its name in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub(super) fn tags(&self) -> &[(String, String)] {
        &self.tags
    }

    /// The position now.
    pub fn position(&self) -> &VariantPosition {
        &self.position
    }

    /// The moves so far. `None` is a null move.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Option<Move>> + DoubleEndedIterator {
        self.plies.iter().map(|ply| ply.played)
    }

    /// The legal moves in SAN, sorted.
    pub fn legal_moves(&self) -> Vec<String> {
        let mut moves: Vec<String> = self
            .position
            .legal_moves()
            .into_iter()
            .map(|legal| SanPlus::from_move(self.position.clone(), legal).to_string())
            .collect();
        moves.sort();
        moves
    }

    /// Plays a move written in SAN, UCI or any notation that plypack reads in PGN.
    ///
    /// # Errors
    /// [`Error::IllegalMove`], which names the move and some legal ones.
    pub fn push(&mut self, text: &str) -> Result<()> {
        let whole = Written::parse(text.trim().as_bytes())
            .filter(|&(_, length)| text.trim()[length..].chars().all(|mark| "!?".contains(mark)));
        let played = whole.map_or(Err(Cause::UnknownWord), |(written, _)| written.resolve(&self.position));
        self.play(played.map_err(|cause| self.refusal(text.trim(), cause))?)
    }

    /// Plays a move.
    ///
    /// # Errors
    /// [`Error::IllegalMove`] unless it is legal.
    pub fn push_move(&mut self, played: Move) -> Result<()> {
        if self.position.is_legal(played) {
            self.play(Some(played))
        } else {
            Err(self.refusal(&played.to_string(), Cause::IllegalMove))
        }
    }

    pub(super) fn play(&mut self, played: Option<Move>) -> Result<()> {
        if self.plies.len() >= MAX_ITEMS / 2 {
            return Err(Error::Refused(format!("a recorded game has at most {} plies", MAX_ITEMS / 2)));
        }
        let before = self.position.clone();
        self.plies.push(
            Ply::play(&mut self.position, played)
                .ok_or_else(|| Error::IllegalMove("a null move is not possible in check".to_owned()))?,
        );
        self.earlier.push(before);
        Ok(())
    }

    /// Takes back the last move. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.plies.pop();
        self.earlier.pop().map(|position| self.position = position).is_some()
    }

    /// The result and its reason, if the rules end the game here.
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        let result = position.outcome().known()?.as_str();
        let reasons = [
            (position.is_variant_end(), "the variant's rules"),
            (position.is_checkmate(), "checkmate"),
            (position.is_stalemate(), "stalemate"),
        ];
        Some(Ending {
            result,
            reason: reasons.into_iter().find(|(holds, _)| *holds).map_or("dead position", |(_, reason)| reason),
        })
    }

    /// The game so far, with `result`: `1-0`, `0-1`, `1/2-1/2` or `*`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if that is no result, and [`Error::Refused`] if the board shows another.
    pub fn finish(&self, result: &str) -> Result<Game> {
        let marker = TerminationMarker::parse(result.as_bytes()).filter(|&(_, length)| length == result.len());
        let (marker, _) = marker
            .ok_or_else(|| Error::Invalid(format!("{result:?} is not a result: those are 1-0, 0-1, 1/2-1/2 and *")))?;
        match self
            .ending()
            .filter(|_| self.position.legal_moves().is_empty() && marker != TerminationMarker::Unfinished)
        {
            Some(Ending { result: right, reason }) if right != marker.name() => {
                Err(Error::Refused(format!("the result cannot be {result}: it is {right} by {reason}")))
            }
            _ => Ok(self.game(marker)),
        }
    }

    fn game(&self, marker: TerminationMarker) -> Game {
        let mut game = Game { plies: self.plies.clone(), marker, ..Game::default() };
        let roster = ROSTER.map(|(name, unknown)| {
            (name, if name == "Result" { marker.name() } else { self.tag(name).unwrap_or(unknown) })
        });
        let set_up = (self.tag("FEN").is_some() && self.tag("SetUp").is_none()).then_some(("SetUp", "1"));
        let others = self
            .tags
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(name, _)| ROSTER.iter().all(|(usual, _)| usual != name));
        for (name, value) in roster.into_iter().chain(set_up).chain(others) {
            game.push_tag(name.as_bytes(), value.replace('\\', "\\\\").replace('"', "\\\"").as_bytes());
        }
        game.number_from(self.earlier.first().unwrap_or(&self.position));
        game
    }

    /// The next move's number, as in `12.` or `12...`.
    pub fn move_number(&self) -> String {
        format!("{}{}", self.position.fullmoves(), self.position.turn().fold_wb(".", "..."))
    }

    /// Takes the next word off `text`, and says what it means here. `None` if there is none left.
    pub(super) fn read_command(&self, text: &mut &str) -> Result<Option<Command>> {
        let rest = text.trim_start_matches(|blank: char| blank.is_whitespace() || blank == '\u{feff}');
        let Some(first) = rest.split_whitespace().next() else { return Ok(None) };
        let (token, length) = if first.eq_ignore_ascii_case("undo") {
            (None, first.len())
        } else {
            (Some(lex(rest.as_bytes()).0), lex(rest.as_bytes()).1)
        };
        let (word, after) = rest.split_at_checked(length).ok_or_else(|| self.refusal(first, Cause::UnknownWord))?;
        *text = after;
        Ok(Some(match token {
            None => Command::Undo,
            Some(Token::Move(written)) => {
                Command::Move(written.resolve(&self.position).map_err(|cause| self.refusal(word, cause))?)
            }
            Some(Token::Marker(marker)) => Command::Result(marker),
            Some(Token::Number { .. }) => {
                let (digits, dots) =
                    word.split_at(word.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(word.len()));
                if digits.parse() != Ok(self.position.fullmoves()) || dots.len() > 1 && self.position.turn().is_white()
                {
                    return Err(Error::IllegalMove(format!(
                        "the move number {word} is wrong: the next move is {}",
                        self.move_number()
                    )));
                }
                Command::Nothing
            }
            Some(Token::Nag(_) | Token::Sign(_) | Token::Harmless) => Command::Nothing,
            Some(Token::Open | Token::Close | Token::Unknown) => return Err(self.refusal(first, Cause::UnknownWord)),
        }))
    }

    fn refusal(&self, word: &str, cause: Cause) -> Error {
        let legal = self.legal_moves();
        let square = word
            .as_bytes()
            .windows(2)
            .rfind(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']))
            .and_then(|pair| str::from_utf8(pair).ok());
        let same_piece = |legal: &&String| legal.chars().next() == word.chars().next();
        let same_square = |legal: &&String| square.is_some_and(|square| legal.contains(square));
        let pick = |fits: &dyn Fn(&&String) -> bool| {
            Some(legal.iter().filter(fits).take(SUGGESTIONS).cloned().collect::<Vec<_>>().join(" "))
                .filter(|near| !near.is_empty())
        };
        let near = pick(&|legal| same_piece(legal) && same_square(legal))
            .or_else(|| pick(&|legal| same_piece(legal) || same_square(legal)))
            .or_else(|| pick(&|_| true));
        let fault = match cause {
            Cause::AmbiguousMove => "is ambiguous",
            Cause::IllegalMove if self.position.is_check() => "is illegal, and the king is in check",
            Cause::IllegalMove => "is illegal",
            _ => "is not a move",
        };
        let word: String = word.chars().take(40).flat_map(char::escape_debug).collect();
        let help = near.map_or("the game is over".to_owned(), |near| format!("legal moves include {near}"));
        Error::IllegalMove(format!("{} {word} {fault}; {help}", self.move_number()))
    }
}
