//! The names of openings, by the positions that they end in. `data/README.md` says where the list comes from, and
//! `data/make_openings.py` gives the layout of its file.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::mailbox::{Mailbox, polyglot_key};
use crate::bytes::zstd;
use crate::game::{AnyPosition, Game, GameRef};

/// The table's file is smaller than this once it is unpacked.
const MOST_BYTES: usize = 1 << 18;

/// An opening, as Lichess names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings, such as `B90`.
    pub eco: &'static str,
    /// Its English name, such as `Sicilian Defense: Najdorf Variation`.
    pub name: &'static str,
}

struct Table {
    /// A line `ECO name` for each opening.
    lines: String,
    /// For the Polyglot key of each named position, where its line starts.
    starts: FxHashMap<u64, u32>,
}

/// It is unpacked on first use.
static TABLE: OnceLock<Option<Table>> = OnceLock::new();

impl Table {
    fn parse(file: &[u8]) -> Option<Self> {
        let bytes = zstd::decompress(file, MOST_BYTES)?;
        let (count, rest) = bytes.split_first_chunk()?;
        let (keys, lines) = rest.split_at_checked((u32::from_be_bytes(*count) as usize).checked_mul(8)?)?;
        let starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', lines).map(|end| end as u32 + 1));
        let mut table = Self { lines: str::from_utf8(lines).ok()?.to_owned(), starts: FxHashMap::default() };
        table.starts.extend(keys.as_chunks().0.iter().map(|key| u64::from_be_bytes(*key)).zip(starts));
        Some(table)
    }

    #[cfg(not(all(feature = "web", target_family = "wasm")))]
    fn get() -> Option<&'static Self> {
        TABLE
            .get_or_init(|| Self::parse(include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/openings.bin"))))
            .as_ref()
    }

    /// The JavaScript package downloads the table before it asks for a name.
    #[cfg(all(feature = "web", target_family = "wasm"))]
    fn get() -> Option<&'static Self> {
        TABLE.get()?.as_ref()
    }

    fn opening_at(&'static self, start: u32) -> Option<Opening> {
        let (eco, name) = self.lines.get(start as usize..)?.lines().next()?.split_once(' ')?;
        Some(Opening { eco, name })
    }
}

/// Installs the contents of `openings.bin`.
///
/// # Errors
/// If they are not that file's.
#[cfg(all(feature = "web", target_family = "wasm"))]
pub fn load_openings(file: &[u8]) -> crate::error::Result<()> {
    let refusal = || crate::error::Error::Refused("openings.bin is not this package's".to_owned());
    Table::parse(file).map(|table| _ = TABLE.set(Some(table))).ok_or_else(refusal)
}

impl Opening {
    /// The opening that ends in exactly this position.
    pub(crate) fn at(position: &AnyPosition) -> Option<Self> {
        let table = Table::get().filter(|_| matches!(position, AnyPosition::Chess(_)))?;
        table.opening_at(*table.starts.get(&polyglot_key(position))?)
    }

    /// The opening of the last named position of a mainline. `None` for other rules or another start than the usual.
    pub(crate) fn of(game: GameRef) -> Option<Self> {
        let table = Table::get().filter(|_| game.start.is_usual())?;
        let mut last = None;
        Mailbox::each(game, 1..=game.plies.len(), |board| last = table.starts.get(&board.key()).or(last));
        table.opening_at(*last?)
    }
}

impl Game {
    /// The opening of the last position of its mainline that has a name, so transpositions count. `None` for other
    /// rules or another start than the usual.
    ///
    /// ```
    /// let opening = plypack::Game::from_pgn(b"1. Nf3 c5 2. e4 h5")?.opening().unwrap();
    /// assert_eq!((opening.eco, opening.name), ("B27", "Sicilian Defense"));
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn opening(&self) -> Option<Opening> {
        Opening::of(self.lend())
    }
}
