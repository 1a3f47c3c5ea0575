//! `plypack bench`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::console::{self, Console, counted};
use super::{chart, files, output};
use crate::error::Result;
use crate::files::Source;
use crate::measure::{CodecFigures, Measurement};
use crate::shakmaty::Role;
use clap::Args;
use serde_json::{Value, json};

const ROLE_NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// Measure bits per ply and speed of each move codec
#[derive(Args)]
#[command(after_help = "Example:\n  plypack bench games.pgn --svg bits.svg")]
pub struct Bench {
    /// PGN, also within .zst, .bz2, .gz or .plp [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a line of JSON for each file
    #[arg(long)]
    json: bool,
    /// Draw bits per ply, by codec and by move number, to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Replace a picture that exists
    #[arg(short, long)]
    force: bool,
}

impl Bench {
    pub fn run(self, console: &Console) -> Result<()> {
        let inputs = files::or_standard(&self.files);
        let measure_all = || {
            let measure = |file: &PathBuf| {
                let measurement = crate::measure::measure(Source::new(file).input()?)?;
                let name = crate::error::without_secrets(file).to_string_lossy().into_owned();
                if measurement.plies == 0 {
                    console.warn(format_args!("{name}: no moves found"));
                }
                if self.json {
                    write!(output::stdout(), "{}", crate::json::line(&as_json(&name, &measurement)))
                } else {
                    print_table(&name, &measurement)
                }?;
                Ok((console::harmless(output::local(file).file_name().unwrap_or_default().display()), measurement))
            };
            inputs.iter().map(measure).collect::<Result<Vec<_>>>()
        };
        match &self.svg {
            None => measure_all().map(drop),
            Some(path) => output::write(path, output::Content::Picture, self.force, &inputs, |out| {
                Ok(out.write_all(chart::draw(&measure_all()?)?.as_bytes())?)
            }),
        }
    }
}

fn as_json(file: &str, measurement: &Measurement) -> Value {
    let codec = |figures: &CodecFigures| {
        let object = json!({
            "bits_per_ply": figures.bits_per_ply,
            "encode_plies_per_s": figures.encode_plies_per_s as u64,
            "decode_plies_per_s": figures.decode_plies_per_s as u64,
            "bits_by_piece": Value::from_iter(figures.by_role.iter().map(|&(role, bits)| (ROLE_NAMES[role as usize - 1], bits))),
        });
        (figures.codec.name(), object)
    };
    json!({
        "file": file, "games": measurement.games, "plies": measurement.plies, "log2_legal_moves": measurement.legal_move_bits,
        "codecs": Value::from_iter(measurement.codecs.iter().map(codec)),
    })
}

fn print_table(file: &str, measurement: &Measurement) -> io::Result<()> {
    let out = &mut output::stdout();
    let plies = counted(measurement.plies, "ply", "plies");
    writeln!(
        out,
        "{}: {}, {plies}, log2(legal moves) {:.2}",
        console::harmless(file),
        console::games(measurement.games),
        measurement.legal_move_bits
    )?;
    writeln!(
        out,
        "codec    bits/ply  encode Mply/s  decode Mply/s{}",
        ROLE_NAMES.map(|name| format!("{name:>8}")).concat()
    )?;
    for figures in &measurement.codecs {
        let bits = |role| {
            figures
                .by_role
                .iter()
                .find(|(other, _)| *other == role)
                .map_or(format!("{:>8}", "-"), |(_, bits)| format!("{bits:>8.2}"))
        };
        let encode = figures.encode_plies_per_s / 1e6;
        let decode = figures.decode_plies_per_s / 1e6;
        writeln!(
            out,
            "{:<9}{:>8.3}{encode:>15.2}{decode:>15.2}{}",
            figures.codec.name(),
            figures.bits_per_ply,
            Role::ALL.map(bits).concat()
        )?;
    }
    writeln!(out)
}
