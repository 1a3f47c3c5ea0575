//! A file of PGN that is being written, and which of its games are finished.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::names::leads_to;
use crate::game::{Cause, Game, GameResult, TerminationMarker};
use crate::pgn::{MAX_CHUNK_BYTES, blank_line_after, read_games};

/// A fingerprint covers this many bytes at the start of the file, and as many before the offset that it is taken at.
const TELLING_BYTES: u64 = 4096;

#[derive(Debug)]
pub(super) struct GrowingFile {
    pub(super) path: PathBuf,
    file: File,
}

/// Games, each with where its text ends.
pub(super) type Finished = Vec<(usize, Game)>;

impl GrowingFile {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), file: File::open(path)? })
    }

    pub(super) fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut file = &self.file;
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(range.start))?;
        file.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes).map(|_| bytes)
    }

    pub(super) fn fingerprint(&self, end: u64) -> io::Result<u64> {
        let ends = [self.read(0..end.min(TELLING_BYTES))?, self.read(end.saturating_sub(TELLING_BYTES)..end)?];
        Ok(crc32fast::hash(&ends.concat()).into())
    }

    /// Says whether the file has shrunk or been replaced, in words for a message. `None` if it has at most grown.
    /// `known` is an offset and the fingerprint that the file had up to there.
    pub(super) fn change(&self, known: Option<(u64, u64)>) -> io::Result<Option<&'static str>> {
        Ok(match known {
            Some((end, _)) if self.file.metadata()?.len() < end => Some("shrunk"),
            Some((end, fingerprint)) if self.fingerprint(end)? != fingerprint => Some("been replaced"),
            _ => (!leads_to(&self.path, &self.file)?).then_some("been replaced"),
        })
    }

    /// Reads up to `MAX_CHUNK_BYTES` of text from `start` on, and gives it with the finished games at its beginning.
    pub(super) fn finished_games(&self, start: u64) -> Result<(Vec<u8>, Finished)> {
        let text = self.read(start..start + MAX_CHUNK_BYTES as u64)?;
        let refusal = |why: String| Err(Error::Refused(why).in_file(&self.path));
        if start == 0 && crate::input::is_wrapped(&text) {
            return refusal("only plain PGN can be followed, and this is compressed or UTF-16".to_owned());
        }
        match finished(&text) {
            games if games.is_empty() && text.len() == MAX_CHUNK_BYTES => {
                refusal(format!("no game ends within the limit of {} MiB", MAX_CHUNK_BYTES >> 20))
            }
            games => Ok((text, games)),
        }
    }
}

/// The games of `text` that no further text can change: those that have their result, or that another follows.
fn finished(text: &[u8]) -> Finished {
    let has_whole_result = ["1-0", "0-1", "1/2-1/2", " *"].iter().any(|result| text.ends_with(result.as_bytes()));
    let lines =
        if has_whole_result { text } else { &text[..memchr::memrchr2(b'\n', b'\r', text).map_or(0, |last| last + 1)] };
    let mut games: Finished = read_games(lines).collect();
    let has_marker = |game: &Game| game.marker != TerminationMarker::Missing;
    let is_parted = |end: usize| blank_line_after(&lines[..end]).is_empty();
    let is_certain = |(end, game): &(usize, Game)| {
        // At the end of a line, `0-0` may be castling and `+-` an evaluation.
        let is_plain_result = game.marker != TerminationMarker::Given(GameResult::BothLose)
            && GameResult::ends(lines[..*end].trim_ascii_end());
        let is_open = matches!(game.problem, Some((Cause::UnclosedVariation | Cause::UnclosedComment, _)));
        has_marker(game) && (is_plain_result && !is_open || is_parted(*end))
    };
    // What looks like the next game within an open comment may be a quotation, until a whole game has followed.
    let open_brace = memchr::memrchr2(b'{', b'}', lines).filter(|&brace| lines[brace] == b'{');
    let in_doubt = open_brace.map(|brace| games.partition_point(|(end, _)| *end <= brace)).filter(|&place| {
        games.get(place).is_some_and(|(_, game)| !has_marker(game))
            && !games[place + 1..].iter().any(|(end, game)| has_marker(game) && is_parted(*end))
    });
    let unfinished = usize::from(games.last().is_some_and(|last| !is_certain(last)));
    games.truncate(in_doubt.unwrap_or(games.len() - unfinished));
    games
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_have_the_same_bounds_wherever_the_writer_pauses() {
        let text = b"[Event \"A\"]\n[Result \"0-0\"]\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0\n5. d3 0-0\n\n\
            [Event \"B\"]\n\n1. d4 {as in\n\n[Event \"Old\"]\n[White \"X\"]\n\n1. d4 d5} Nf6 (1... d5 1-0\n) *\n\n\
            [Event \"C\"]\n\n1. c4 {never closed\n\n[Event \"D\"]\n\n1. f4 1-0\n\n";
        let plies = |games: Finished| games.iter().map(|(_, game)| game.plies.len()).collect::<Vec<_>>();
        assert_eq!(plies(finished(text)), [9, 2, 1, 1]);
        for pause in 0..text.len() {
            let first = finished(&text[..pause]);
            let rest = finished(&text[first.last().map_or(0, |(end, _)| *end)..]);
            assert_eq!([plies(first), plies(rest)].concat(), [9, 2, 1, 1], "pause at {pause}");
        }
    }
}
