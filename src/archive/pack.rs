//! One thread's share of compressing: chunks of PGN to blocks.

use memchr::memchr_iter;

use super::Settings;
use super::block::{Block, MAX_GAMES};
use super::check::{BlockEncoder, Run};
use crate::game::{Problem, TerminationMarker};
use crate::pgn::{Chunk, Entry, Fitter, Holds, Reader};
use crate::{Result, parallel};
use std::ops::Range;

/// How many problems of an input are listed.
pub(crate) const LISTED_PROBLEMS: usize = 5;

/// One thread reads about this much text at a time.
pub(crate) const SHARE_BYTES: usize = 256 << 10;
/// So much of a block's start tells all its readers what style to expect.
const SAMPLE_BYTES: usize = 8 << 10;
/// A game with less text than this gives back the room that was kept for a usual one.
const SMALL_GAME_BYTES: usize = 256;

/// What was found in one chunk. Games and lines count from 0 at its start.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) games: u64,
    pub(crate) lines: u64,
    pub(crate) problem_games: u64,
    pub(crate) problems: Vec<(u64, u64, Problem)>,
    /// The games that contradict their result.
    pub(crate) contradictions: Vec<u64>,
    pub(crate) oversize: bool,
    /// What the chunk seems to be if it holds no games, and whether it is blank.
    pub(crate) seems: Option<&'static str>,
    pub(crate) blank: bool,
    /// Whether a game is more than what any bytes may happen to hold.
    pub(crate) is_chess: bool,
    /// Whether a game has a termination marker, and whether the text ends where no game can.
    pub(crate) has_marker: bool,
    pub(crate) breaks_off: Option<BreakOff>,
}

/// How a text ends in the middle of a game.
#[derive(Clone, Copy)]
pub(crate) enum BreakOff {
    /// Its last game has no termination marker. That is also how some people write every game.
    WithoutMarker { has_tags: bool },
    /// Its last line is the start of a tag.
    InTag,
}

/// The blocks of some chunks, and what was found in each chunk.
pub(crate) struct Packed {
    pub(crate) blocks: Vec<Block>,
    pub(crate) findings: Vec<Findings>,
    /// The games that failed the check, and are stored as text.
    pub(crate) failed_games: u64,
}

struct Packer {
    encoder: BlockEncoder,
    /// The games of the next block, their text, and where each ends in it.
    entries: Vec<Entry>,
    text: Vec<u8>,
    ends: Vec<usize>,
    items: usize,
    most_items: usize,
}

pub(crate) fn pack(chunks: Vec<Chunk>, settings: Settings, check: bool) -> Result<Packed> {
    let text = Vec::with_capacity(chunks.iter().map(|chunk| chunk.text.len()).sum());
    let mut packer = Packer {
        encoder: BlockEncoder::new(settings, check),
        entries: Vec::new(),
        text,
        ends: Vec::new(),
        items: 0,
        most_items: settings.level().block_items(),
    };
    let mut fitter = Fitter::default();
    let shares = shares(&chunks);
    if let [[first, ..], _, ..] = shares.as_slice() {
        let mut reader = Reader::new(
            if matches!(first.holds, Holds::Oversize | Holds::NoGames) || first.text.len() > SHARE_BYTES {
                &[]
            } else {
                &first.text
            },
            &mut fitter,
        );
        while reader.offset < SAMPLE_BYTES && reader.next().is_some() {}
    }
    let mut findings = Vec::with_capacity(chunks.len());
    let fitter = fitter.for_part(shares.len());
    // A few shares at a time, since games take far more memory than their text.
    for shares in shares.chunks(2 * parallel::helpers()) {
        let read_share = |share: &&[Chunk]| {
            let mut fitter = fitter.clone();
            share.iter().map(|chunk| read(chunk, &mut fitter)).collect::<Vec<_>>()
        };
        for (chunk, (found, parts)) in
            shares.iter().copied().flatten().zip(parallel::map(shares, read_share).into_iter().flatten())
        {
            findings.push(found);
            parts.into_iter().try_for_each(|(range, entry)| packer.add(&chunk.text[range], entry))?;
        }
    }
    packer.end_block()?;
    Ok(Packed { blocks: packer.encoder.blocks, findings, failed_games: packer.encoder.failed_games })
}

