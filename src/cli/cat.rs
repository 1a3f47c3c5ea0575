//! `plypack cat`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::choice::Choice;
use super::console::{self, Console};
use super::output::{self, Content};
use super::{compress, export, files};
use crate::query::Adding;
use crate::values::Row;
use crate::{Database, Error, Game, Level, Options, Per, Query, Result, Strip, Table, json};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The games' original text
    Pgn,
    /// A JSON object for each game
    Jsonl,
    /// A line of moves for each game
    Uci,
    /// A table for spreadsheets
    Csv,
    /// A table with types
    Parquet,
}

/// Print, count or keep chosen games, without unpacking the rest
#[derive(Args)]
#[command(after_help = "Examples:
  plypack cat games.plp --games 7,10-20,500-
  plypack cat games.plp --where 'Player~carlsen' --where 'WhiteElo>=2500' --count
  plypack cat twic*.zip --filter \"(ECO=B20 or ECO=B21) and material('KRP*vKRP*')\" --unique -o endings.plp
  plypack cat games.plp --per ply --fields fen,move,clock -o plies.parquet")]
pub struct Cat {
    #[command(flatten)]
    choice: Choice,
    /// Print only how many games are chosen
    #[arg(long, conflicts_with = "output")]
    count: bool,
    /// What to print [default: pgn, or as the output's name ends]
    #[arg(long, value_enum)]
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
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(["comments", "variations", "nags"]).map(strip))]
    strip: Vec<Strip>,
    /// The columns of a table. Any name that is not a column's is a tag
    #[arg(long, value_delimiter = ',', value_name = "a,b,c", conflicts_with = "strip")]
    fields: Option<Vec<String>>,
    /// What a row of a table is [default: game]
    #[arg(long, conflicts_with = "strip", value_parser = PossibleValuesParser::new(["game", "ply"]).try_map(|name| name.parse::<Per>()))]
    per: Option<Per>,
}

fn strip(name: String) -> Strip {
    match name.as_str() {
        "comments" => Strip::Comments,
        "variations" => Strip::Variations,
        _ => Strip::Nags,
    }
}

/// The output for some games in a row.
#[derive(Default)]
struct Rendered {
    text: Vec<u8>,
    /// What must come before the next game.
    parting: &'static [u8],
}

impl Cat {
    pub fn run(self, console: &Console) -> Result<()> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or_default().to_ascii_lowercase();
        let wants_table = self.fields.is_some() || self.per == Some(Per::Ply);
        let format = match (self.format, Format::from_str(&ending, true).ok(), ending == "plp") {
            (None | Some(Format::Pgn), _, true) => Format::Pgn,
            (Some(format), named, false) if named.is_none_or(|named| named == format) => format,
            (None, Some(named), _) => named,
            (None, None, _) if files::is_standard(path) || path.exists() && !path.is_file() => {
                if wants_table {
                    Format::Csv
                } else {
                    Format::Pgn
                }
            }
            _ => {
                return Err(Error::Invalid(
                    "an output's name ends in .plp, .pgn, .jsonl, .csv or .parquet, and agrees with any --format"
                        .to_owned(),
                )
                .in_file(path));
            }
        };
        let export = match format {
            Format::Csv | Format::Parquet if !self.strip.is_empty() => {
                return Err(Error::Invalid("--strip is not for a table".to_owned()));
            }
            Format::Csv => Some(export::Format::Csv),
            Format::Parquet => Some(export::Format::Parquet),
            Format::Jsonl => wants_table.then_some(export::Format::Jsonl),
            _ if wants_table => {
                return Err(Error::Invalid("--fields and --per are for csv, parquet and jsonl".to_owned()));
            }
            _ => None,
        };
        let per = self.per.unwrap_or_default();
        let table = self
            .fields
            .as_ref()
            .map_or(Ok(Table::new(per)), |fields| Table::with_fields(per, fields))?
            .encoding(self.choice.encoding);
        self.choice.search(console, |database, query| {
            if self.count {
                return Ok(writeln!(output::stdout(), "{}", database.count(&query)?)?);
            }
            let content = if ending == "plp" { Content::Archive } else { Content::Selection };
            output::write(path, content, self.force, &self.choice.sources(), |out| {
                if let Some(export) = export {
                    return export::write(database, &query, &table, export, self.is_for_terminal(), out);
                } else if content != Content::Archive {
                    return self.print(database, query, format, out);
                }
                let options = self.level.into_iter().fold(Options::default().threads(console.threads), Options::level);
                let summary = database.compress(
                    &query,
                    &self.strip,
                    out,
                    &self.recovery.into_iter().fold(options, Options::recovery),
                )?;
                console.summarise(path.display(), &summary);
                Ok(())
            })
        })
    }

    fn is_for_terminal(&self) -> bool {
        self.output.as_deref().is_none_or(files::is_standard) && io::stdout().is_terminal()
    }

    fn render(&self, format: Format, Rendered { text, parting }: &mut Rendered, row: &Row) -> usize {
        let (before, stripped) =
            (text.len(), (!self.strip.is_empty()).then(|| Game::from(row.game).stripped(&self.strip)));
        text.extend_from_slice(parting);
        match (format, &stripped) {
            (Format::Pgn, Some(stripped)) => text.extend(stripped.export()),
            (Format::Pgn, None) => text.extend_from_slice(row.text.unwrap_or_default()),
            (Format::Uci, _) => {
                json::write_uci(row.game, b" ", text);
                text.push(b'\n');
            }
            (_, Some(stripped)) => {
                let own = Row::new(stripped.lend(), row.number, None);
                json::write_game(&own, self.choice.encoding, false, text);
                row.doubts.swap(&own.doubts);
                row.misfit.swap(&own.misfit);
            }
            (_, None) => json::write_game(row, self.choice.encoding, false, text),
        }
        *parting = if format == Format::Pgn { crate::pgn::blank_line_after(text) } else { b"" };
        text.len() - before
    }

    fn print(&self, database: &Database, query: Query, format: Format, out: &mut dyn Write) -> Result<()> {
        let query = match format {
            Format::Pgn if self.strip.is_empty() => query.text_only(),
            Format::Jsonl if self.strip.is_empty() => query.without_comments(),
            Format::Uci => query.mainline_only().only_tags([""; 0]),
            _ => query,
        };
        let (on_terminal, encoding) = (self.is_for_terminal(), self.choice.encoding);
        let mut parting = &b""[..];
        database.run(
            &query,
            &Adding(&|rendered, row| self.render(format, rendered, row)),
            |mut rendered: Rendered| {
                rendered.text.splice(..0, std::mem::replace(&mut parting, rendered.parting).iter().copied());
                if on_terminal {
                    // JSON is UTF-8 already.
                    let decoded =
                        if format == Format::Pgn { encoding } else { Default::default() }.decode(&rendered.text).0;
                    rendered.text =
                        console::harmless(decoded.replace("\r\n", "\n").replace('\r', "\n").replace('\t', " "))
                            .into_bytes();
                }
                Ok(out.write_all(&rendered.text)?)
            },
        )?;
        Ok(out.flush()?)
    }
}
