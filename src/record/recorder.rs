//! Takes a game move by move.

use shakmaty::variant::VariantPosition;
use shakmaty::{Move, Position};

use super::refusal::{self, refusal};
use super::tags::GivenTags;
use crate::game::{Cause, Game, MAX_ITEMS, Ply, TerminationMarker};
use crate::pgn::Written;
use crate::{Error, Result};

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
        let mut game = recorder.game(TerminationMarker::Unfinished);
        recorder.position = game.start().map_err(|cause| {
            game.problem = Some((cause, 0));
            Error::Invalid(game.problem().map(|problem| problem.to_string()).unwrap_or_default())
        })?;
        Ok(recorder)
    }

    /// The value of a tag that was given, by its name in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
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
        self.tags.add_to(&mut game);
        game.read_start();
        game
    }

    /// The next move's number, as in `12.` or `12...`.
    pub fn move_number(&self) -> String {
        refusal::move_number(&self.position)
    }
}
