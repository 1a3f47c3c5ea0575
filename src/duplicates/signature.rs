//! All of a game that decides whether it is a duplicate, as hashes.

use rustc_hash::FxHashMap;
use shakmaty::fen::Epd;
use shakmaty::{EnPassantMode, Move, Position};
use twox_hash::{XxHash3_64, XxHash3_128};

use super::name::Name;
use crate::bytes::digits;
use crate::game::{GameRef, Start};
use crate::values::{Row, is_unknown, parse_clock};
use crate::{Element, Encoding, GameResult};

/// Times of day, which agree as far as both go.
const TIMES: [&str; 4] = ["Time", "UTCTime", "StartTime", "EndTime"];
/// Tags that tell two games apart if both have them and they differ.
const IDS: [&str; 13] = [
    "UTCDate",
    "Link",
    "GameId",
    "GameNo",
    "GameNr",
    "GameNumber",
    "Game",
    "FICSGamesDBGameNo",
    "LichessId",
    "LichessURL",
    "GameURL",
    "GameStartTime",
    "GameEndTime",
];
/// Shorter games are often forfeits or chapters of a study, which only their `Event` tells apart.
const LEAST_TELLING_PLIES: usize = 6;

/// The tags that a signature is made of.
pub(crate) fn tags() -> impl Iterator<Item = &'static str> {
    ["White", "Black", "Result", "Date", "Round", "Site", "Event"].into_iter().chain(TIMES).chain(IDS)
}

/// 96 bits of a hash of the rules, the start and the mainline.
pub(crate) type Key = [u32; 3];

/// One thing that a game says, such as the month of its date: a slot in the top bits, and a hash of the value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fact(u64);

impl Fact {
    const VALUE_BITS: u32 = 58;
    /// The slots before the two of the names, White's first. Two games differ if they differ in one of these.
    pub(super) const SLOTS: usize = 10 + 2 * TIMES.len() + IDS.len();
    pub(super) const NAMES: [usize; 2] = [Self::SLOTS, Self::SLOTS + 1];
    /// A game may have any number of these: one for each comment, variation and NAG.
    pub(super) const NOTE: usize = Self::SLOTS + 2;

    pub(super) fn new(slot: usize, value: u64) -> Self {
        Self((slot as u64) << Self::VALUE_BITS | value & ((1 << Self::VALUE_BITS) - 1))
    }

    pub(super) fn slot(self) -> usize {
        (self.0 >> Self::VALUE_BITS) as usize
    }

    pub(super) fn value(self) -> u64 {
        self.0 & ((1 << Self::VALUE_BITS) - 1)
    }
}

#[derive(Clone)]
pub(crate) struct Signature {
    pub(super) key: Key,
    pub(super) names: [Option<Name>; 2],
    /// In order.
    pub(super) facts: Vec<Fact>,
}

impl Signature {
    pub(crate) fn of(game: GameRef, encoding: Encoding) -> Self {
        let mut facts: Vec<_> =
            (0..).zip(occasion(game)).filter_map(|(slot, value)| Some(Fact::new(slot, value?))).collect();
        facts.extend(notes(game).into_iter().map(|note| Fact::new(Fact::NOTE, note)));
        facts.sort_unstable();
        facts.dedup();
        let names = ["White", "Black"].map(|tag| Name::new(&game.tag(tag)?, encoding));
        // Games that are cut short may differ in what could not be read.
        let unread = game.walk().filter(|_| game.is_cut_short()).filter_map(|element| match element {
            Element::Unread(text) => Some(hash_words(0, text)),
            _ => None,
        });
        let mut key = mainline_key(game);
        for hash in unread {
            (key[0], key[1]) = (key[0] ^ hash as u32, key[1] ^ (hash >> 32) as u32);
        }
        Self { key, names, facts }
    }
}

pub(crate) fn mainline_key(game: GameRef) -> Key {
    let mut text = match game.start {
        Start::Own(start) if **start != Default::default() || start.castles().mode().is_chess960() => {
            let position = Epd::from_position(&**start, EnPassantMode::Legal);
            format!("{:?} {:?} {position}\n", start.variant(), start.castles().mode()).into_bytes()
        }
        Start::Unreadable(_) => {
            ["Variant", "FEN"].iter().flat_map(|tag| game.values(tag)).flatten().chain(b"\n").copied().collect()
        }
        _ => b"\n".to_vec(),
    };
    text.extend(game.moves().flat_map(move_bytes));
    let hash = XxHash3_128::oneshot(&text);
    [hash as u32, (hash >> 32) as u32, (hash >> 64) as u32]
}

fn move_bytes(played: Option<Move>) -> [u8; 3] {
    played.map_or([0xff; 3], |played| {
        [
            played.from().unwrap_or(played.to()) as u8,
            played.to() as u8,
            played.promotion().unwrap_or(played.role()) as u8,
        ]
    })
}

/// The same for texts that differ only in their blanks and line breaks.
fn hash_words(seed: u64, text: &[u8]) -> u64 {
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.fold(seed, XxHash3_64::oneshot_with_seed)
}

