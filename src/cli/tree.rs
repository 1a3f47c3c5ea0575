//! `plypack tree`.

use std::io::{self, IsTerminal, Write};

use std::path::{Path, PathBuf};

use super::choice::Search;
use super::console::{Console, games};
use super::files;
use super::output::{self, Content};
use crate::error::Result;
use crate::export::BookFormat;
use crate::query::{Branch, PositionPattern};
use crate::shakmaty::Chess;
use clap::Args;
use indicatif::HumanCount;

const BAR_COLUMNS: u64 = 24;

/// List what is played from a position, how often and with what score
#[derive(Args)]
#[command(after_help = "--moves or --position names the position, by default the start. Transpositions count.

Examples:
  plypack tree twic.plp --moves '1. e4 c5' --where 'Black~Carlsen'
  plypack tree twic.plp --depth 12 --min-games 5 -o lines.pgn
  plypack tree twic.plp --depth 20 --min-games 3 -o book.bin")]
pub struct Tree {
    #[command(flatten)]
    search: Search,
    /// Print one JSON object
    #[arg(long, conflicts_with = "depth")]
    json: bool,
    /// Make a book of so many plies from the position on
    #[arg(long, value_name = "PLIES")]
    depth: Option<usize>,
    /// Leave out of the book the moves that fewer games play
    #[arg(long, value_name = "N", default_value_t = 1, requires = "depth")]
    min_games: u64,
    /// Write the book to this file: .pgn for a game with variations, or .bin for Polyglot [default: print PGN]
    #[arg(short, long, value_name = "FILE", requires = "depth")]
    output: Option<PathBuf>,
    /// Replace an output file that exists
    #[arg(short, long, requires = "output")]
    force: bool,
}

/// As long as the move is frequent, and parted into White's wins, draws and Black's wins.
fn bar(branch: &Branch, most: u64) -> String {
    let columns = |games: u64| ((2 * games * BAR_COLUMNS + most) / (2 * most)) as usize;
    let ends = [0, branch.white, branch.white + branch.draws, branch.white + branch.draws + branch.black].map(columns);
    ["█", "▒", "░"].iter().zip(ends.windows(2)).map(|(shade, ends)| shade.repeat(ends[1] - ends[0])).collect()
}

impl Tree {
    fn write_book(&self, position: &PositionPattern, depth: usize, console: &Console) -> Result<()> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let format = if files::is_standard(path) { BookFormat::Pgn } else { BookFormat::of(path)? };
        self.search.run(console, |database, query| {
            output::write(path, Content::Selection, self.force, &self.search.sources(), |out| {
                Ok(out.write_all(&format.bytes(&database.book(&query, position, depth, self.min_games)?)?)?)
            })
        })
    }

    pub fn run(mut self, console: &Console) -> Result<()> {
        let named = self.search.choice.position.take().or_else(|| Some(self.search.choice.moves.take()?.position()));
        let position = named.unwrap_or_else(|| PositionPattern::from(&Chess::default()));
        if let Some(depth) = self.depth {
            return self.write_book(&position, depth, console);
        }
        self.search.run(console, |database, query| {
            let tree = database.tree(&query, &position)?;
            let out = &mut output::stdout();
            let rating = |branch: &Branch| branch.average_rating().map(|rating| rating.round() as u64);
            if self.json {
                return Ok(writeln!(out, "{}", tree.to_json(&position))?);
            }
            let has_bars = io::stdout().is_terminal();
            let opening = position.opening().map(|opening| format!("{} {}\n", opening.eco, opening.name));
            writeln!(out, "{}: {}\n{}", position.shown(tree.mover()), games(tree.games), opening.unwrap_or_default())?;
            writeln!(
                out,
                "move{:>16}   share   score  rating{}",
                "games",
                if has_bars { "  █ 1-0  ▒ draw  ░ 0-1" } else { "" }
            )?;
            for branch in &tree.moves {
                let share = 100.0 * branch.games as f64 / tree.games as f64;
                let score = branch.score().map_or("-".to_owned(), |score| format!("{:.1}%", 100.0 * score));
                let count = HumanCount(branch.games).to_string();
                let rating = rating(branch).map_or("-".to_owned(), |rating| rating.to_string());
                let bar = if has_bars { format!("  {}", bar(branch, tree.moves[0].games)) } else { String::new() };
                writeln!(out, "{:<8}{count:>12}{share:>7.1}%{score:>8}{rating:>8}{bar}", branch.san.to_string())?;
            }
            Ok(())
        })
    }
}
