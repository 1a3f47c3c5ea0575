//! The traits and types through which the rest of the crate packs, restores and searches blocks, whatever their codec.

use super::Screen;
use crate::batch::Batch;
use crate::container::{Block, Settings};
use crate::error::Result;
use crate::game::{AnyPosition, Depth, GameRef, Ply};
use crate::pgn::{Chunk, Findings};
use crate::values::Outcome;

pub(crate) trait BlockCodec: Sync {
    /// Packs chunks of PGN into blocks. With `check`, each block is decoded again and compared with its input.
    fn pack(&self, chunks: &[Chunk], settings: Settings, check: bool) -> Result<Attempt>;

    /// Restores a block's text, which the caller compares with its checksum. With `recover`, it allows for known faults
    /// of released encoders, and gives the text that they meant to store.
    fn restore(&self, block: &Block, recover: bool) -> Result<Restored>;

    /// The indices of the games that a released encoder's fault has left beyond recovery, in a block whose other games
    /// are sound.
    fn lost_games(&self, _block: &Block) -> Vec<usize> {
        Vec::new()
    }

    /// Opens a block to read the wanted parts of its games. This method and those below are only for blocks with games.
    fn open<'a>(&self, block: &'a Block, wanted: Wanted) -> Result<Box<dyn BlockReader + 'a>>;

    /// Whether one tag, or one game's moves, can be decoded without the rest of the block. Such blocks need no copy in
    /// an index.
    fn has_cheap_columns(&self) -> bool {
        false
    }

    /// The names of the tags that any game has.
    fn tag_names(&self, block: &Block) -> Result<Vec<Vec<u8>>>;

    /// The block's bytes by what they hold, and how many bytes of `Sizes::moves` are for the mainlines and their
    /// lengths.
    fn sizes(&self, block: &Block) -> Result<(Sizes, u64)>;

    /// The name and the stored size of each tag, or of each group of tags that are stored together.
    fn tag_sizes(&self, block: &Block) -> Result<Vec<(Vec<u8>, usize)>>;
}

/// Fails in the JavaScript package, which only reads. Each [`BlockCodec::pack`] calls this first, so that the compiler
/// drops the encoders from that build.
#[inline(always)]
pub(super) fn require_encoders() -> Result<()> {
    match cfg!(all(feature = "web", target_family = "wasm")) {
        true => Err(crate::error::Error::Refused("this build only reads archives".to_owned())),
        false => Ok(()),
    }
}

/// What an encoder has made of some chunks, and what was found in each chunk.
pub(crate) struct Attempt {
    /// The blocks in order. An `Err` holds the games of a block that would not restore.
    pub(crate) blocks: Vec<Result<Block, Chunk>>,
    pub(crate) findings: Vec<Findings>,
}

/// The blocks of some chunks, and what was found in each chunk.
pub(crate) struct Packed {
    pub(crate) blocks: Vec<Block>,
    pub(crate) findings: Vec<Findings>,
    /// The games that failed the check, and are stored as text.
    pub(crate) failed_games: u64,
}

impl Packed {
    /// Gives the blocks, or an error if any game failed the check. It is for games that are in an archive already, and
    /// so must not become text.
    pub(crate) fn with_all_games(self) -> Result<Vec<Block>> {
        match self.failed_games {
            0 => Ok(self.blocks),
            games => Err(crate::error::Error::Refused(format!(
                "{games} of the games did not restore when checked, so nothing is written; this is a fault in \
                 plypack, so please report it with the input"
            ))),
        }
    }
}

/// A block's text, and where each game ends in it.
pub(crate) type Restored = (Vec<u8>, Vec<usize>);

/// What to decode of a block. A reader may give more of each game.
pub(crate) struct Wanted<'a> {
    /// For each game, whether it is wanted.
    pub(crate) games: Vec<bool>,
    pub(crate) depth: Depth,
    /// Whether their original text is wanted.
    pub(crate) text: bool,
    /// Whether their termination markers are wanted, at a depth that has markers.
    pub(crate) markers: bool,
    pub(crate) tags: &'a dyn Fn(&[u8]) -> bool,
    /// Unless this is empty, a reader may leave out the games that have none of these runs.
    pub(crate) runs: Vec<MoveRun>,
}

