//! A chess game recorder and byte-exact PGN compressor.
mod archive;
mod columns;
mod diagram;
mod digits;
mod entropy;
mod error;
mod game;
mod measure;
mod moves;
mod parallel;
mod pgn;
mod query;
#[cfg(any(test, feature = "train"))]
mod random;
mod record;
pub mod repair;
mod rules;
mod simd;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;

pub use archive::{
    Archive, ArchiveFile, Diagnosis, FORMAT_VERSION, Info, Input, Loss, Options, Salvage, Sizes, Summary, Warning,
};
pub use archive::{append, compress, compress_all, decompress, diagnose, salvage};
pub use columns::Level;
pub use diagram::Diagram;
pub use error::{Error, Result};
pub use game::{Cause, Game, GameNumber, Problem};
pub use measure::{CodecFigures, Measurement, measure};
pub use moves::{Codec, Encoded};
pub use pgn::blank_line_after;
pub use query::{Condition, Found, GameRanges, Games, PositionPattern, Query};
pub use record::{Ending, Journal, JournalOptions, Recorder, pack_position, unpack_position};
pub use shakmaty;
