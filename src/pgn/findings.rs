//! Reads the games of a chunk, and collects the problems and oddities that become warnings for the user.

use std::ops::Range;

use memchr::memchr_iter;

use super::{Chunk, Entry, Fitter, Holds, Reader};
use crate::game::{Cause, GameRef, GameResult, Problem, TerminationMarker};

/// How many problems of an input are listed.
pub(crate) const LISTED_PROBLEMS: usize = 5;

/// One thread reads about this much text at a time.
pub(crate) const SHARE_BYTES: usize = 256 << 10;
/// A game with less text than this is cloned, which frees the capacity that was reserved for a game of usual size.
const SMALL_GAME_BYTES: usize = 256;

/// What was found in one chunk. Games and lines count from 0 at its start.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) games: u64,
    pub(crate) lines: u64,
    pub(crate) problem_games: u64,
    /// The first few problems, each with the index of its game and of its line.
    pub(crate) problems: Vec<(u64, u64, Problem)>,
    /// The games that contradict their result.
    pub(crate) contradictions: Vec<u64>,
    pub(crate) oversize: bool,
    /// Why the chunk is not read as PGN, if that is known: for example, that it is a zip file.
    pub(crate) seems: Option<&'static str>,
    /// Whether the chunk is only white space, after any byte order mark.
    pub(crate) blank: bool,
    /// Whether the chunk mixes games in UTF-16 and in UTF-8, so that some of them cannot be read.
    pub(crate) mixes_encodings: bool,
    /// Whether some game is surely chess, and not just arbitrary bytes that happen to look like a move.
    pub(crate) is_chess: bool,
    /// Whether any game has a termination marker.
    pub(crate) has_marker: bool,
    /// Set if the text seems to end in the middle of a game.
    pub(crate) breaks_off: Option<BreakOff>,
}

/// How a text ends in the middle of a game.
#[derive(Clone, Copy)]
pub(crate) enum BreakOff {
    /// Its last game has no termination marker. That is also how some people write every game.
    WithoutMarker { has_result_tag: bool },
    /// It ends within a tag, a comment or a variation, or after a move number.
    Surely,
}

/// A byte range of a chunk's text, and the game in that range if there is one.
type Stretch = (Range<usize>, Option<Entry>);

fn lines(chunk: &Chunk, end: usize) -> u64 {
    let line_end = if memchr::memchr(b'\n', &chunk.text).is_some() { b'\n' } else { b'\r' };
    memchr_iter(line_end, &chunk.text[..end]).count() as u64
}

impl Findings {
    pub(crate) fn new(chunk: &Chunk) -> Self {
        let text = chunk.text.as_slice();
        Self {
            lines: lines(chunk, text.len()),
            oversize: chunk.holds == Holds::Oversize,
            blank: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii().is_empty(),
            seems: other_format(text).or(hidden_games(chunk)).filter(|_| !matches!(chunk.holds, Holds::Games(_))),
            mixes_encodings: chunk.holds == Holds::Pgn && mixes_encodings(text),
            ..Self::default()
        }
    }

    pub(crate) fn may_have_games(&self, chunk: &Chunk) -> bool {
        self.seems.is_none() && matches!(chunk.holds, Holds::Pgn | Holds::Games(_))
    }

    /// Records the findings for the next game. `problem_offset` is the byte offset in the chunk of its problem, if it
    /// has one.
    pub(crate) fn add(&mut self, chunk: &Chunk, game: GameRef, problem_offset: usize) {
        self.problem_games += u64::from(game.problem.is_some());
        if let Some(problem) = game.problem().filter(|_| self.problems.len() < LISTED_PROBLEMS) {
            self.problems.push((self.games, lines(chunk, problem_offset), problem));
        }
        self.contradictions.extend(game.contradicts_its_result().then_some(self.games));
        self.games += 1;
        self.is_chess |= game.is_surely_chess();
        self.has_marker |= game.marker != TerminationMarker::Missing;
        let has_result_tag = game.outcome() != GameResult::Unfinished;
        self.breaks_off = match game.problem {
            _ if game.marker != TerminationMarker::Missing => None,
            // An unclosed comment or variation may have swallowed the result, so the text is cut off only if it does
            // not end with one.
            Some((Cause::UnclosedComment | Cause::UnclosedVariation, _))
                if !GameResult::ends(chunk.text.trim_ascii_end()) =>
            {
                Some(BreakOff::Surely)
            }
            Some((Cause::UnclosedComment | Cause::UnclosedVariation, _)) => None,
            _ => Some(BreakOff::WithoutMarker { has_result_tag }),
        };
    }

