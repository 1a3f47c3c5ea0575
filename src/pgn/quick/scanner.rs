//! The quick reader: regular PGN straight into flat arrays, without a board. It takes only what the general reader
//! would read in the same way, and says nothing yet of whether the moves are legal.

use std::ops::Range;

use memchr::memchr;

use super::style::{
    AFTER_NUMBER, BEFORE_BLACK, BEFORE_PAIR, BEFORE_RESULT, BEFORE_SUFFIX, Form, LEAST_BYTE, NUMBERS, Style,
};
use super::suffix::{Piece, comment_length, first_piece};
use crate::bytes::text_output::SLACK;
use crate::game::{GameResult, MAX_ITEMS, Span, Tag};
use crate::lanes::step::Step;
use crate::pgn::starts_with_tag;

pub(crate) const MOST_TAGS: usize = 64;
/// The entries in the cache of parsed words of SAN.
const KNOWN_WORDS: usize = 1 << 13;
/// The bits of a step that is parsed from a word. A cache entry of 64 bits then has room for five letters above it.
const STEP_BITS: u32 = 24;

/// The text of each move number with its dot, such as `12.`, in little-endian order. The top byte is the text's length.
pub(crate) static DOTTED: [u64; NUMBERS] = {
    let mut words = [0; NUMBERS];
    let mut number = 0;
    while number < NUMBERS {
        let mut word = b'.' as u64;
        let mut length = 1;
        let mut rest = number as u64;
        while rest > 0 {
            word = word << 8 | (b'0' as u64 + rest % 10);
            length += 1;
            rest /= 10;
        }
        words[number] = word | length << 56;
        number += 1;
    }
    words
};

/// What follows a move or the tags, in [`Scanner::flat`].
#[derive(Clone, Copy)]
pub(crate) struct Suffix {
    pub(crate) text: Span,
    /// Whether a move number comes after it. That tells something only before a move of Black's.
    pub(crate) is_numbered: bool,
}

/// Where the parts of one game's moves lie.
#[derive(Clone, Default)]
pub(crate) struct Movetext {
    /// The game's range in `Scanner::words` and `Scanner::suffixes`. Its first entry is for what stands before the
    /// first move.
    pub(crate) places: Range<usize>,
    /// The span in `Scanner::flat` of the whole movetext. `ending` is that of the result with the blanks before it.
    pub(crate) flat: Span,
    pub(crate) ending: Span,
    /// The game's range in `Scanner::breaks`.
    pub(crate) breaks: Range<usize>,
    pub(crate) result: Option<GameResult>,
    /// Whether it has only moves and White's numbers.
    pub(crate) is_bare: bool,
    /// The blanks and line ends after the result, in the text.
    pub(crate) tail: Range<usize>,
}

pub(crate) struct Scanner {
    /// The tags of all games, with spans into the chunk's text.
    pub(crate) tags: Vec<Tag>,
    pub(crate) words: Vec<Step>,
    pub(crate) suffixes: Vec<Suffix>,
    /// The movetext of each game on one line. In a game that had line breaks, the blanks before moves and move numbers
    /// are replaced by the codes of their kinds, such as `BEFORE_PAIR`.
    pub(crate) flat: Vec<u8>,
    /// Where the flat text had line breaks.
    pub(crate) breaks: Vec<u32>,
    /// A direct-mapped cache of parsed words of SAN. Each entry has a word's letters above its step.
    known: Vec<u64>,
}

#[inline(always)]
fn word_at(text: &[u8], at: usize) -> u64 {
    text.get(at..at + 8).and_then(<[u8]>::first_chunk).map_or(0, |word| u64::from_le_bytes(*word))
}

#[inline(always)]
fn first_bytes(word: u64, count: usize) -> u64 {
    word & !u64::MAX.unbounded_shl(8 * count as u32)
}

