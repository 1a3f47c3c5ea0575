//! `plypack show`.

use std::io::Write;
use std::path::PathBuf;

use super::console::{Console, in_colour};
use super::{browse, damage, output};
use crate::diagram::Diagram;
use crate::error::{Error, Result};
use crate::files::{Database, Source};
use crate::game::GameNumber;
use crate::query::{Found, Query};
use clap::Args;

/// Draw the board of a game
#[derive(Args)]
#[command(
    after_help = "Examples:\n  plypack show games.plp --game last -i\n  plypack show games.plp --game 3 --ply 20 --svg board.svg"
)]
pub struct Show {
    /// An archive or PGN, as for cat
    #[arg(default_value = "-", hide_default_value = true)]
    archive: PathBuf,
    /// The game's number, from 1, or last. An archive of one game needs none
    #[arg(long, value_name = "N", value_parser = which)]
    game: Option<Which>,
    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,
    /// Step through games and their comments with the arrow keys
    #[arg(short, long, conflicts_with_all = ["fen", "svg"])]
    interactive: bool,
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

#[derive(Clone, Copy)]
enum Which {
    Number(GameNumber),
    Last,
}

fn which(text: &str) -> Result<Which> {
    if text == "last" { Ok(Which::Last) } else { text.parse().map(Which::Number) }
}

impl Show {
    fn find(&self, database: &Database, console: &Console) -> Result<Found> {
        let all = Query::default().threads(console.threads);
        let number = match self.game {
            Some(Which::Number(number)) => number,
            None if self.interactive => GameNumber::FIRST,
            which => match (which, database.count(&all.clone().games("1-".parse()?))?) {
                (None, games @ 2..) => {
                    return Err(Error::Invalid(format!(
                        "it holds {games} games; choose one with --game N or --game last"
                    )));
                }
                (_, games) => GameNumber::new(games).unwrap_or(GameNumber::FIRST),
            },
        };
        let mut game = None;
        let keep = |found| {
            game = found;
            Ok(())
        };
        database.fold(
            &all.games(number.into()).ignoring_moves(true),
            |game: &mut Option<Found>, found| *game = Some(found.clone()),
            keep,
        )?;
        game.ok_or(Error::NoSuchGame { game: number, games: 0 })
    }

    pub fn run(self, console: &Console) -> Result<()> {
        let source = Source::new(&self.archive).repeatable()?;
        let database = Database::default().source(source.clone());
        let found = self.find(&database, console);
        database.take_warnings().iter().for_each(|warning| console.warn(warning));
        let found = found.map_err(|error| damage::explain(error, source.name()))?;
        let Found { number, game, .. } = &found;
        let diagram = Diagram::new(game, self.ply.unwrap_or(game.moves().len()))?;
        let diagram = if self.flip { diagram.flipped() } else { diagram };
        if let Some(problem) = game.problem() {
            console.warn(format_args!("game {number}: {problem}"));
        }
        if self.interactive {
            return browse::run(&database, found, self.ply.unwrap_or(0), self.flip);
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
