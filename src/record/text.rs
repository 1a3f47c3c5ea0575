//! One game to and from text.

use super::command::Command;
use super::recorder::Recorder;
use crate::error::{Error, Result};
use crate::game::{Game, Ply, TerminationMarker};
use crate::pgn::{Layout, MAX_CHUNK_BYTES, Style, Writer, read_games};

impl Game {
    /// Reads one game: PGN, or bare moves in SAN or UCI.
    ///
    /// # Errors
    /// [`Error::IllegalMove`] if a part cannot be read, and [`Error::Invalid`] if there is more
    /// than one game or more than 16 MiB.
    pub fn from_pgn(text: &[u8]) -> Result<Self> {
        let one_only = || Error::Invalid(format!("this must be one game, of at most {} MiB", MAX_CHUNK_BYTES >> 20));
        if text.len() > MAX_CHUNK_BYTES {
            return Err(one_only());
        }
        if text.iter().any(|byte| b"[{(;".contains(byte)) {
            let mut games = read_games(text).map(|(_, game)| game);
            let game = games.next().filter(|_| games.next().is_none()).ok_or_else(one_only)?;
            return game.problem().map_or(Ok(game), |problem| Err(Error::IllegalMove(problem.to_string())));
        }
        let mut recorder = Recorder::new();
        let mut marker = None;
        let text = String::from_utf8_lossy(text);
        let mut rest = text.as_ref();
        while let Some(word) = recorder.read_command(&mut rest)? {
            match word {
                Command::Nothing => {}
                _ if marker.is_some() => return Err(one_only()),
                Command::Move(played) => recorder.play(played)?,
                Command::Undo => drop(recorder.undo()),
                Command::Result(found) => marker = Some(TerminationMarker::Given(found)),
                Command::Comment(text) => recorder.comment(&text)?,
                Command::Tag(..) | Command::Flip => {
                    return Err(Error::IllegalMove(
                        "`tag` and `flip` are words of the recorder, and no moves".to_owned(),
                    ));
                }
            }
        }
        Ok(Self { tags: Vec::new(), marker: marker.unwrap_or(TerminationMarker::UNFINISHED), ..recorder.finish("*")? })
    }

    /// The game with its own tags, in SAN and in lines under 80 characters, with a blank line after it. For the
    /// standard's strict form, see [`Self::export`]. For a stored game's original text, see [`Query::with_text`](crate::Query::with_text).
    pub fn to_pgn(&self) -> Vec<u8> {
        let mut game = self.clone();
        if let Ok(mut position) = game.start() {
            // A game that was decoded without its text does not know its moves' SAN yet.
            game.plies.iter_mut().for_each(|ply| *ply = Ply::play(&mut position, ply.played).unwrap_or(*ply));
        }
        game.marker =
            if game.marker == TerminationMarker::Missing { TerminationMarker::UNFINISHED } else { game.marker };
        let mut text = Vec::new();
        Writer::default().write(&game, &Layout { style: Style::wrapped(), patches: Vec::new() }, &mut text);
        text
    }
}
