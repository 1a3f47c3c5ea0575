//! Rebuilds the files in `data/`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use plypack::{Result, train};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Only {
    Moves,
    Columns,
}

/// Trains plypack's models on the PGN files in a folder
#[derive(Parser)]
#[command(after_help = "Example:\n  plypack-train games/ target/models")]
struct Arguments {
    /// A folder of .pgn files, which may be compressed
    corpus: PathBuf,
    /// The folder to write moves-1.bin, words-1.tsv and counts-1.bin to
    output: PathBuf,
    /// Train just one kind of model
    #[arg(long)]
    only: Option<Only>,
    /// How often the move model sees each game
    #[arg(long, default_value_t = 2)]
    epochs: usize,
    /// Seeds the starting weights and the order of the games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn run(arguments: &Arguments) -> Result<()> {
    let progress = &mut |line| eprintln!("{line}");
    fs::create_dir_all(&arguments.output)?;
    if arguments.only != Some(Only::Moves) {
        let (words, counts) = train::column_models(&arguments.corpus, progress)?;
        fs::write(arguments.output.join("words-1.tsv"), words)?;
        fs::write(arguments.output.join("counts-1.bin"), counts)?;
    }
    if arguments.only != Some(Only::Columns) {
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
