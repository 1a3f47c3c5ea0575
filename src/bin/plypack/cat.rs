//! `plypack cat`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use encoding_rs::Encoding;
use plypack::{Archive, Condition, Found, GameNumber, GameRanges, PositionPattern, Problem, Query, Result};

use crate::console::Console;
use crate::{damage, json, output};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The games' original text
    Pgn,
    /// A JSON object for each game
    Jsonl,
    /// A line of moves for each game
    Uci,
}

/// Print or count chosen games, without unpacking the rest
#[derive(Args)]
#[command(after_help = "Examples:
  plypack cat games.plp --games 7,10-20,500-
  plypack cat games.plp --where 'Player~carlsen' --where 'WhiteElo>=2500' --count
  plypack cat games.plp --position 'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w' --format jsonl")]
pub struct Cat {
    /// The archive
    #[arg(default_value = "-", hide_default_value = true)]
    archive: PathBuf,
    /// Game numbers, from 1
    #[arg(long, value_name = "7,10-20,500-")]
    games: Option<GameRanges>,
    /// TAG=VALUE, or with != < <= > >= or ~ (contains). Player is White or Black. All must hold
    #[arg(long = "where", value_name = "TEST")]
    conditions: Vec<Condition>,
    /// Games whose mainline reaches this position, in as many fields as are given
    #[arg(long, value_name = "FEN")]
    position: Option<PositionPattern>,
    /// Print only how many games are chosen
    #[arg(long)]
    count: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Pgn)]
    format: Format,
    /// The encoding of the games' text, for JSON and for tests, such as latin1 or windows-1251
    #[arg(long, value_name = "LABEL", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
}

/// The output for some games in a row.
#[derive(Default)]
struct Rendered {
    text: Vec<u8>,
    /// What must come before the next game.
    parting: &'static [u8],
    /// The first game with text in another encoding.
    misfit: Option<GameNumber>,
    /// The games whose moves are not all there.
    cut_short: Vec<GameNumber>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label(label.as_bytes())
        .filter(|encoding| encoding.is_ascii_compatible())
        .ok_or("try utf-8, latin1, windows-1250 or windows-1251")
}

impl Cat {
    pub fn run(self, console: &Console) -> Result<()> {
        damage::with_archive(&self.archive, console, |archive| {
            let encoding = self.encoding;
            let mut query = Query::default().threads(console.threads);
            query = self.games.clone().into_iter().fold(query, Query::games);
            query = self.position.clone().into_iter().fold(query, Query::position);
            for condition in &self.conditions {
                if !archive.has_tag_for(condition)? {
                    console.warn(format_args!("no game has a tag called {}", condition.tag()));
                }
                query = query.condition(
                    condition.clone().decoding(move |bytes| encoding.decode_without_bom_handling(bytes).0.into_owned()),
                );
            }
            if self.count {
                writeln!(output::stdout(), "{}", archive.count(&query)?)?;
            } else {
                self.print(archive, query, console)?;
            }
            for warning in self.conditions.iter().flat_map(Condition::warnings) {
                console.warn(format_args!(
                    "{warning}{}",
                    if warning.is_about_encoding() {
                        "; name it with --encoding, such as --encoding latin1"
                    } else {
                        ""
                    }
                ));
            }
            Ok(())
        })
    }

    fn print(&self, archive: &Archive, query: Query, console: &Console) -> Result<()> {
        let query = match self.format {
            Format::Pgn => query.with_text(),
            Format::Jsonl => query,
            Format::Uci => query.mainline_only().only_tags([""; 0]),
        };
        let on_terminal = io::stdout().is_terminal();
        let render = |Rendered { text, parting, misfit, cut_short }: &mut Rendered, found: &Found| {
            text.extend_from_slice(parting);
            match self.format {
                Format::Pgn => {
                    text.extend_from_slice(found.text.as_deref().unwrap_or_default());
                    *parting = plypack::blank_line_after(text);
                }
                Format::Jsonl => {
                    *misfit = misfit.or(json::write_game(found, self.encoding, text).then_some(found.number))
                }
                Format::Uci => {
                    json::write_uci(&found.game, b" ", text);
                    text.push(b'\n');
                    cut_short.extend(found.game.problem().filter(Problem::cuts_mainline).map(|_| found.number));
                }
            }
        };
        let (mut out, mut parting, mut warned) = (BufWriter::with_capacity(1 << 16, output::stdout()), &b""[..], false);
        let (mut first_cut, mut cut) = (None, 0);
        archive.fold(&query, render, |Rendered { mut text, parting: next_parting, misfit, cut_short }| {
(first_cut, cut) = (first_cut.or(cut_short.first().copied()), cut + cut_short.len() as u64);
if let Some(number) = misfit && !std::mem::replace(&mut warned, true) {
let encoding = self.encoding.name();
console.warn(format_args!("game {number} has text that is not {encoding}; name its encoding with --encoding, such as --encoding latin1"));
}
text.splice(..0, std::mem::replace(&mut parting, next_parting).iter().copied());
if on_terminal {
// JSON is UTF-8 already.
let encoding = if self.format == Format::Pgn { self.encoding } else { encoding_rs::UTF_8 };
let decoded = encoding.decode_without_bom_handling(&text).0.replace("\r\n", "\n").replace('\r', "\n").replace('\t', " ");
text = crate::console::harmless(decoded).into_bytes();
}
Ok(out.write_all(&text)?)
})?;
        if let Some(first) = first_cut {
            console.warn(format_args!("{} could not be read to the end and so cut short, first game {first}; --format jsonl gives each problem", crate::console::games(cut)));
        }
        Ok(out.flush()?)
    }
}
