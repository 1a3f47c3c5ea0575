//! One thread's share of compressing: chunks of PGN to blocks.

use memchr::memchr_iter;

use super::block::{Block, MAX_GAMES, Settings};
use crate::Result;
use crate::columns::{self, Priors};
use crate::game::{MAX_ITEMS, Problem};
use crate::pgn::{Chunk, Entry, Fitter, Reader};

/// How many problems of an input are listed.
pub(super) const LISTED_PROBLEMS: usize = 5;
/// A block ends early once its games have this many tags, moves, notes and patches, which bounds memory.
const BLOCK_ITEMS: usize = 2 * MAX_ITEMS;

/// What was found in one chunk. Games and lines count from 0 at its start.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) games: u64,
    pub(super) lines: u64,
    pub(super) problem_games: u64,
    pub(super) problems: Vec<(u64, u64, Problem)>,
    pub(super) oversize: bool,
    /// What the chunk seems to be if it holds no games, and whether it is blank.
    pub(super) seems: Option<&'static str>,
    pub(super) blank: bool,
}

struct Packer {
    settings: Settings,
    blocks: Vec<Block>,
    entries: Vec<Entry>,
    items: usize,
    text_bytes: usize,
    checksum: crc32fast::Hasher,
}

pub(super) fn pack(chunks: &[Chunk], settings: Settings) -> Result<(Vec<Block>, Vec<Findings>)> {
    let mut packer = Packer {
        settings,
        blocks: Vec::new(),
        entries: Vec::new(),
        items: 0,
        text_bytes: 0,
        checksum: Default::default(),
    };
    let mut fitter = Fitter::default();
    let findings = chunks.iter().map(|chunk| packer.add(chunk, &mut fitter)).collect::<Result<_>>()?;
    packer.end_block(None)?;
    Ok((packer.blocks, findings))
}

impl Packer {
    fn add(&mut self, chunk: &Chunk, fitter: &mut Fitter) -> Result<Findings> {
        let text = chunk.text.as_slice();
        let line_end = if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' };
        let lines = |text| memchr_iter(line_end, text).count() as u64;
        let mut findings =
            Findings { lines: lines(text), oversize: chunk.oversize, seems: other_format(text), ..Findings::default() };
        findings.blank = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii().is_empty();
        let mut start = 0;
        for end in chunk.ends.iter().copied().chain([text.len()]) {
            let (mut reader, first) = (Reader::new(&text[start..end], fitter), start);
            while let Some(entry) = if chunk.oversize || findings.seems.is_some() { None } else { reader.next() } {
                findings.problem_games += u64::from(entry.game.problem.is_some());
                if let Some(problem) = entry.game.problem().filter(|_| findings.problems.len() < LISTED_PROBLEMS) {
                    findings.problems.push((findings.games, lines(&text[..first + reader.problem_offset]), problem));
                }
                findings.games += 1;
                self.count(&text[std::mem::replace(&mut start, first + reader.offset)..first + reader.offset]);
                self.items += entry.game.size() + entry.layout.patches.len();
                self.entries.push(entry);
                if self.entries.len() == MAX_GAMES || self.items >= BLOCK_ITEMS {
                    self.end_block(None)?;
                }
            }
            if start < end {
                self.end_block(None)?;
                self.count(&text[start..end]);
                self.end_block(Some(&text[std::mem::replace(&mut start, end)..end]))?;
            }
        }
        Ok(findings)
    }

    fn count(&mut self, text: &[u8]) {
        self.text_bytes += text.len();
        self.checksum.update(text);
    }

    /// Makes a block of `text`, or else of the games so far.
    fn end_block(&mut self, text: Option<&[u8]>) -> Result<()> {
        let (mut entries, level) = (std::mem::take(&mut self.entries), self.settings.level);
        if self.text_bytes > 0 {
            self.blocks.push(Block {
                settings: self.settings,
                games: entries.len(),
                plies: entries.iter().map(|entry| entry.game.plies.len() as u64).sum(),
                unread_games: entries.iter().filter(|entry| entry.game.problem.is_some()).count() as u64,
                text_bytes: std::mem::take(&mut self.text_bytes),
                text_checksum: std::mem::take(&mut self.checksum).finalize(),
                data: match text {
                    Some(text) => columns::encode_text(text, level)?,
                    None => columns::encode(&mut entries, level, Priors::built_in(level), &mut |_| ())?,
                },
                ..Block::default()
            });
        }
        self.items = 0;
        Ok(())
    }
}

/// Why `text` cannot be read as PGN, if its first bytes tell.
fn other_format(text: &[u8]) -> Option<&'static str> {
    match text {
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=127, 0, 1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => Some(
            "the text is UTF-16 or UTF-32; it is kept as plain bytes, and compresses far better as UTF-8 (iconv -f utf-16 -t utf-8)",
        ),
        [0xfd, b'7', b'z', b'X', b'Z', ..] | [b'7', b'z', 0xbc, 0xaf, ..] | [b'P', b'K', 3, 4, ..] => {
            Some("this is an xz, 7z or zip file; it is kept as plain bytes, so unpack it first")
        }
        _ => None,
    }
}
