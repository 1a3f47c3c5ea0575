//! `plypack stats`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use ::console::{Alignment, measure_text_width, pad_str};
use arrow_array::RecordBatch;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::choice::Search;
use super::console::{Console, harmless};
use super::files;
use super::output::{self, Content};
use crate::error::{Error, Result};
use crate::export::{self, Format};
use crate::table::Cell;

/// Count games and results by player, opening, year or any tag
#[derive(Args)]
#[command(
    mut_arg("limit", |limit| limit.help("Only the first so many rows")),
    after_help = "With player, a game counts once for each side, and opponent and color may be named too.

Examples:
  plypack stats twic.plp --where 'Event~Tata' --by player
  plypack stats match.pgn --by player,opponent --format csv
  plypack stats twic.plp --where 'Player=Aldor, Bo' --by year,book_eco --sort -games --limit 20"
)]
pub struct Stats {
    #[command(flatten)]
    search: Search,
    /// Give a row for each value of these columns or tags [default: one row]
    #[arg(long, value_delimiter = ',', value_name = "a,b")]
    by: Vec<String>,
    /// Sort the rows by these of their columns; - is descending [default: -games, or by player -points]
    #[arg(long, value_name = "-score,games", allow_hyphen_values = true)]
    sort: Option<String>,
    /// What to print [default: aligned text, or as the output's name ends]
    #[arg(long, value_parser = PossibleValuesParser::new(["csv", "parquet", "jsonl"]).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace an output file that exists
    #[arg(short, long)]
    force: bool,
}

/// A cell for people, with as many decimals as its column is worth.
fn shown(column: &str, cell: Cell) -> String {
    match (cell, column) {
        (Cell::Float(share), "score" | "white_score") => format!("{share:.3}"),
        (Cell::Float(number), "points" | "elo_diff" | "elo_error") => format!("{number:.1}"),
        (Cell::Float(rating), "average_elo" | "opponent_elo" | "performance") => format!("{rating:.0}"),
        (Cell::Float(number), _) => number.to_string(),
        (Cell::Integer(number), _) => number.to_string(),
        (Cell::Unsigned(number), _) => number.to_string(),
        (Cell::Flag(flag), _) => flag.to_string(),
        (Cell::Date(date), _) => date.to_string(),
        (Cell::Moment(moment), _) => moment.to_string(),
        (Cell::Text(text), _) => harmless(text.replace('\n', " ")),
        (Cell::Null | Cell::List(_) | Cell::Map(..), _) => "-".to_owned(),
    }
}

fn write_aligned(rows: &RecordBatch, out: &mut dyn Write) -> io::Result<()> {
    /// A longer text pushes the rest of its own row aside, and does not widen all others.
    const WIDEST: usize = 80;
    let column = |(field, values): (&arrow_schema::FieldRef, &arrow_array::ArrayRef)| {
        let cells = (0..rows.num_rows()).map(|row| shown(field.name(), Cell::at(values, row)));
        let cells: Vec<String> = [harmless(field.name())].into_iter().chain(cells).collect();
        let width = cells.iter().map(|cell| measure_text_width(cell)).fold(0, usize::max).min(WIDEST);
        (cells, width, if field.data_type().is_numeric() { Alignment::Right } else { Alignment::Left })
    };
    let columns: Vec<_> = rows.schema_ref().fields().iter().zip(rows.columns()).map(column).collect();
    let mut out = io::BufWriter::new(out);
    for row in 0..=rows.num_rows() {
        let cells: Vec<_> =
            columns.iter().map(|(cells, width, side)| pad_str(&cells[row], *width, *side, None)).collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    out.flush()
}

impl Stats {
    pub fn run(mut self, console: &Console) -> Result<()> {
        let stats = self.sort.iter().try_fold(export::Stats::by(&self.by)?, |stats, columns| stats.sort(columns))?;
        let stats = self.search.choice.limit.take().into_iter().fold(stats, export::Stats::limit);
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let format = output::format(self.format, path)?;
        output::refuse_parquet_on_terminal(format, files::is_standard(path) && io::stdout().is_terminal())?;
        self.search.run(console, |database, query| {
            output::write(path, Content::Selection, self.force, &self.search.sources(), |out| match format {
                Some(format) => stats.write(database, &query, format, out),
                None => write_aligned(&stats.rows(database, &query)?, out).map_err(Error::Io),
            })
        })
    }
}
