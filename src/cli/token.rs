//! `plypack token`.

use std::io::{self, BufRead, BufReader, Read, Write};

use super::output;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::json;
use clap::{Subcommand, ValueEnum};
use encoding_rs_io::DecodeReaderBytes;

/// How much input is read. It is above the limit on one game, so that the library gets to refuse a longer one.
const MOST_INPUT_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Pgn,
    Uci,
}

/// Turn one game into a short string for a URL, and back
#[derive(Subcommand)]
#[command(after_help = "Example:\n  plypack token decode $(plypack token encode 'e4 e5 Nf3')")]
pub enum Token {
    /// Print the token of some moves
    #[command(after_help = "Example:\n  plypack token encode '1. e4 e5 2. Nf3 Nc6'")]
    Encode {
        /// SAN, UCI or one game of PGN [default: standard input]
        moves: Option<String>,
    },
    /// Print the moves of a token
    #[command(after_help = "Example:\n  plypack token decode $(plypack token encode 'd4 d5') --format uci")]
    Decode {
        /// The token, or - for one on each line of standard input
        token: String,
        /// What to print
        #[arg(long, value_enum, default_value_t = Format::Pgn)]
        format: Format,
    },
}

impl Token {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Encode { moves: Some(moves) } if moves != "-" => encode(moves.as_bytes()),
            Self::Encode { .. } => {
                let mut text = Vec::new();
                DecodeReaderBytes::new(io::stdin()).take(MOST_INPUT_BYTES).read_to_end(&mut text)?;
                encode(&text)
            }
            Self::Decode { token, format } if token != "-" => decode(&token, format, ""),
            Self::Decode { format, .. } => {
                let mut input = BufReader::new(DecodeReaderBytes::new(io::stdin()));
                let mut line = Vec::new();
                let mut numbers = 1u64..;
                while let (1.., Some(number)) =
                    (input.by_ref().take(MOST_INPUT_BYTES).read_until(b'\n', &mut line)?, numbers.next())
                {
                    let token = String::from_utf8_lossy(&line);
                    let token = token.trim_start_matches('\u{feff}').trim();
                    if !token.is_empty() {
                        decode(token, format, "\n").map_err(|error| error.in_file(format!("line {number}")))?;
                    }
                    line.clear();
                }
                Ok(())
            }
        }
    }
}

fn encode(moves: &[u8]) -> Result<()> {
    Ok(writeln!(output::stdout(), "{}", Game::from_pgn(moves)?.to_token()?)?)
}

/// `parting` follows a game of PGN.
fn decode(token: &str, format: Format, parting: &str) -> Result<()> {
    let game = Game::from_token(token).map_err(|error| Error::Refused(error.to_string()))?;
    let mut text = Vec::new();
    match format {
        Format::Pgn => text = [game.to_pgn().trim_ascii_end(), parting.as_bytes()].concat(),
        Format::Uci => json::write_uci(game.lend(), b" ", &mut text),
    }
    Ok(output::stdout().write_all(&[&text[..], b"\n"].concat())?)
}
