//! A chess game recorder and byte-exact PGN compressor.
//!
//! # Compress a file
//!
//! ```
//! let pgn = std::fs::read("data/sample.pgn")?;
//! let (mut archive, mut restored) = (Vec::new(), Vec::new());
//! plypack::compress(pgn.as_slice(), &mut archive, &plypack::Options::default())?;
//! plypack::decompress(archive.as_slice(), &mut restored, 0)?;
//! assert!(restored == pgn && archive.len() * 10 < pgn.len());
//! # Ok::<(), plypack::Error>(())
//! ```
//!
//! # Read games
//!
//! ```
//! use plypack::{Archive, Query};
//!
//! # let mut bytes = Vec::new();
//! # plypack::compress(std::fs::File::open("data/sample.pgn")?, &mut bytes, &Default::default())?;
//! let archive = Archive::from_reader(std::io::Cursor::new(bytes))?; // or Archive::open(path)
//! for found in archive.games(&Query::default().condition("WhiteElo>=2000".parse()?)) {
//!     let game = found?.game;
//!     let captures = game.moves().flatten().filter(|played| played.is_capture()).count();
//!     println!("{captures} captures, {}, last clock {:?}", game.result(), game.clocks().last());
//! }
//! # Ok::<(), plypack::Error>(())
//! ```
//!
//! # Record a game
//!
//! ```
//! use plypack::{Game, Recorder};
//!
//! let mut recorder = Recorder::new();
//! for word in ["e4", "c5", "Nf3", "d6"] {
//!     recorder.push(word)?;
//! }
//! let bytes = recorder.finish("1/2-1/2")?.pack()?;
//! assert!(bytes.len() <= 5);
//! assert_eq!(Game::unpack(&bytes)?.to_pgn(), b"1. e4 c5 2. Nf3 d6 1/2-1/2\n\n");
//! # Ok::<(), plypack::Error>(())
//! ```
//!
//! Moves and positions are those of [`shakmaty`], which is re-exported.

// Only the modules that say otherwise may touch what `clippy.toml` lists: files, threads and the clock.
#![cfg_attr(not(test), warn(clippy::disallowed_types, clippy::disallowed_methods))]

mod archive;
mod batch;
mod bytes;
#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(clippy::disallowed_types, clippy::disallowed_methods)]
pub mod cli;
mod codec;
mod container;
mod diagram;
mod duplicates;
mod encoding;
mod error;
#[cfg(feature = "export")]
#[allow(clippy::disallowed_types, clippy::disallowed_methods)]
mod export;
#[allow(clippy::disallowed_types, clippy::disallowed_methods)]
mod files;
mod game;
mod input;
#[allow(clippy::disallowed_types, clippy::disallowed_methods)]
mod journal;
#[cfg(any(feature = "export", all(feature = "web", target_family = "wasm")))]
mod json;
mod lanes;
#[allow(clippy::disallowed_types)]
mod measure;
#[allow(clippy::disallowed_methods)]
mod parallel;
mod pgn;
mod query;
#[cfg(any(test, feature = "train"))]
mod random;
mod record;
pub mod repair;
mod rules;
#[cfg(feature = "arrow")]
mod table;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
#[doc(hidden)]
#[allow(clippy::disallowed_types, clippy::disallowed_methods)]
pub mod train;
mod values;
mod warning;
#[cfg(all(feature = "web", target_family = "wasm"))]
#[doc(hidden)]
pub mod web;

pub use archive::{Compressor, Decompressor, Diagnosis, Info, Loss, Options, PgnGames, Salvage, Summary};
pub use archive::{compress, compress_all, decompress, diagnose, salvage};
pub use codec::adaptive::{pack_position, unpack_position};
pub use codec::{Codec, Encoded};
pub use codec::{Level, Sizes};
pub use container::{Archive, ArchiveRef, FORMAT_VERSION, RangeReader};
pub use diagram::Diagram;
pub use encoding::Encoding;
pub use error::{Error, Result};
#[cfg(feature = "export")]
pub use export::{BookFormat, Export, Format, Order, Stats};
#[cfg(feature = "http")]
pub use files::RemoteFile;
pub use files::{
    Attributes, Cancel, Database, Edit, Edited, Follower, OutputFile, Source, Writer, append, append_with, build_index,
    edit,
};
pub use game::{Cause, Game, GameNumber, GameResult, Problem};
pub use input::Input;
pub use journal::{Journal, JournalOptions};
pub use measure::{CodecFigures, Measurement, measure};
pub use query::{
    Book, Branch, Comparison, Condition, Filter, Found, GameRanges, Games, MaterialPattern, MovesPattern, PiecePattern,
    PlyFilter, PositionPattern, Query, Shard, Tree,
};
pub use record::{Ending, Recorder};
pub use shakmaty;
pub use warning::Warning;

pub use values::{Date, Doubt, Element, Evaluation, Opening, Reading, Strip, TimeControl};
#[cfg(feature = "arrow")]
pub use {
    arrow_array, arrow_schema,
    table::{Per, Table},
};

/// What the Python package builds on. It is public only for that, and may change with any release.
#[cfg(feature = "arrow")]
#[doc(hidden)]
pub mod python {
    #[cfg(feature = "export")]
    pub use crate::export::write_table;
    pub use crate::files::refuse_pgn_name;
    pub use crate::pgn::closing_comments;
    pub use crate::table::Cell;
}

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
