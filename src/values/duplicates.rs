//! Which games are the same game: the same rules, start, mainline and two surnames, and a date, a
//! round and a time that agree as far as both give them.

use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use shakmaty::fen::Epd;
use shakmaty::{EnPassantMode, Position};
use twox_hash::XxHash3_128;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Date, Element, is_unknown};
use crate::bytes::digits;
use crate::game::{Game, Start};

/// The tags that it takes.
pub(crate) const TAGS: [&str; 5] = ["White", "Black", "Date", "Round", "UTCTime"];

/// 80 bits of a hash. Among a billion games, two differ but share them once in two million runs.
type Key = [u8; 10];

/// Date, time and round in 80 bits. Each has parts of these widths, and ends at the first that is 0.
#[derive(Clone, Copy)]
struct Occasion([u8; 10]);

const PARTS: [[u32; 3]; 3] = [[12, 4, 5], [5, 6, 6], [20, 14, 8]];

#[derive(Clone, Copy)]
pub(crate) struct Signature(Key, Occasion);

impl Occasion {
    fn new(values: [[Option<u64>; 3]; 3]) -> Self {
        let mut bits = 0u128;
        for (value, width) in values.into_iter().flatten().zip(PARTS.into_iter().flatten()) {
            bits = bits << width | value.map_or(0, |value| u128::from(value) % ((1 << width) - 1) + 1);
        }
        Self(std::array::from_fn(|index| bits.to_le_bytes()[index]))
    }

    fn fits(self, other: Self) -> bool {
        let [own, other] = [self, other]
            .map(|Self(bytes)| bytes.into_iter().rev().fold(0u128, |bits, byte| bits << 8 | u128::from(byte)));
        let mut shift = 80;
        PARTS.into_iter().all(|widths| {
            let parts = widths.map(|width| {
                shift -= width;
                [own, other].map(|bits| bits >> shift & ((1 << width) - 1))
            });
            parts.into_iter().take_while(|both| !both.contains(&0)).all(|[own, other]| own == other)
        })
    }
}

/// A name's last word before any comma and any initials, in small letters without accents.
fn surname(name: &[u8]) -> String {
    // Bytes that are not UTF-8 keep their identity as the letters of Latin-1.
    let name: String = name
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte))))
        .collect();
    let mut plain = String::new();
    for letter in name.nfd().filter(|&letter| !is_combining_mark(letter)).flat_map(char::to_lowercase) {
        let unstroked = [('ø', "o"), ('ł', "l"), ('đ', "d"), ('ı', "i"), ('ß', "ss")]
            .into_iter()
            .find(|(stroked, _)| *stroked == letter);
        match unstroked {
            Some((_, letters)) => plain += letters,
            None => plain.push(letter),
        }
    }
    // The names of accounts and engines count whole.
    if plain.contains(|letter: char| letter.is_ascii_digit()) || !plain.trim().contains([' ', ',']) {
        return plain.trim().to_owned();
    }
    let words = || plain.split(',').next().unwrap_or_default().split([' ', '.', '-']);
    words().rfind(|word| word.chars().count() > 1).or(words().next()).unwrap_or_default().to_owned()
}

impl Signature {
    pub(crate) fn of(game: &Game) -> Self {
        let tag = |name| game.values(name).next().unwrap_or_default().trim_ascii();
        let mut text = format!("{}\n{}\n", surname(tag("White")), surname(tag("Black"))).into_bytes();
        match &game.start {
            Start::Own(start) if **start != Default::default() || start.castles().mode().is_chess960() => {
                text.extend(
                    format!(
                        "{:?} {:?} {}",
                        start.variant(),
                        start.castles().mode(),
                        Epd::from_position(&**start, EnPassantMode::Legal)
                    )
                    .bytes(),
                );
            }
            Start::Unreadable(_) => text.extend([tag("Variant"), tag("FEN")].concat()),
            _ => {}
        }
        text.push(b'\n');
        for played in game.moves() {
            text.extend(played.map_or([0xff; 3], |played| {
                [
                    played.from().unwrap_or(played.to()) as u8,
                    played.to() as u8,
                    played.promotion().unwrap_or(played.role()) as u8,
                ]
            }));
        }
        // Games that are cut short may differ in what could not be read.
        if game.problem.is_some_and(|(cause, _)| !cause.spares_mainline()) {
            text.extend(
                game.walk().flat_map(|element| if let Element::Unread(unread) = element { unread } else { &[] }),
            );
        }
        let parts = |text: &[u8], separator: u8| {
            let number = |part: &[u8]| {
                digits::read(part).filter(|&(_, length)| length == part.len()).map(|(number, _)| number as u64)
            };
            let value = |part: &[u8]| {
                (!is_unknown(part))
                    .then(|| number(part).unwrap_or_else(|| XxHash3_128::oneshot(&part.to_ascii_lowercase()) as u64))
            };
            let mut parts = text.splitn(3, |&byte| byte == separator);
            [(); 3].map(|()| parts.next().and_then(value))
        };
        let date = Date::parse(tag("Date")).map_or([None; 3], |date| {
            [
                Some(date.year.into()),
                date.month.map(|month| u64::from(month) - 1),
                date.day.map(|day| u64::from(day) - 1),
            ]
        });
        let hash = XxHash3_128::oneshot(&text).to_le_bytes();
        Self(
            std::array::from_fn(|index| hash[index]),
            Occasion::new([date, parts(tag("UTCTime"), b':'), parts(tag("Round"), b'.')]),
        )
    }
}

/// The games so far, in 20 bytes each and a table of 6 to 17.
#[derive(Default)]
pub(crate) struct Seen {
    /// In runs, so that growing copies none.
    signatures: Vec<Vec<Signature>>,
    /// The place of the first game with each key.
    firsts: HashTable<u32>,
    /// The occasions of any later ones, by that place.
    repeats: FxHashMap<u32, Vec<Occasion>>,
}

const RUN: usize = 1 << 12;

impl Seen {
    /// Adds a game. False if it is a duplicate of an earlier one.
    pub(crate) fn insert(&mut self, Signature(key, occasion): Signature) -> bool {
        let hash = |key: Key| u64::from_le_bytes(std::array::from_fn(|index| key[index]));
        let at = |signatures: &[Vec<Signature>], place: u32| signatures[place as usize / RUN][place as usize % RUN];
        if let Some(&first) = self.firsts.find(hash(key), |&place| at(&self.signatures, place).0 == key) {
            let repeats = self.repeats.get(&first).into_iter().flatten();
            let is_new = !repeats.chain([&at(&self.signatures, first).1]).any(|earlier| earlier.fits(occasion));
            if is_new {
                self.repeats.entry(first).or_default().push(occasion);
            }
            return is_new;
        }
        // Past 2^32 games, later ones are kept but not remembered.
        let Ok(place) = u32::try_from(self.firsts.len()) else { return true };
        self.signatures.resize_with(place as usize / RUN + 1, Vec::new);
        self.signatures[place as usize / RUN].push(Signature(key, occasion));
        self.firsts.insert_unique(hash(key), place, |&place| hash(at(&self.signatures, place).0));
        true
    }
}
