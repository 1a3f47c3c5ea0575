//! How a game in an unusual layout writes its tags, move numbers and moves. It takes format 4.
//!
//! Such a game's text is a row of *items*: its line end, each tag, the gap before the moves, and for each ply what
//! leads up to the move and the move itself. Each item has a *key*, which says what kind it is, such as "a capture by a
//! white knight". The game's *spelling* gives a *pattern* for each key, and an exception may give another to one item.

use shakmaty::Color;

use crate::bytes::wire;
use crate::codec::columnar::entropy::series::{Coder, Decoder};
use crate::codec::columnar::entropy::strings;
use crate::lanes::step::{CASTLES, EN_PASSANT, FROM, MARKS, PROMOTION, ROLE, Step};

/// The first of three bytes that are placeholders in a pattern. In a tag they stand for its name and its value. Before
/// a move, the first stands for the move number. In a move they stand for the origin's file, the origin's rank and the
/// target square.
pub(crate) const FIRST_BLANK: u8 = 6;
pub(crate) const MOST_SPELLINGS: usize = 200;

pub(crate) type ItemKey = u16;
pub(crate) const LINE_END: ItemKey = 0;
pub(crate) const BEFORE_MOVES: ItemKey = 1;
const FIRST_TAG: ItemKey = 2;
const FIRST_LEAD: ItemKey = 32;
const FIRST_MOVE: ItemKey = 64;
pub(crate) const KEYS: usize = FIRST_MOVE as usize + 13 * 64;

/// The key of a game's tag with this index. The first two tags have keys of their own, since the text before them often
/// differs.
pub(crate) fn tag_key(place: usize) -> ItemKey {
    FIRST_TAG + place.min(2) as ItemKey
}

/// The key of a move's lead, which is the blanks and the move number before it. `suffix` is the text before the lead.
/// `is_numbered` counts only for Black.
pub(crate) fn lead_key(mover: Color, is_numbered: bool, suffix: &[u8], is_first: bool) -> ItemKey {
    let after = match suffix.last() {
        None => 0,
        Some(b'}') => 1,
        Some(b')') => 2,
        Some(_) => 3,
    };
    FIRST_LEAD + mover.fold_wb(0, 1 + 2 * ItemKey::from(is_numbered)) + 4 * after + 16 * ItemKey::from(is_first)
}

pub(crate) fn move_key(mover: Color, step: Step) -> ItemKey {
    let kind = match step.part(PROMOTION, 3) {
        _ if step.has(CASTLES) => 6 + u32::from(step.part(0, 3) < step.part(FROM, 3)),
        _ if step.has(EN_PASSANT) => 12,
        role @ 2..=5 => 6 + role,
        _ => step.part(ROLE, 3).clamp(1, 6) - 1,
    };
    FIRST_MOVE + (64 * kind + 2 * step.part(MARKS, 5)) as ItemKey + mover.fold_wb(0, 1)
}

/// The text for the placeholders of a move's pattern: the origin's file and rank, and the target's file and rank.
pub(crate) fn squares_of(step: Step) -> [u8; 4] {
    let [from, to] = [step.part(FROM, 6) as u8, step.part(0, 6) as u8];
    [b'a' + from % 8, b'1' + from / 8, b'a' + to % 8, b'1' + to / 8]
}

/// The decoded spellings of a block.
#[derive(Default)]
pub(crate) struct Spellings {
    /// The patterns by number. Pattern 0 is empty, which for a move means SAN.
    patterns: Vec<Vec<u8>>,
    /// For each spelling and key, the number of a pattern.
    numbers: Vec<u32>,
}

impl Spellings {
    pub(crate) fn decode(bytes: &[u8], text_bytes: usize) -> Option<Self> {
        let [patterns, numbers] = *wire::split(bytes, 2)?.first_chunk()?;
        let patterns = strings::unpack(patterns, 2 * text_bytes + 64)?;
        let patterns = patterns.split(|&byte| byte == 0).take(text_bytes + 2).map(<[u8]>::to_vec).collect();
        let mut decoder = Decoder::new(numbers)?;
        let count = usize::try_from(decoder.code(0, 0)).ok().filter(|&count| count <= MOST_SPELLINGS)?;
        let mut numbers = vec![0; count * KEYS];
        code_numbers(&mut decoder, &mut numbers);
        Some(Self { patterns, numbers })
    }

    /// The number of the pattern that a spelling has for a key.
    pub(crate) fn number(&self, spelling: u8, key: ItemKey) -> Option<u32> {
        self.numbers.get(usize::from(spelling) * KEYS + usize::from(key)).copied()
    }

    pub(crate) fn pattern(&self, number: u32) -> Option<&[u8]> {
        self.patterns.get(number as usize).map(Vec::as_slice)
    }
}

/// Codes the pattern numbers of all keys, with the symbol 0 for a repeat of the previous number. Most keys have the
/// pattern 0, and Black's move mostly has the pattern of White's, whose key is the one before.
pub(crate) fn code_numbers(coder: &mut impl Coder, numbers: &mut [u32]) {
    let mut last = 0;
    for number in numbers {
        let symbol = if *number == last { 0 } else { u64::from(*number) + 1 };
        last = coder.code(1 + usize::from(last > 0), symbol).checked_sub(1).map_or(last, |own| own as u32);
        *number = last;
    }
}