/// Moves that follow each other, without their marks of check. `None` stands for any move.
pub(crate) type MoveRun = Vec<Option<shakmaty::san::San>>;

pub(crate) trait BlockReader: Send + Sync {
    /// Fills `batch` with the next few of the wanted games, perhaps none. False at the end. Any number of threads may
    /// take turns at this. A reader that heeds the `watch` leaves out the games that do not match.
    fn next(&self, batch: &mut Batch, watch: Option<&mut dyn Watch>) -> Result<bool>;

    /// Leaves out each game whose wanted tags equal those of an earlier game, and gives the pairs `[left out, earlier]`
    /// of their indices. `None`, with nothing left out, if the reader cannot tell that cheaply.
    fn keep_distinct(&mut self) -> Option<Vec<[usize; 2]>> {
        None
    }

    /// Starts again with other wishes, and keeps the columns that are decoded already. False if the reader cannot.
    fn restart(&mut self, _wanted: &Wanted) -> Result<bool> {
        Ok(false)
    }

    /// For a tree: takes out, in groups, the games that `watch` matches so early that their first bits tell their next
    /// move. `watch` must judge by positions alone. `earlier` games come before the block.
    fn take_common_openings(&mut self, _watch: &mut dyn Watch, _earlier: u64) -> Vec<CommonOpening> {
        Vec::new()
    }
}

/// Games from the usual start that begin with the same moves.
pub(crate) struct CommonOpening {
    /// The moves that lead to the position of a search, and the next one.
    pub(crate) plies: Vec<Ply>,
    pub(crate) outcomes: Vec<Outcome>,
}

/// What is known so far of whether a game is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Open,
    Match,
    NoMatch,
}

/// Judges the games of one batch while they are decoded, so that a reader can leave each as early as possible.
pub(crate) trait Watch {
    fn reads_tag(&self, name: &[u8]) -> bool;

    /// Whether [`Self::begin`] needs to see a game.
    fn reads_games(&self) -> bool;

    /// Whether the verdict on a game that its tags leave open depends only on its positions, so that games with the
    /// same opening fail at the same ply.
    fn judges_by_positions(&self) -> bool;

    /// Sees a game's tags and shape. Games come in order, each with its index in the block.
    fn begin(&mut self, index: usize, game: Option<GameRef>) -> Verdict;

    /// A quick test of positions of ordinary chess. A reader need not pass to `see` the positions that it rules out. A
    /// game that is still open and is never passed to `see` is no match.
    fn screen(&self) -> Screen;

    /// Sees a game's position after `ply` plies, or `None` if its start could not be read. `last` marks the final
    /// position, which settles the verdict.
    fn see(&mut self, index: usize, ply: usize, position: Option<&AnyPosition>, last: bool) -> Verdict;

    /// How many plies after the matching one are wanted of a game that matches.
    fn further_plies(&self) -> usize;
}

/// Encoded moves. They hold neither their number nor their start position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoded {
    /// The bits, padded to whole bytes.
    pub bytes: Vec<u8>,
    /// How many bits the moves take, without padding.
    pub bits: u64,
}

/// The bytes of an archive by what they hold. They add up to its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// Moves of mainlines, variations and engine lines, and game lengths.
    pub moves: u64,
    /// Tags.
    pub tags: u64,
    /// Clocks, evaluations and other numbers in comments.
    pub numbers: u64,
    /// The rest of comments, NAGs and the shape of variations.
    pub comments: u64,
    /// Styles and patches, with any text between games.
    pub layout: u64,
    /// What could not be read as chess.
    pub raw: u64,
    /// Parity shards and their headers.
    pub recovery: u64,
    /// Headers, indices, checksums and syndromes.
    pub container: u64,
}

impl Sizes {
    pub(crate) fn add(&mut self, more: Self) {
        let Self { moves, tags, numbers, comments, layout, raw, .. } = self;
        let parts = [more.moves, more.tags, more.numbers, more.comments, more.layout, more.raw];
        [moves, tags, numbers, comments, layout, raw].into_iter().zip(parts).for_each(|(sum, part)| *sum += part);
    }
}