    pub(crate) fn finish(mut self, chunk: &Chunk) -> Self {
        let text = chunk.text.trim_ascii_end();
        let last_line = text.rsplit(|byte| b"\n\r".contains(byte)).next().unwrap_or_default();
        let ends_in_tag = last_line.starts_with(b"[") && !last_line.contains(&b']');
        let ends_with_number = matches!(text, [.., b'0'..=b'9', b'.'] | [.., b'0'..=b'9', b'.', b'.', b'.']);
        if let Holds::Games(_) = chunk.holds {
            self.is_chess = true;
            self.breaks_off = None;
        } else if self.may_have_games(chunk) && (ends_in_tag || self.breaks_off.is_some() && ends_with_number) {
            self.breaks_off = Some(BreakOff::Surely);
        }
        self
    }
}

pub(crate) fn read_chunk(chunk: &Chunk, fitter: &mut Fitter) -> (Findings, Vec<Stretch>) {
    let text = chunk.text.as_slice();
    let mut findings = Findings::new(chunk);
    let mut start = 0;
    let mut stretches = Vec::new();
    let has_games = findings.may_have_games(chunk);
    let mut add = |mut entry: Entry, end: usize, problem_offset: usize| {
        findings.add(chunk, entry.game.lend(), problem_offset);
        let range = std::mem::replace(&mut start, end)..end;
        if range.len() < SMALL_GAME_BYTES {
            entry.game = entry.game.clone();
        }
        stretches.push((range, Some(entry)));
    };
    if let Holds::Games(ends) = &chunk.holds {
        for (&first, &end) in [0].iter().chain(ends).zip(ends) {
            let mut reader = Reader::new(&text[first..end], fitter);
            add(reader.whole(), end, first + reader.problem_offset);
        }
    } else if has_games {
        let mut reader = Reader::new(text, fitter);
        while let Some(entry) = reader.next() {
            add(entry, reader.offset, reader.problem_offset);
        }
    }
    stretches.extend((start < text.len()).then_some((start..text.len(), None)));
    (findings.finish(chunk), stretches)
}

/// The explanation for a chunk that starts like PGN, but that an archive stored as text without games.
fn hidden_games(chunk: &Chunk) -> Option<&'static str> {
    let why = "an archive held them as text, and keeps them so; to read them anew, decompress it and compress the text";
    (chunk.holds == Holds::NoGames && super::starts_with_tags(&chunk.text)).then_some(why)
}

fn mixes_encodings(text: &[u8]) -> bool {
    /// A tag after the mark of UTF-16.
    const MARKED_TAGS: [&[u8]; 2] = [b"\xff\xfe[\0", b"\xfe\xff\0["];
    /// The end of a tag's line in UTF-8, from an even and from an odd place.
    const TAG_ENDS: [[u8; 4]; 6] = [*b"\"]\n[", *b"\"]\n\n", *b"\"]\r\n", *b"]\n\n1", *b"]\r\n\r", *b"]\r\n["];
    let has = |trace: &[u8]| memchr::memmem::find(&text[1..], trace).is_some();
    let has_misread = |&[a, b, c, d]: &[u8; 4]| {
        let orders = [u16::from_le_bytes, u16::from_be_bytes];
        orders.iter().any(|unit| has(String::from_utf16_lossy(&[unit([a, b]), unit([c, d])]).as_bytes()))
    };
    // Read as UTF-16, a line end becomes a letter of an Indic script, whose UTF-8 starts with this byte.
    let may_be_misread = || memchr::memchr(0xe0, text).is_some();
    !text.is_ascii() && (MARKED_TAGS.into_iter().any(has) || may_be_misread() && TAG_ENDS.iter().any(has_misread))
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
