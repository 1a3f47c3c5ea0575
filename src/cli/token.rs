//! `plypack token`.

use std::io::{self, Read, Write};

use crate::{Error, Game, Result};
use clap::{Subcommand, ValueEnum};

use super::output;
use crate::json;

/// More than any one game takes, so that the library says so.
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
        /// The token
        token: String,
        /// What to print
        #[arg(long, value_enum, default_value_t = Format::Pgn)]
        format: Format,
    },
}

impl Token {
    pub fn run(self) -> Result<()> {
        let line = match self {
            Self::Encode { moves: Some(moves) } if moves != "-" => Game::from_pgn(moves.as_bytes())?.to_token()?,
            Self::Encode { .. } => {
                let mut text = Vec::new();
                io::stdin().take(MOST_INPUT_BYTES).read_to_end(&mut text)?;
                Game::from_pgn(&text)?.to_token()?
            }
            Self::Decode { token, format } => {
                match (Game::from_token(&token).map_err(|error| Error::Refused(error.to_string()))?, format) {
                    (game, Format::Pgn) => String::from_utf8_lossy(game.to_pgn().trim_ascii_end()).into_owned(),
                    (game, Format::Uci) => {
                        let mut moves = Vec::new();
                        json::write_uci(&game, b" ", &mut moves);
                        String::from_utf8_lossy(&moves).into_owned()
                    }
                }
            }
        };
        Ok(writeln!(output::stdout(), "{line}")?)
    }
}