/// How many bytes of `word` come before the first that is below `bound`, which is at most 128.
#[inline(always)]
fn length_before(word: u64, bound: u8) -> usize {
    const ONES: u64 = u64::MAX / 255;
    (word.wrapping_sub(ONES * u64::from(bound)) & !word & (ONES << 7)).trailing_zeros() as usize / 8
}

impl Scanner {
    pub(crate) fn new() -> Self {
        let (tags, words, suffixes, flat, breaks) = Default::default();
        // An empty entry has five blanks as its letters, which match no word.
        let known = vec![0x20_2020_2020 << STEP_BITS; KNOWN_WORDS];
        Self { tags, words, suffixes, flat, breaks, known }
    }

    pub(crate) fn clear(&mut self) {
        self.tags.clear();
        self.words.clear();
        self.suffixes.clear();
        self.flat.clear();
        self.breaks.clear();
    }

    /// Reads a tag on each line from `at` on, and the blank lines after them. Gives where the rest starts.
    pub(crate) fn read_tags(&mut self, text: &[u8], mut at: usize, style: &mut Style) -> Option<usize> {
        let (start, first, span) =
            (at, self.tags.len(), |range: Range<usize>| Span { start: range.start as u32, end: range.end as u32 });
        while text.get(at) == Some(&b'[') {
            let name = text[at + 1..].iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
            let value = at + name + 3;
            (name < 100 && text.get(at + 1)?.is_ascii_alphabetic() && text.get(value - 2..value)? == b" \"")
                .then_some(())?;
            let mut end = value + memchr::memchr3(b'"', b'\n', b'\r', &text[value..])?;
            while text[end - 1..=end] == *b"\\\"" && text[end - 2] != b'\\' && text.get(end + 1) != Some(&b']') {
                end += 1 + memchr::memchr3(b'"', b'\n', b'\r', &text[end + 1..])?;
            }
            style.has_returns |= at == start && text.get(end + 2) == Some(&b'\r');
            let closing: &[u8] = if style.has_returns { b"\"]\r\n" } else { b"\"]\n" };
            text.get(end..end + closing.len())
                .is_some_and(|found| crate::bytes::compare::same(found, closing))
                .then_some(())?;
            self.tags.push(Tag { name: span(at + 1..value - 2), value: span(value..end) });
            at = end + closing.len();
        }
        while style.blank_lines < 3 && text[at..].starts_with(style.newline()) {
            (style.blank_lines, at) = (style.blank_lines + 1, at + style.newline().len());
        }
        (self.tags.len() - first <= MOST_TAGS && is_plain(&text[start..at])).then_some(at)
    }

    /// Copies the lines from `at` on into the flat text, up to the next game or with `is_whole` to the end. Gives the
    /// range of the white space after the movetext.
    fn flatten(&mut self, text: &[u8], at: usize, style: &mut Style, is_whole: bool) -> Option<Range<usize>> {
        let starts_game = |&bracket: &usize| text[at + bracket - 1] == b'\n' && starts_with_tag(&text[at + bracket..]);
        let first_line = at + memchr(b'\n', &text[at..]).unwrap_or(text.len() - at);
        let after = text.len() - text[first_line..].trim_ascii_start().len();
        let is_one_line =
            after == text.len() || text[after..].starts_with(b"[Event \"") && starts_with_tag(&text[after..]);
        let next = || {
            memchr::memchr_iter(b'[', &text[at..])
                .filter(|&bracket| bracket > 0)
                .find(starts_game)
                .map(|bracket| at + bracket)
        };
        let end = if is_whole {
            text.len()
        } else if is_one_line {
            after
        } else {
            next().unwrap_or(text.len())
        };
        let moves = text[at..end].trim_ascii_end();
        (is_plain(&text[at..end]) && moves.len() < MAX_ITEMS / 2).then_some(())?;
        let newline = style.newline();
        let mut start = 0;
        if at + moves.len() > first_line {
            style.keeps_blanks =
                memchr::memchr_iter(b'\n', moves).all(|end| end >= newline.len() && moves[end - newline.len()] == b' ');
            for end in memchr::memchr_iter(b'\n', moves) {
                let line = moves[start..=end].strip_suffix(newline)?;
                self.flat.extend_from_slice(&line[..line.len().checked_sub(style.keeps_blanks.into())?]);
                self.breaks.push(self.flat.len() as u32);
                self.flat.push(b' ');
                start = end + 1;
            }
        }
        self.flat.extend_from_slice(&moves[start..]);
        Some(at + moves.len()..end)
    }

