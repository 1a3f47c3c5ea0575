//! Rebuilds the files in `data/`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use plypack::{Result, train};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Only {
    Codes,
    Moves,
    Columns,
    Lookahead,
    Numbers,
}

/// Trains plypack's models on the PGN files in a folder
#[derive(Parser)]
#[command(after_help = "Example:\n  plypack-train games/ target/models")]
struct Arguments {
    /// A folder of .pgn files, which may be compressed
    corpus: PathBuf,
    /// The folder to write the models to
    output: PathBuf,
    /// Train just one kind of model
    #[arg(long)]
    only: Option<Only>,
    /// How often a network sees each game
    #[arg(long, default_value_t = 2)]
    epochs: usize,
    /// Seeds the starting weights and the order of the games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn run(arguments: &Arguments) -> Result<()> {
    let progress = &mut |line| eprintln!("{line}");
    fs::create_dir_all(&arguments.output)?;
    let wanted = |kind| arguments.only.is_none_or(|only| only == kind);
    if wanted(Only::Codes) {
        fs::write(arguments.output.join("codes-1.bin"), train::move_codes(&arguments.corpus, progress)?)?;
    }
    if wanted(Only::Columns) {
        let (words, counts) = train::column_models(&arguments.corpus, progress)?;
        fs::write(arguments.output.join("words-1.tsv"), words)?;
        fs::write(arguments.output.join("counts-1.bin"), counts)?;
    }
    if wanted(Only::Lookahead) {
        let state = arguments.output.join("lookahead.state");
        let model = train::lookahead_model(&arguments.corpus, arguments.epochs, arguments.seed, &state, progress)?;
        fs::write(arguments.output.join("lookahead-1.bin"), model)?;
    }
    if wanted(Only::Numbers) {
        let model = train::number_model(&arguments.corpus, arguments.epochs, arguments.seed, progress)?;
        fs::write(arguments.output.join("numbers-1.bin"), model)?;
    }
    if wanted(Only::Moves) {
        let model = train::move_model(&arguments.corpus, arguments.epochs, arguments.seed, progress)?;
        fs::write(arguments.output.join("moves-1.bin"), model)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    run(&Arguments::parse())
        .inspect_err(|error| eprintln!("plypack-train: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
