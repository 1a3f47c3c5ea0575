//! `Recorder`, which builds a game move by move and checks each move against the rules.

use std::time::Duration;

use shakmaty::variant::VariantPosition;
use shakmaty::{Move, Position};

use super::refusal::{self, refusal};
use super::tags::GivenTags;
use crate::error::{Error, Result};
use crate::game::{Annotation, AnnotationKind, Cause, Game, GameResult, MAX_ITEMS, Ply, TerminationMarker};
use crate::pgn::Written;

const MOST_COMMENT_BYTES: usize = 1 << 16;

pub(super) fn clock_comment(left: Duration) -> String {
    let seconds = left.as_secs();
    let fraction = format!(".{:03}", left.subsec_millis());
    format!(
        "[%clk {}:{:02}:{:02}{}]",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}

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
    tags: GivenTags,
    plies: Vec<Ply>,
    /// The comments, each with the number of plies before it.
    comments: Vec<(usize, String)>,
    /// The position before each ply.
    earlier: Vec<VariantPosition>,
    position: VariantPosition,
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
            recorder.tags.set(name.into(), value.into())?;
        }
        let mut game = recorder.game(GameResult::Unfinished);
        recorder.position = game.start().map_err(|cause| {
            game.problem = Some((cause, 0));
            Error::Invalid(game.problem().map(|problem| problem.to_string()).unwrap_or_default())
        })?;
        // Other programs want all six fields.
        if recorder.tag("FEN").is_some_and(|fen| fen.split_whitespace().count() < 6) {
            let fen = shakmaty::fen::Fen::from_position(&recorder.position, shakmaty::EnPassantMode::Legal).to_string();
            recorder.tags.set("FEN".to_owned(), fen)?;
        }
        Ok(recorder)
    }

    /// The value of a tag that was given, by its name in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// Sets a tag during the game.
    ///
    /// # Errors
    /// [`Error::Refused`] for one that cannot stand in PGN, that sets the start or the rules, or for `Result`.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<()> {
        if ["FEN", "SetUp", "Variant", "Result"].iter().any(|fixed| fixed.eq_ignore_ascii_case(name)) {
            return Err(Error::Refused(format!("{name} cannot be set during a game")));
        }
        self.tags.set(name.to_owned(), value.to_owned()).map_err(|error| Error::Refused(error.to_string()))
    }

    pub(crate) fn tags(&self) -> &[(String, String)] {
        &self.tags.0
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
        refusal::legal_moves(&self.position)
    }

    /// Plays a move written in SAN, UCI or any notation that plypack reads in PGN.
    ///
    /// # Errors
    /// [`Error::IllegalMove`], which names the move and some legal ones.
    pub fn push(&mut self, text: &str) -> Result<()> {
        let whole = Written::parse(text.trim().as_bytes())
            .filter(|&(_, length)| text.trim()[length..].chars().all(|mark| "!?".contains(mark)));
        let played = whole.map_or(Err(Cause::UnknownWord), |(written, _)| written.resolve(&self.position));
        self.play(played.map_err(|cause| refusal(&self.position, text.trim(), cause))?)
    }

    /// Plays a move.
    ///
    /// # Errors
    /// [`Error::IllegalMove`] unless it is legal.
    pub fn push_move(&mut self, played: Move) -> Result<()> {
        if self.position.is_legal(played) {
            self.play(Some(played))
        } else {
            Err(refusal(&self.position, &played.to_string(), Cause::IllegalMove))
        }
    }

    pub(crate) fn play(&mut self, played: Option<Move>) -> Result<()> {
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

    /// Adds a comment after the last move. Line breaks become blanks.
    ///
    /// ```
    /// let mut recorder = plypack::Recorder::with_tags([("White", "Anna")])?;
    /// recorder.push("e4")?;
    /// recorder.clock(std::time::Duration::from_millis(179_500))?;
    /// recorder.comment("Best by test")?;
    /// let pgn = recorder.finish("*")?.to_pgn();
    /// assert!(pgn.ends_with(b"1. e4 {[%clk 0:02:59.5]} {Best by test} *\n\n"));
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Refused`] if it holds a brace or a control character, which a comment of PGN cannot.
    pub fn comment(&mut self, text: &str) -> Result<()> {
        let text = text.replace("\r\n", " ").replace(['\n', '\r', '\t'], " ");
        if text.contains(|letter: char| letter.is_control() || "{}".contains(letter)) {
            return Err(Error::Refused("a comment cannot hold a brace or a control character".to_owned()));
        }
        if self.comments.len() >= MAX_ITEMS / 4 || text.len() > MOST_COMMENT_BYTES {
            return Err(Error::Refused(format!(
                "a recorded game has at most {} comments of {MOST_COMMENT_BYTES} bytes",
                MAX_ITEMS / 4
            )));
        }
        self.comments.push((self.plies.len(), text));
        Ok(())
    }

    /// Says how much time the player of the last move has left.
    ///
    /// # Errors
    /// [`Error::Refused`] if the game has as many comments as it may.
    pub fn clock(&mut self, left: Duration) -> Result<()> {
        self.comment(&clock_comment(left))
    }

    pub(crate) fn comments(&mut self) -> &mut Vec<(usize, String)> {
        &mut self.comments
    }

    /// Why a player may claim a draw here: `threefold repetition` or `the fifty-move rule`.
    pub fn claim(&self) -> Option<&'static str> {
        let reversible = self.earlier.iter().rev().take(self.position.halfmoves() as usize).take(100);
        let repeated = reversible.filter(|earlier| **earlier == self.position).count() >= 2;
        let reason = if repeated {
            Some("threefold repetition")
        } else {
            (self.position.halfmoves() >= 100).then_some("the fifty-move rule")
        };
        reason.filter(|_| self.ending().is_none())
    }

    /// The moves and comments so far, in lines of at most 79 columns.
    pub fn movetext(&self) -> String {
        let game = Game { tags: Vec::new(), ..self.game(GameResult::Unfinished) };
        String::from_utf8_lossy(&game.to_pgn()).trim_end().trim_end_matches('*').trim_end().to_owned()
    }

    /// Takes back the last move, with the comments after it. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.plies.pop();
        while self.comments.pop_if(|(after, _)| *after > self.plies.len()).is_some() {}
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
        let marker = GameResult::parse(result.as_bytes()).filter(|&(_, length)| length == result.len());
        let (marker, _) = marker
            .ok_or_else(|| Error::Invalid(format!("{result:?} is not a result: those are 1-0, 0-1, 1/2-1/2 and *")))?;
        match self.ending().filter(|_| self.position.legal_moves().is_empty() && marker != GameResult::Unfinished) {
            Some(Ending { result: right, reason }) if right != marker.name() => {
                Err(Error::Refused(format!("the result cannot be {result}: it is {right} by {reason}")))
            }
            _ => Ok(self.game(marker)),
        }
    }

    fn game(&self, result: GameResult) -> Game {
        let mut game = Game { plies: self.plies.clone(), marker: TerminationMarker::Given(result), ..Game::default() };
        for (after, text) in &self.comments {
            let kind = AnnotationKind::Comment(game.store(text.as_bytes()));
            game.annotations.push(Annotation { after: *after as u32, kind });
        }
        self.tags.add_to(&mut game);
        game.read_start();
        game
    }

    /// The next move's number, as in `12.` or `12...`.
    pub fn move_number(&self) -> String {
        refusal::move_number(&self.position)
    }
}