    /// The move at `at` of the flat text, and its length.
    #[inline(always)]
    fn read_move(&mut self, at: usize, style: &mut Style, has_castled: &mut bool) -> Option<(Step, usize)> {
        let word = word_at(&self.flat, at);
        let key = first_bytes(word, length_before(word, b'"'));
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 51) as usize % KNOWN_WORDS;
        if self.known[slot] >> STEP_BITS == key {
            return Some((Step(self.known[slot] as u32 % (1 << STEP_BITS)), length_before(word, b'"')));
        }
        let bytes = word.to_le_bytes();
        let length = bytes.iter().take_while(|&&byte| byte > b'"' && !b"?{($".contains(&byte)).count();
        let is_castling = matches!(bytes[0], b'O' | b'0');
        if is_castling && !std::mem::replace(has_castled, true) {
            style.castles_with_zeros = bytes[0] == b'0';
        }
        let step = Step::parse(&bytes[..length], style.castling_letter()).filter(|_| length < 8)?;
        if !is_castling && first_bytes(word, length) == key && length <= 5 {
            self.known[slot] = key << STEP_BITS | u64::from(step.0);
        }
        Some((step, length))
    }

    /// Reads the moves from `at` on. `ply` is how many plies the start's move number implies. `style` comes with
    /// guesses at the blanks after move numbers, and is updated with what is found. `None` if the movetext is not
    /// regular.
    pub(crate) fn read_moves(
        &mut self,
        text: &[u8],
        at: usize,
        mut ply: usize,
        style: &mut Style,
        is_whole: bool,
    ) -> Option<Movetext> {
        let first = self.flat.len();
        let first_place = self.words.len();
        let first_break = self.breaks.len();
        let tail = self.flatten(text, at, style, is_whole)?;
        let end = self.flat.len();
        self.flat.extend_from_slice(&[0; SLACK]);
        let last_word =
            self.flat[first..end].iter().rposition(|&byte| byte == b' ').map_or(first, |blank| first + blank + 1);
        let results = [GameResult::WhiteWins, GameResult::BlackWins, GameResult::Draw, GameResult::Unfinished];
        let result = results.into_iter().find(|result| *result.name().as_bytes() == self.flat[last_word..end])?;
        let ending = first + self.flat[first..last_word].trim_ascii_end().len();
        let mut at = first;
        let mut suffix_start = first;
        let mut has_castled = false;
        let mut seen_numbers = [false; 2];
        self.words.push(Step::default());
        let mut has_suffix = false;
        // After an empty line, moves without numbers may be another game.
        let is_empty_line = |pair: &[u32]| self.flat[pair[0] as usize..pair[1] as usize].trim_ascii().is_empty();
        let may_lack_numbers = self.flat[first] != b'1' && !self.breaks[first_break..].windows(2).any(is_empty_line);
        while at < ending {
            // Only the first move may have no blank before it.
            let side = ply % 2;
            let is_first = self.words.len() == first_place + 1;
            let has_blank = self.flat[at] == b' ' && at > first;
            let mut next = at + usize::from(has_blank);
            let mut is_numbered = false;
            let opening = self.flat[next];
            if (has_blank || at == first) && opening < b'{' {
                if is_first && word_at(&self.flat, next) as u16 == u16::from_le_bytes(*b"1.") && ply > 1 {
                    style.counts_from_one = true;
                    ply = side;
                }
                let number = *DOTTED.get(ply / 2 + 1)?;
                let word = word_at(&self.flat, next);
                let length = (number >> 56) as usize;
                let dots = (side as u64 * u64::from(u16::from_le_bytes(*b".."))) << (8 * length);
                if first_bytes(word, length + 2 * side) == first_bytes(number, length) | dots {
                    next = next + length + 2 * side;
                    is_numbered = true;
                    let is_spaced = self.flat[next] == b' ';
                    (!std::mem::replace(&mut seen_numbers[side], true) || style.spaced_numbers[side] == is_spaced)
                        .then_some(())?;
                    style.spaced_numbers[side] = is_spaced;
                    next += usize::from(is_spaced);
                }
                (!is_numbered || !style.lacks_numbers).then_some(())?;
                let is_move_due = is_numbered || side == 1 || may_lack_numbers && seen_numbers == [false; 2];
                match is_move_due.then(|| self.read_move(next, style, &mut has_castled)).flatten() {
                    // As a game's first word, `0-0` may be its result.
                    Some(_) if !is_numbered && is_first && self.flat[next] == b'0' => return None,
                    Some((word, length)) => {
                        style.lacks_numbers |= side == 0 && !is_numbered;
                        self.suffixes
                            .push(Suffix { text: Span { start: suffix_start as u32, end: at as u32 }, is_numbered });
                        self.words.push(word);
                        if self.breaks.len() > first_break {
                            self.flat[next - usize::from(is_numbered && style.spaced_numbers[side])..next]
                                .fill(AFTER_NUMBER);
                            self.flat[at..at + usize::from(has_blank)].fill([BEFORE_PAIR, BEFORE_BLACK][side]);
                        }
                        at = next + length;
                        suffix_start = next + length;
                        ply += 1;
                        continue;
                    }
                    None if is_numbered => return None,
                    None => {}
                }
            }
            has_suffix = true;
            at = if opening == b'{' {
                next + comment_length(&self.flat[next..ending])?
            } else {
                let (piece, length) = first_piece(&self.flat[at..ending])?;
                style.form = style.form.max(if matches!(piece, Piece::Variation | Piece::Word) {
                    Form::Annotated
                } else {
                    Form::Simple
                });
                at + length
            };
        }
        self.suffixes
            .push(Suffix { text: Span { start: suffix_start as u32, end: ending as u32 }, is_numbered: false });
        let span = |start: usize| Span { start: start as u32, end: end as u32 };
        let places = first_place..self.words.len();
        let breaks = first_break..self.breaks.len();
        Some(Movetext {
            is_bare: !has_suffix && !seen_numbers[1],
            places,
            flat: span(first),
            ending: span(ending),
            breaks,
            result: Some(result),
            tail,
        })
        .filter(|_| at == ending)
    }

    /// Sets `out` to a game's movetext on one line, with the code of its kind for each blank that has one. It is only
    /// for a game that had line breaks.
    pub(crate) fn coded(&self, moves: &Movetext, out: &mut Vec<u8>) {
        moves.flat.of(&self.flat).clone_into(out);
        let starts = self.suffixes[moves.places.clone()]
            .iter()
            .filter(|suffix| suffix.text.len() > 0)
            .map(|suffix| (suffix.text.start, BEFORE_SUFFIX));
        for (start, code) in starts.chain([(moves.ending.start, BEFORE_RESULT)]) {
            out.get_mut((start - moves.flat.start) as usize)
                .filter(|byte| **byte == b' ')
                .into_iter()
                .for_each(|blank| *blank = code);
        }
    }
}

/// Whether `text` has none of the control characters that templates and wrapping use.
pub(crate) fn is_plain(text: &[u8]) -> bool {
    text.iter().fold(u8::MAX, |least, &byte| least.min(byte)) >= LEAST_BYTE
}