/// Small chunks are read together, so that they learn their style once.
fn shares(mut chunks: &[Chunk]) -> Vec<&[Chunk]> {
    std::iter::from_fn(|| {
        let mut bytes = 0;
        let count = chunks
            .iter()
            .take_while(|chunk| {
                bytes += chunk.text.len();
                bytes - chunk.text.len() < SHARE_BYTES / 2
            })
            .count();
        chunks.split_off(..count).filter(|share| !share.is_empty())
    })
    .collect()
}

/// Some of a chunk's text, and its game unless it holds none.
type Part = (Range<usize>, Option<Entry>);

pub(crate) fn read(chunk: &Chunk, fitter: &mut Fitter) -> (Findings, Vec<Part>) {
    let text = chunk.text.as_slice();
    let line_end = if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' };
    let lines = |text| memchr_iter(line_end, text).count() as u64;
    let mut findings = Findings { lines: lines(text), oversize: chunk.holds == Holds::Oversize, ..Findings::default() };
    findings.blank = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii().is_empty();
    let (mut start, mut parts) = (0, Vec::new());
    let mut add = |mut entry: Entry, end: usize, problem_offset: usize, findings: &mut Findings| {
        let game = &entry.game;
        findings.problem_games += u64::from(game.problem.is_some());
        if let Some(problem) = game.problem().filter(|_| findings.problems.len() < LISTED_PROBLEMS) {
            findings.problems.push((findings.games, lines(&text[..problem_offset]), problem));
        }
        findings.contradictions.extend(game.lend().contradicts_its_result().then_some(findings.games));
        findings.games += 1;
        findings.is_chess |= game.is_surely_chess();
        findings.has_marker |= game.marker != TerminationMarker::Missing;
        findings.breaks_off = (game.marker == TerminationMarker::Missing && game.problem.is_none())
            .then_some(BreakOff::WithoutMarker { has_tags: !game.tags.is_empty() });
        let range = std::mem::replace(&mut start, end)..end;
        if range.len() < SMALL_GAME_BYTES {
            entry.game = entry.game.clone();
        }
        parts.push((range, Some(entry)));
    };
    match (&chunk.holds, other_format(text)) {
        (Holds::Games(ends), _) => {
            for (&first, &end) in [0].iter().chain(ends).zip(ends) {
                let mut reader = Reader::new(&text[first..end], fitter);
                add(reader.whole(), end, first + reader.problem_offset, &mut findings);
            }
            (findings.is_chess, findings.breaks_off) = (true, None);
        }
        (Holds::Pgn, None) => {
            let mut reader = Reader::new(text, fitter);
            while let Some(entry) = reader.next() {
                add(entry, reader.offset, reader.problem_offset, &mut findings);
            }
            let last_line = text.rsplit(|byte| b"\n\r".contains(byte)).next().unwrap_or_default();
            if findings.problem_games == 0 && last_line.starts_with(b"[") && !last_line.contains(&b']') {
                findings.breaks_off = Some(BreakOff::InTag);
            }
        }
        (_, seems) => findings.seems = seems,
    }
    parts.extend((start < text.len()).then_some((start..text.len(), None)));
    (findings, parts)
}

impl Packer {
    fn add(&mut self, text: &[u8], entry: Option<Entry>) -> Result<()> {
        let Some(entry) = entry else { return self.end_block().and_then(|()| self.encoder.add_text(text)) };
        self.text.extend_from_slice(text);
        self.ends.push(self.text.len());
        self.items += entry.game.size() + entry.layout.patches.len();
        self.entries.push(entry);
        if self.entries.len() == MAX_GAMES || self.items >= self.most_items { self.end_block() } else { Ok(()) }
    }

    /// Makes a block of the games so far.
    fn end_block(&mut self) -> Result<()> {
        self.encoder.add_games(Run { entries: &mut self.entries, text: &self.text, ends: &self.ends })?;
        self.entries.clear();
        self.text.clear();
        self.ends.clear();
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
        | [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => {
            Some("the text is UTF-16 or UTF-32, which `plypack cat` reads if it is UTF-16 with its mark")
        }
        [b'7', b'z', 0xbc, 0xaf, ..] | [b'R', b'a', b'r', b'!', 0x1a, ..] => {
            Some("this is a 7z or RAR file, which must be unpacked first")
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Some("this is an xz file"),
        [b'P', b'K', 3, 4, ..] => Some("this is a zip file, and none of its members is read"),
        _ => None,
    }
}
