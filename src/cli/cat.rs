//! `plypack cat`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::choice::Search;
use super::console::{self, Console};
use super::output::{self, Content};
use super::{compress, files, signals};
use crate::archive::Options;
use crate::codec::Level;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::export::{Export, Format, Order};
use crate::query::PlyFilter;
use crate::table::Per;
use crate::values::Strip;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

fn formats() -> impl TypedValueParser<Value = Format> {
    let formats = [
        ("pgn", "The games' original text"),
        ("jsonl", "A JSON object for each game"),
        ("uci", "A line of moves for each game"),
        ("csv", "A table for spreadsheets"),
        ("parquet", "A table with types"),
        ("epd", "A position, its move and its evaluation on each line"),
    ];
    PossibleValuesParser::new(formats.map(|(name, help)| PossibleValue::new(name).help(help)))
        .try_map(|name| name.parse::<Format>())
}

/// Print, count or keep chosen games, without unpacking the rest
#[derive(Args)]
#[command(after_help = "Examples:
  plypack cat games.plp --games 7,10-20,500-
  plypack cat games.plp --where 'Player~carlsen' --where 'WhiteElo>=2500' --count
  plypack cat twic*.zip --filter \"(ECO=B20 or ECO=B21) and material('KRP*vKRP*')\" --unique -o endings.plp
  plypack cat games.plp --per ply --fields fen,move,clock -o plies.parquet
  plypack cat games.plp --sort date,round --split-by eco -o 'openings/{}.pgn'")]
pub struct Cat {
    #[command(flatten)]
    search: Search,
    /// Print only how many games are chosen
    #[arg(long, conflicts_with = "output")]
    count: bool,
    /// What to print [default: pgn, or as the output's name ends]
    #[arg(long, value_parser = formats())]
    format: Option<Format>,
    /// Write to this file. A name that ends in .plp makes an archive
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace an output file that exists
    #[arg(short, long)]
    force: bool,
    /// How hard to compress an archive [default: as the first source that is one]
    #[arg(long, value_parser = compress::levels(), requires = "output")]
    level: Option<Level>,
    /// The share of recovery data of an archive [default: as the first source that is one]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100), requires = "output")]
    recovery: Option<u8>,
    /// Leave these out of the games
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(["comments", "variations", "nags"]).try_map(|name| name.parse::<Strip>()))]
    strip: Vec<Strip>,
    /// The columns of a table. Any name that is not a column's is a tag
    #[arg(long, value_delimiter = ',', value_name = "a,b,c", conflicts_with = "strip")]
    fields: Option<Vec<String>>,
    /// What a row of a table is [default: game]
    #[arg(long, conflicts_with = "strip", value_parser = PossibleValuesParser::new(["game", "ply"]).try_map(|name| name.parse::<Per>()))]
    per: Option<Per>,
    /// Choose the rows of a table of plies, as --filter chooses games
    #[arg(long, value_name = "EXPR", conflicts_with_all = ["strip", "count"])]
    ply_filter: Option<String>,
    /// In a table of plies, keep only the first row of each position
    #[arg(long, conflicts_with_all = ["strip", "count"])]
    unique_positions: bool,
    /// Sort by these columns or tags; - is descending
    #[arg(long, value_name = "date,-white_elo", allow_hyphen_values = true)]
    sort: Option<Order>,
    /// Write a file for each value of this column or tag. The value takes the place of {} in the output's name
    #[arg(long, value_name = "FIELD", requires = "output")]
    split_by: Option<String>,
}

/// Shows text without its control characters. It is handed whole games or rows.
struct Terminal<'a>(&'a mut dyn Write, Encoding);

impl Write for Terminal<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = self.1.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n").replace('\t', " ");
        self.0.write_all(console::harmless(text).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Cat {
    fn format(&self, path: &Path) -> Result<Format> {
        let wants_table =
            self.fields.is_some() || self.per == Some(Per::Ply) || self.ply_filter.is_some() || self.unique_positions;
        Ok(output::format(self.format, path)?.unwrap_or(if wants_table { Format::Csv } else { Format::Pgn }))
    }

    fn export(&self, format: Format, console: &Console) -> Result<Export> {
        let options = self.level.into_iter().fold(Options::default().threads(console.threads), Options::level);
        let export = Export::new(format)
            .strip(&self.strip)
            .unique_positions(self.unique_positions)
            .options(self.recovery.into_iter().fold(options, Options::recovery));
        let export = self.fields.iter().fold(self.per.into_iter().fold(export, Export::per), Export::fields);
        let export = self
            .ply_filter
            .as_deref()
            .map(str::parse::<PlyFilter>)
            .transpose()?
            .into_iter()
            .fold(export, Export::ply_filter);
        export.table().map(|_| self.sort.clone().into_iter().fold(export, Export::sort))
    }

    pub fn run(self, console: &Console) -> Result<()> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let format = self.format(path)?;
        let export = self.export(format, console)?;
        let on_terminal = files::is_standard(path) && io::stdout().is_terminal();
        self.search.run(console, |database, query| {
            if self.count {
                return Ok(writeln!(output::stdout(), "{}", database.count(&export.for_duplicates(&query))?)?);
            } else if let Some(by) = &self.split_by {
                let pattern =
                    path.to_str().ok_or_else(|| Error::Invalid("the name of the outputs is not UTF-8".to_owned()))?;
                let paths = export.split(database, &query, by, pattern, self.force, signals::cancel())?;
                console.say(format_args!("{} written", console::counted(paths.len() as u64, "file", "files")));
                return Ok(());
            }
            output::refuse_parquet_on_terminal(Some(format), on_terminal)?;
            let content = if format == Format::Archive { Content::Archive } else { Content::Selection };
            output::write(path, content, self.force, &self.search.sources(), |out| {
                // All but PGN is UTF-8 already.
                let encoding = if format == Format::Pgn { self.search.choice.encoding } else { Encoding::default() };
                let summary = if on_terminal {
                    export.write(database, &query, &mut Terminal(out, encoding))
                } else {
                    export.write(database, &query, out)
                };
                summary?.iter().for_each(|summary| console.summarise(path.display(), summary));
                Ok(())
            })
        })
    }
}
