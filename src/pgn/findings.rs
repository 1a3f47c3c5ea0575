//! Reads the games of a chunk, and notes what a user should be told of them.

use std::ops::Range;

use memchr::memchr_iter;

use super::{Chunk, Entry, Fitter, Holds, Reader};
use crate::game::{Problem, TerminationMarker};

/// How many problems of an input are listed.
pub(crate) const LISTED_PROBLEMS: usize = 5;

/// One thread reads about this much text at a time.
pub(crate) const SHARE_BYTES: usize = 256 << 10;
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

/// Some of a chunk's text, and its game unless it holds none.
type Stretch = (Range<usize>, Option<Entry>);

pub(crate) fn read_chunk(chunk: &Chunk, fitter: &mut Fitter) -> (Findings, Vec<Stretch>) {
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
