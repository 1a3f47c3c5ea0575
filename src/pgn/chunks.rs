//! Cuts a stream of PGN between games, into chunks that can be parsed in parallel.

use std::io::{self, Read};

use memchr::{memchr2_iter, memmem, memrchr2};

use super::lenient::starts_afresh;
use crate::bytes::utf16::Utf16;

/// The most text in a chunk, and so in a block. A longer game is stored as text.
pub(crate) const MAX_CHUNK_BYTES: usize = 16 << 20;
/// What must be in the buffer after a line start to judge whether a game begins there.
const LOOKAHEAD_BYTES: usize = 4096;

pub(crate) struct Chunk {
    pub(crate) text: Vec<u8>,
    pub(crate) holds: Holds,
    /// The form of UTF-16 that the input was in, if it was. `text` is then its UTF-8, and is converted back on output.
    pub(crate) utf16: Option<Utf16>,
}

impl Chunk {
    pub(crate) fn new(text: Vec<u8>, holds: Holds) -> Self {
        Self { text, holds, utf16: None }
    }

    /// Marks `chunks` as consecutive parts of one text whose original encoding was `form`.
    pub(crate) fn set_utf16<'a>(chunks: impl IntoIterator<Item = &'a mut Self>, mut form: Option<Utf16>) {
        for chunk in chunks {
            chunk.utf16 = form;
            form = form.map(Utf16::continued);
        }
    }

    /// Whether this chunk's encoding continues that of `earlier`, so that the two can share a block.
    pub(crate) fn can_follow(&self, earlier: &Self) -> bool {
        self.utf16 == earlier.utf16.map(Utf16::continued)
    }

    pub(crate) fn of_one_game(text: Vec<u8>) -> Self {
        let ends = vec![text.len()];
        Self::new(text, Holds::Games(ends))
    }

    /// Adds the text of one game to the last chunk, or to a new one if that would have more than `most` bytes.
    pub(crate) fn add_game(chunks: &mut Vec<Self>, game: &[u8], most: usize) {
        match chunks.last_mut() {
            Some(Self { text, holds: Holds::Games(ends), .. }) if text.len() + game.len() <= most => {
                text.extend_from_slice(game);
                ends.push(text.len());
            }
            _ => chunks.push(Self::of_one_game(game.to_vec())),
        }
    }
}

/// What is known of a chunk's games.
#[derive(PartialEq, Eq)]
pub(crate) enum Holds {
    /// PGN text in which the bounds of the games are still to be found.
    Pgn,
    /// Games that end at these byte offsets, whatever the text looks like. The last offset is the end of the text.
    Games(Vec<usize>),
    /// Part of a stretch of text that is too long to be read as a game.
    Oversize,
    /// Text that an archive stored without games. It is not searched for games again.
    NoGames,
}

pub(crate) struct Chunker<R> {
    pub(crate) input: R,
    chunk_bytes: usize,
    buffer: Vec<u8>,
    in_oversize: bool,
    is_large: bool,
}

impl<R> Chunker<R> {
    /// The most bytes of input that the chunker reads for one chunk.
    pub(crate) const MOST_READ_BYTES: usize = MAX_CHUNK_BYTES + LOOKAHEAD_BYTES;
}

impl<R: Read> Chunker<R> {
    pub(crate) fn new(input: R, chunk_bytes: usize) -> Self {
        Self {
            input,
            chunk_bytes: chunk_bytes.clamp(1, MAX_CHUNK_BYTES),
            buffer: Vec::new(),
            in_oversize: false,
            is_large: false,
        }
    }

    pub(crate) fn next_chunk(&mut self) -> io::Result<Option<Chunk>> {
        let mut wanted = if self.in_oversize { MAX_CHUNK_BYTES / 2 } else { self.chunk_bytes };
        loop {
            let missing = (wanted + LOOKAHEAD_BYTES).saturating_sub(self.buffer.len());
            // Room for a whole chunk is made only once the input has shown that it is large.
            if self.is_large {
                self.buffer.reserve_exact(missing);
            }
            self.input.by_ref().take(missing as u64).read_to_end(&mut self.buffer)?;
            let text = &self.buffer[..];
            let searched = wanted.min(self.buffer.len());
            self.is_large = text.len() > wanted;
            let (cut, oversize) = if text.is_empty() {
                return Ok(None);
            } else if self.in_oversize {
                let next_game = line_starts(&text[..searched]).find(|&start| starts_afresh(text, start));
                self.in_oversize = next_game.is_none();
                // The start of a game is recognised by the text before it, so the last words stay in the buffer.
                let last_words = text[..searched].trim_ascii_end().len().saturating_sub(LOOKAHEAD_BYTES);
                (next_game.unwrap_or(if self.is_large { last_words.max(searched / 2) } else { searched }), true)
            } else if text.len() <= wanted {
                (text.len(), false)
            } else if let Some(cut) = last_cut(text, searched) {
                (cut, false)
            } else if wanted < MAX_CHUNK_BYTES {
                wanted = (wanted * 2).min(MAX_CHUNK_BYTES);
                continue;
            } else if let Some(cut) =
                memmem::rfind(&text[1..searched], b"[Event \"").filter(|_| line_starts(text).next().is_none())
            {
                // Games without any line break between them.
                (cut + 1, false)
            } else {
                self.in_oversize = true;
                (searched / 2, true)
            };
            // A letter of UTF-8 stays whole, since each block is turned back into UTF-16 by itself.
            let starts_letter = |&place: &usize| text.get(place).is_none_or(|byte| byte & 0xc0 != 0x80);
            let cut = (cut..cut + 4).find(starts_letter).filter(|_| oversize).unwrap_or(cut);
            let rest = self.buffer.split_off(cut);
            let holds = if oversize { Holds::Oversize } else { Holds::Pgn };
            return Ok(Some(Chunk::new(std::mem::replace(&mut self.buffer, rest), holds)));
        }
    }
}

fn line_starts(text: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    memchr2_iter(b'\n', b'\r', text).map(|end| end + 1)
}

/// The last start of a game before `end`, if possible one that is not inside braces.
fn last_cut(text: &[u8], end: usize) -> Option<usize> {
    let last_before = |end: usize| line_starts(&text[..end]).rev().find(|&start| starts_afresh(text, start));
    let cut = last_before(end)?;
    let open_brace = memrchr2(b'{', b'}', &text[..cut]).filter(|&brace| text[brace] == b'{');
    Some(open_brace.and_then(last_before).unwrap_or(cut))
}
