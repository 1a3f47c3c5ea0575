//! Strings that are made of a few words again and again, such as engines' principal variations. A word is guessed to be
//! what followed last time, and is otherwise named by its place in a move-to-front list.

use rustc_hash::FxHashMap;

use crate::bytes::wire;
use crate::codec::columnar::entropy::series::{Coder, Decoder, Encoder};
use crate::codec::columnar::entropy::strings;

/// Ends a phrase. Words are numbered from 1, in the order of their first use.
const END: u32 = 0;
/// The most words in a move-to-front list.
const MOST_RECENT: usize = 1023;
// The symbols that say which word comes next. `FIRST_RECENT + n` is the word at place `n` of the move-to-front list.
const GUESSED: u64 = 0;
const ENDS: u64 = 1;
const NEW: u64 = 2;
/// A known word that is not in the move-to-front list. Its number follows, in `NUMBER_CONTEXT`.
const FORGOTTEN: u64 = 3;
const FIRST_RECENT: u64 = 4;
const NUMBER_CONTEXT: usize = 160;

struct Model {
    /// All words and ends of phrases so far. `guess` is the index here of the word that is expected next.
    history: Vec<u32>,
    guess: usize,
    /// For `END` and each word, the index in `history` after its last use.
    followers: Vec<usize>,
    /// Two move-to-front lists, with the latest word first. Successive words alternate between them, as the sides'
    /// moves do, and so do the first words of successive lines of play.
    recent: [Vec<u32>; 2],
    turn: usize,
    first_turn: usize,
    hits: usize,
    /// Half the bit length of the last symbol, as a context for the next.
    surprise: usize,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            history: Vec::new(),
            guess: usize::MAX,
            followers: vec![usize::MAX],
            recent: Default::default(),
            turn: 0,
            first_turn: 0,
            hits: 0,
            surprise: 0,
        }
    }
}

impl Model {
    /// Codes one word or `END`, and gives it. A decoder ignores `given`. `None` for a symbol that names no word.
    #[inline]
    fn code<C: Coder>(&mut self, coder: &mut C, given: u32) -> Option<u32> {
        let guess = self.history.get(self.guess).copied();
        let is_first = self.history.last().is_none_or(|&last| last == END);
        let recent = &mut self.recent[self.turn % 2];
        let place_of = |word: u32| recent.iter().position(|&recent| recent == word);
        let symbol = match given {
            _ if C::DECODES || guess == Some(given) => GUESSED,
            END => ENDS,
            _ if given as usize == self.followers.len() => NEW,
            _ => place_of(given).map_or(FORGOTTEN, |place| FIRST_RECENT + place as u64),
        };
        let symbol = coder.code(
            self.hits + 8 * usize::from(is_first) + 16 * usize::from(guess.is_none()) + 32 * self.surprise,
            symbol,
        );
        self.surprise = (2 * symbol.min(255) + 1).ilog2() as usize / 2;
        let word = match symbol {
            GUESSED => guess?,
            ENDS => END,
            NEW => (self.followers.len() as u32, self.followers.push(usize::MAX)).0,
            FORGOTTEN => coder.code(NUMBER_CONTEXT, given.into()).try_into().ok()?,
            _ => *recent.get(usize::try_from(symbol - FIRST_RECENT).ok()?)?,
        };
        if word != END {
            let known = if symbol >= FIRST_RECENT { Some((symbol - FIRST_RECENT) as usize) } else { place_of(word) };
            recent.extend((known.is_none() && recent.len() < MOST_RECENT).then_some(word));
            let place = known.unwrap_or(recent.len() - 1);
            recent.copy_within(..place, 1);
            recent[0] = word;
        }
        self.history.push(word);
        let follower = std::mem::replace(self.followers.get_mut(word as usize)?, self.history.len());
        self.guess = if symbol == GUESSED { self.guess + 1 } else { follower };
        self.turn ^= 1;
        if word == END {
            // An engine's line often repeats the previous line without its first move, so the guess starts at that
            // line's second word.
            let start = if follower == usize::MAX { 0 } else { follower };
            let is_line = self.history.len() - start > 2;
            self.first_turn ^= usize::from(is_line);
            self.guess = start + usize::from(is_line);
            self.turn = self.first_turn;
        }
        self.hits = self.hits % 4 * 2 + usize::from(symbol == GUESSED);
        Some(word)
    }
}

#[derive(Default)]
pub(crate) struct NewPhrases {
    model: Model,
    encoder: Encoder,
    numbers: FxHashMap<Vec<u8>, u32>,
    /// The distinct words in the order of their numbers, each with a blank after it.
    words: Vec<u8>,
}

impl NewPhrases {
    pub(crate) fn add(&mut self, phrase: &[u8]) {
        for word in phrase.split(|&byte| byte == b' ') {
            let number = self.numbers.get(word).copied().unwrap_or_else(|| {
                self.words.extend(word.iter().chain(b" "));
                self.numbers.insert(word.to_vec(), self.numbers.len() as u32 + 1);
                self.numbers.len() as u32
            });
            self.model.code(&mut self.encoder, number);
        }
        self.model.code(&mut self.encoder, END);
    }

    pub(crate) fn finish(self, effort: strings::Effort) -> Vec<u8> {
        wire::join(&[strings::pack(&self.words, effort), self.encoder.finish()])
    }
}

pub(crate) struct Phrases {
    model: Model,
    decoder: Decoder,
    /// Each word with a blank after it, and where each starts.
    words: Vec<u8>,
    starts: Vec<u32>,
}

impl Phrases {
    /// Opens a series of phrases. The bytes of its word list are subtracted from `budget`, and must not exceed it.
    pub(crate) fn new(bytes: &[u8], budget: &mut usize) -> Option<Self> {
        let [words, symbols] = *wire::split(bytes, 2)?.first_chunk()?;
        let words = strings::unpack(words, *budget)?;
        *budget -= words.len();
        let starts = [0].into_iter().chain(memchr::memchr_iter(b' ', &words).map(|blank| blank as u32 + 1)).collect();
        Some(Self { model: Model::default(), decoder: Decoder::new(symbols)?, words, starts })
    }

    /// Appends the next phrase and a blank, unless `text` then has more than `limit` bytes.
    pub(crate) fn next(&mut self, text: &mut Vec<u8>, limit: usize) -> Option<()> {
        while let word @ 1.. = self.model.code(&mut self.decoder, END)? as usize {
            text.extend_from_slice(&self.words[*self.starts.get(word - 1)? as usize..*self.starts.get(word)? as usize]);
            (text.len() <= limit).then_some(())?;
        }
        Some(())
    }
}
