//! What an index holds for one block: its games' signatures, and the block in the codec of the fast level.

use std::hash::Hasher;

use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;
use twox_hash::XxHash3_64;

use super::signatures::{Signatures, signature};
use crate::batch::Batch;
use crate::codec::{self, Wanted};
use crate::container::cache::IndexFile;
use crate::container::directory::{BlockEntry, Piece};
use crate::container::{ArchiveRef, Block, Version};
use crate::error::Result;
use crate::game::{Depth, Start};
use crate::pgn::{Chunk, Holds};
use crate::values::Outcome;
use crate::values::Row;

/// Shows `see` the mainline of each game of a block, numbered on from `earlier` games. With `outcomes`, the games also
/// have their results and ratings.
pub(super) fn for_each_game(block: &Block, earlier: u64, outcomes: bool, see: &mut dyn FnMut(&Row)) -> Result<()> {
    let tags = &|name: &[u8]| outcomes && Outcome::TAGS.iter().any(|tag| name.eq_ignore_ascii_case(tag.as_bytes()));
    let wanted = Wanted {
        games: vec![true; block.games],
        depth: Depth::Mainline,
        text: false,
        markers: outcomes,
        tags,
        runs: Vec::new(),
    };
    let reader = block.settings.codec()?.open(block, wanted)?;
    let mut batch = Batch::default();
    while reader.next(&mut batch, None)? {
        batch.games.iter().for_each(|place| see(&batch.row(place, earlier)));
    }
    Ok(())
}

/// Codes the block anew in the codec of the fast level. `None` if the copy's counts of games and plies differ, which
/// can happen since earlier writers read some odd moves differently.
fn fast_copy(block: &Block) -> Result<Option<Block>> {
    let (text, ends) = block.text()?;
    let copy = codec::pack_for_index(Chunk::new(text, Holds::Games(ends)))?.into_iter().next();
    let counts = |block: &Block| (block.games, block.plies, block.unread_games);
    Ok(copy.filter(|copy| counts(copy) == counts(block)))
}

/// Writes all that a segment depends on of a game.
fn write_content(row: &Row, out: &mut Vec<u8>) {
    let game = row.game;
    let Outcome { result, ratings, .. } = Outcome::of(row);
    out.extend([result as u8, game.is_cut_short().into()]);
    out.extend([ratings.white, ratings.black].map(|rating| rating.unwrap_or(0).to_le_bytes()).as_flattened());
    out.extend(game.start.rules_name().unwrap_or_default().bytes());
    if let Start::Own(start) = game.start {
        out.extend(Fen::from_position(&**start, EnPassantMode::Always).to_string().bytes());
    }
    out.extend((game.plies.len() as u32).to_le_bytes());
    for played in game.moves() {
        out.extend(played.map_or([0; 3], |played| {
            let role = played.promotion().unwrap_or(played.role());
            [played.from().unwrap_or(played.to()) as u8, played.to() as u8, role as u8]
        }));
    }
}

/// A block's part of an index before it is written. The fields are those of [`BlockEntry`].
pub(crate) struct BlockPieces {
    pub(crate) content: u64,
    pub(crate) plies: u64,
    /// The copy's format version, and then its payload.
    pub(crate) copy: Option<Vec<u8>>,
    pub(crate) signatures: Vec<u8>,
}

impl BlockPieces {
    pub(crate) fn new(block: &Block) -> Result<Self> {
        let copy = if block.settings.codec()?.has_cheap_columns() { None } else { fast_copy(block)? };
        let mut signatures = Vec::new();
        let mut hasher = XxHash3_64::new();
        let mut content = Vec::new();
        for_each_game(copy.as_ref().unwrap_or(block), 0, true, &mut |row| {
            signatures.extend(signature(row.game));
            content.clear();
            write_content(row, &mut content);
            hasher.write(&content);
        })?;
        let copy = copy.map(|copy| [vec![copy.settings.version.number()], copy.payload()].concat());
        Ok(Self { content: hasher.finish(), plies: block.plies, copy, signatures })
    }

    /// Those that an index has already, unless they are damaged.
    pub(crate) fn read(index: &IndexFile, entry: &BlockEntry) -> Option<Self> {
        let read = |piece| index.read(piece).ok().flatten();
        let copy = if let Some(copy) = &entry.copy { Some(read(copy)?) } else { None };
        Some(Self { content: entry.content, plies: entry.plies, copy, signatures: read(&entry.signatures)? })
    }
}

/// A block of an archive from its copy in an index if that is whole, and otherwise from the archive.
pub(crate) fn read_copy(archive: &ArchiveRef, number: usize, copy: Option<(&IndexFile, &Piece)>) -> Result<Block> {
    let games = archive.games_of(number);
    let parse = |mut bytes: Vec<u8>| {
        let version = Version::with_number(bytes.drain(..bytes.len().min(1)).next()?).ok()?;
        let copy = Block::parse(version, bytes).ok().filter(|copy| copy.games as u64 == games.end - games.start)?;
        Some(Block { first_index: games.start, ..copy })
    };
    let bytes = copy.map(|(index, piece)| index.read(piece)).transpose()?.flatten();
    bytes.and_then(parse).map_or_else(|| archive.block(number), Ok)
}

/// A block of an archive, and what an index has about it.
pub(in crate::query) struct BlockIndex<'a> {
    archive: &'a ArchiveRef<'a>,
    number: usize,
    entry: Option<(&'a IndexFile<'a>, &'a BlockEntry)>,
}

impl<'a> BlockIndex<'a> {
    pub(in crate::query) fn new(
        archive: &'a ArchiveRef<'a>,
        number: usize,
        index: Option<&'a IndexFile<'a>>,
    ) -> Result<Self> {
        let directory = index.map(IndexFile::directory).transpose()?.flatten();
        let entry = index.zip(directory).and_then(|(index, directory)| {
            Some((index, index.noting_lack(directory.blocks.get(&archive.key(number)))?))
        });
        Ok(Self { archive, number, entry })
    }

    pub(in crate::query) fn signatures(&self) -> Result<Signatures> {
        let bytes = self.entry.map(|(index, entry)| index.read(&entry.signatures)).transpose()?;
        Ok(Signatures(bytes.flatten().unwrap_or_default()))
    }

    /// The block in the form that is quickest to decode.
    pub(in crate::query) fn block(&self) -> Result<Block> {
        read_copy(self.archive, self.number, self.entry.and_then(|(index, entry)| Some((index, entry.copy.as_ref()?))))
    }
}
