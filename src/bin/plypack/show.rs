//! `plypack show`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use plypack::{Diagram, GameNumber, Query, Result};

use crate::console::Console;
use crate::{damage, output};

/// Draw the board of a game
#[derive(Args)]
#[command(
    after_help = "Examples:\n  plypack show games.plp --game 3\n  plypack show games.plp --game 3 --ply 20 --svg board.svg"
)]
pub struct Show {
    /// The archive
    #[arg(default_value = "-", hide_default_value = true)]
    archive: PathBuf,
    /// The game's number, from 1
    #[arg(long, value_name = "N")]
    game: GameNumber,
    /// How many plies into the game; 0 is the start [default: the last]
    #[arg(long, value_name = "P")]
    ply: Option<usize>,
    /// Print only the FEN
    #[arg(long)]
    fen: bool,
    /// Write a picture to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Replace a picture that exists
    #[arg(short, long)]
    force: bool,
}

/// Whether standard output shows colours, and the user has not asked for none.
pub fn in_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

impl Show {
    pub fn run(self, console: &Console) -> Result<()> {
        let game = damage::with_archive(&self.archive, console, |archive| {
            let whole = archive
                .games(&Query::default().games(self.game.into()).mainline_only())
                .flatten()
                .find(|found| found.game.problem().is_none());
            // What is wrong with a game is among its notes.
            whole.map_or_else(|| archive.game(self.game), |found| Ok(found.game))
        })?;
        let diagram = Diagram::new(&game, self.ply.unwrap_or(game.moves().len()))?;
        if let Some(problem) = game.problem() {
            console.warn(format_args!("game {}: {problem}", self.game));
        }
        if let Some(path) = &self.svg {
            output::write(path, output::Content::Picture, self.force, std::slice::from_ref(&self.archive), |out| {
                Ok(out.write_all(diagram.svg().as_bytes())?)
            })?;
        }
        if self.fen {
            writeln!(output::stdout(), "{}", diagram.fen())?;
        } else if self.svg.is_none() {
            write!(output::stdout(), "{}", diagram.text(in_colour()))?;
        }
        Ok(())
    }
}