/// The value of each slot before those of the names. Where a value has parts, the slot of each covers those before it.
fn occasion(game: GameRef) -> Vec<Option<u64>> {
    let tag = |name| game.values(name).next().map(<[u8]>::trim_ascii).filter(|value| !is_unknown(value));
    let hash = |text: &[u8]| hash_words(0, &text.to_ascii_lowercase());
    let mut slots =
        vec![Some(game.outcome()).filter(|&result| result != GameResult::Unfinished).map(|result| result as u64)];

    let date = Row::new(game, None, None).date();
    let year = date.map(|date| u64::from(date.year));
    let month = date.and_then(|date| Some(year? << 8 | u64::from(date.month?)));
    let day = date.and_then(|date| Some(month? << 8 | u64::from(date.day?)));
    // Of `01/02/2024` only the year is read, but it is not `03/04/2024`.
    let unclear = tag("Date").filter(|text| day.is_none() && !text.contains(&b'?') && text.len() > "2024.03".len());
    slots.extend([year, month, day, unclear.map(hash)]);

    let (mut parts, mut so_far) = (tag("Round").unwrap_or_default().splitn(3, |&byte| byte == b'.'), Some(0));
    for _ in 0..3 {
        let part = parts.next().filter(|part| !is_unknown(part));
        let number = part.and_then(digits::read).filter(|&(_, length)| Some(length) == part.map(<[u8]>::len));
        let value = number.map(|(number, _)| number as u64).or(part.map(hash));
        so_far = so_far.zip(value).map(|(seed, value)| XxHash3_64::oneshot_with_seed(seed, &value.to_le_bytes()));
        slots.push(so_far);
    }
    for time in TIMES.map(|name| tag(name).filter(|time| !time.starts_with(b"?"))) {
        slots.extend(match time.and_then(parse_clock) {
            Some((time, 2, _)) => [Some(time.as_secs() / 60), Some(time.as_millis() as u64)],
            // Hours and minutes read as minutes and seconds.
            Some((time, 1, _)) => [Some(time.as_secs()), None],
            _ => [time.map(hash), None],
        });
    }
    slots.push(tag("Site").and_then(game_address).map(XxHash3_64::oneshot));
    slots.push(tag("Event").filter(|_| game.plies.len() < LEAST_TELLING_PLIES).map(hash));
    slots.extend(IDS.map(|name| tag(name).map(|id| XxHash3_64::oneshot(game_address(id).unwrap_or(id)))));
    debug_assert_eq!(slots.len(), Fact::SLOTS);
    slots
}

/// An address with a path, without its scheme and `www.`.
fn game_address(site: &[u8]) -> Option<&[u8]> {
    let rest = [&b"https://"[..], b"http://", b""].iter().find_map(|scheme| site.strip_prefix(*scheme))?;
    let rest = rest.strip_prefix(b"www.").unwrap_or(rest);
    let (host, path) = rest.split_at(rest.iter().position(|&byte| byte == b'/')?);
    (host.contains(&b'.') && !host.contains(&b' ') && path.len() > 1).then_some(rest)
}

/// A hash for each comment, NAG and variation, with its place. What programs write after every move, such as clocks,
/// would take too much memory that way, and has one hash for each kind.
fn notes(game: GameRef) -> Vec<u64> {
    let (mut notes, mut series, mut place, mut outer) =
        (Vec::new(), FxHashMap::<&[u8], u64>::default(), 0u64, Vec::new());
    let mix = |place: u64, bytes: &[u8]| XxHash3_64::oneshot_with_seed(place, bytes);
    let mut before = 0;
    for element in game.walk().take(if game.annotations.is_empty() { 0 } else { usize::MAX }) {
        match element {
            Element::Move(played) => {
                before = place;
                place = mix(place, &move_bytes(played));
                notes.extend((!outer.is_empty()).then_some(place));
            }
            Element::StartVariation => outer.push((before, std::mem::replace(&mut place, before))),
            Element::EndVariation => (before, place) = outer.pop().unwrap_or_default(),
            Element::Nag(_) | Element::Sign(_) => notes.extend(element.nag().map(|nag| mix(place, &[b'$', nag]))),
            Element::Unread(text) => notes.push(hash_words(place, text)),
            Element::Comment(comment) => {
                for (kind, text) in pieces(comment) {
                    match kind {
                        Some(kind) => {
                            let so_far = series.entry(kind).or_default();
                            *so_far = hash_words(place ^ *so_far, text);
                        }
                        None => notes.push(hash_words(place, text)),
                    }
                }
            }
        }
    }
    notes.extend(series.into_values());
    notes
}

/// The commands of a comment with their names, an engine's figures under an empty name, and prose without one.
fn pieces(mut comment: &[u8]) -> impl Iterator<Item = (Option<&[u8]>, &[u8])> {
    std::iter::from_fn(move || {
        comment = Some(comment.trim_ascii()).filter(|rest| !rest.is_empty())?;
        if comment.starts_with(b"[%") {
            let command = comment.split_off(..memchr::memchr(b']', comment).map_or(comment.len(), |end| end + 1))?;
            return Some((command.split(u8::is_ascii_whitespace).next(), command));
        }
        let text = comment.split_off(..memchr::memmem::find(comment, b"[%").unwrap_or(comment.len()))?;
        let first = text.split(u8::is_ascii_whitespace).next()?;
        let is_figures = first.iter().any(u8::is_ascii_digit) && first.iter().any(|byte| b"/=:".contains(byte));
        Some((is_figures.then_some(&b""[..]), text))
    })
}
