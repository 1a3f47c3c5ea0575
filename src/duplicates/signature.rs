//! All of a game that decides whether it is a duplicate, as hashes.

use shakmaty::fen::Epd;
use shakmaty::{EnPassantMode, Position};
use twox_hash::{XxHash3_64, XxHash3_128};

use super::address;
use super::name::Name;
use super::notes::{self, hash_words, move_bytes};
use crate::bytes::digits;
use crate::encoding::Encoding;
use crate::game::{GameRef, GameResult, Start};
use crate::values::{Element, Row, is_unknown, parse_clock};

/// Tags that hold a time of day. Two times are compared only to the precision that both have.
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
/// Games with fewer plies than this are often forfeits or chapters of a study, which only their `Event` tells apart.
const LEAST_TELLING_PLIES: usize = 6;

/// Games with fewer plies than this may be a line that many players repeat, such as a quick draw. Without a date, only
/// `Event` tells such games apart.
const LEAST_RARE_PLIES: usize = 40;
/// The tags that may hold a game's address.
const ADDRESSES: [&str; 4] = ["Site", "Link", "GameURL", "LichessURL"];

/// 96 bits of a hash of the rules, the start and the mainline.
pub(crate) type Key = [u32; 3];

/// One thing that a game says, such as the month of its date. The top bits are its slot, a number for the kind of fact,
/// and the rest are its value or a hash of that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fact(u64);

impl Fact {
    const VALUE_BITS: u32 = 58;
    /// The number of slots that must agree: two games differ if both have a value in a slot below this, and the values
    /// differ.
    pub(super) const SLOTS: usize = 12 + 2 * TIMES.len() + IDS.len();
    /// The slots of White's and Black's FIDE IDs, which are the last two below `SLOTS`.
    pub(super) const FIDE_IDS: [usize; 2] = [Self::SLOTS - 2, Self::SLOTS - 1];
    /// The slot for URLs that identify this one game.
    pub(super) const ADDRESS: usize = Self::SLOTS;
    /// The slot for the `Event` of a game with fewer than `LEAST_RARE_PLIES` plies.
    pub(super) const EVENT: usize = Self::SLOTS + 1;
    /// Has a fact if the game has one in `EVENT` and its whole date is known. Two such games may differ in their event.
    pub(super) const DAY_OF_EVENT: usize = Self::SLOTS + 2;
    pub(super) const NAMES: [usize; 2] = [Self::SLOTS + 3, Self::SLOTS + 4];
    /// The slot for notes. A game may have any number: one for each thing that must not be lost, such as a comment.
    pub(super) const NOTE: usize = Self::SLOTS + 5;

    pub(super) const fn new(slot: usize, value: u64) -> Self {
        Self((slot as u64) << Self::VALUE_BITS | value & ((1 << Self::VALUE_BITS) - 1))
    }

    pub(super) fn slot(self) -> usize {
        (self.0 >> Self::VALUE_BITS) as usize
    }

    pub(super) fn value(self) -> u64 {
        self.0 & ((1 << Self::VALUE_BITS) - 1)
    }
}

/// The notes which say that White, Black and the result are known.
pub(super) const KNOWN: [Fact; 3] = [Fact::new(Fact::NOTE, 0), Fact::new(Fact::NOTE, 1), Fact::new(Fact::NOTE, 2)];

#[derive(Clone)]
pub(crate) struct Signature {
    pub(super) key: Key,
    pub(super) names: [Option<Name>; 2],
    /// The game's facts other than its names, sorted.
    pub(super) facts: Vec<Fact>,
    /// How many of its tags do not say that they are unknown.
    pub(super) known_tags: u16,
}

impl Signature {
    /// The signature of a game. If its original `text` is given, stray text around the game counts among its notes.
    pub(crate) fn of(game: GameRef, text: Option<&[u8]>, encoding: Encoding) -> Self {
        let names = ["White", "Black"].map(|tag| Name::new(&game.tag(tag)?, encoding));
        let mut facts: Vec<_> =
            (0..).zip(occasion(game)).filter_map(|(slot, value)| Some(Fact::new(slot, value?))).collect();
        let addresses = ADDRESSES.iter().filter_map(|tag| address::of_one_game(tag, known_tag(game, tag)?));
        facts.extend(addresses.map(|address| Fact::new(Fact::ADDRESS, XxHash3_64::oneshot(address))));
        if let Some(event) = known_tag(game, "Event").filter(|_| game.plies.len() < LEAST_RARE_PLIES) {
            facts.push(Fact::new(Fact::EVENT, hash_words(0, &event.to_ascii_lowercase())));
            // The dates themselves are compared in their own slots.
            let has_day = Row::new(game, None, None).date().is_some_and(|date| date.day.is_some());
            facts.extend(has_day.then_some(Fact::new(Fact::DAY_OF_EVENT, 0)));
        }
        let known = [names[0].is_some(), names[1].is_some(), game.outcome() != GameResult::Unfinished];
        facts.extend(KNOWN.into_iter().zip(known).filter_map(|(note, is_known)| is_known.then_some(note)));
        facts.extend(notes::hashes(game, text).into_iter().map(|note| Fact::new(Fact::NOTE, note)));
        facts.sort_unstable();
        facts.dedup();
        let known_tags = game.tags().filter(|(_, value)| !is_unknown(value) && **value != *b"*").count();
        // Games that are cut short may differ in what could not be read.
        let unread = game.walk().filter(|_| game.is_cut_short()).filter_map(|element| match element {
            Element::Unread(text) => Some(hash_words(0, text)),
            _ => None,
        });
        let mut key = mainline_key(game);
        for hash in unread {
            (key[0], key[1]) = (key[0] ^ hash as u32, key[1] ^ (hash >> 32) as u32);
        }
        Self { key, names, facts, known_tags: known_tags.try_into().unwrap_or(u16::MAX) }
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

fn known_tag<'a>(game: GameRef<'a>, name: &'a str) -> Option<&'a [u8]> {
    game.values(name).next().map(<[u8]>::trim_ascii).filter(|value| !is_unknown(value))
}

/// The game's value for each slot below `Fact::SLOTS`. A date, a round or a time has a slot for each part, whose value
/// includes the parts before it: the slot of the month holds year and month.
fn occasion(game: GameRef) -> Vec<Option<u64>> {
    let tag = |name| known_tag(game, name);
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

    let mut parts = tag("Round").unwrap_or_default().splitn(3, |&byte| byte == b'.');
    let mut so_far = Some(0);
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
    slots.push(tag("Site").and_then(address::with_path).map(XxHash3_64::oneshot));
    slots.push(tag("Event").filter(|_| game.plies.len() < LEAST_TELLING_PLIES).map(hash));
    slots.extend(IDS.map(|name| tag(name).map(|id| XxHash3_64::oneshot(address::with_path(id).unwrap_or(id)))));
    let fide_id = |name| digits::read(tag(name)?).map(|(id, _)| id as u64).filter(|&id| id > 0);
    slots.extend(["WhiteFideId", "BlackFideId"].map(fide_id));
    debug_assert_eq!(slots.len(), Fact::SLOTS);
    slots
}
