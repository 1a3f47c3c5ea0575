//! A number within a tag or a comment: its value, and the form that restores its exact spelling.

use std::sync::LazyLock;

use shakmaty::{Board, File, Rank, Square};

use crate::bytes::digits;

/// A mate in `n` is a score of `MATE + n`, or its negative.
pub(crate) const MATE: i64 = 1 << 40;
pub(crate) const ID_LENGTH: usize = 8;
/// Small letters and digits come first: the oldest Lichess IDs have only those 36.
pub(crate) const ID_ALPHABET: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const EMPTY_MIDDLE: &[u8] = b"/pppppppp/8/8/8/8/PPPPPPPP/";

/// White's first rank in each Chess960 start position, by its number.
static BACK_RANKS: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
    let rank = |board: Board| {
        File::ALL.map(|file| board.role_at(Square::from_coords(file, Rank::First)).map_or(0, |role| role.char() as u8))
    };
    (0..960).map(|number| rank(Board::chess960(number))).collect()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Whole,
    Tenths,
    Hundredths,
    Thousandths,
    /// In centipawns.
    Score,
    /// The time left on a clock, in milliseconds.
    Clock,
    /// Any other `h:mm:ss`, in milliseconds.
    Time,
    /// In days, with 31 to each month.
    Date,
    /// Eight letters and digits, as a number in base 62.
    Id,
    /// The pieces of a Chess960 start position, by its number.
    BackRank,
    /// A run of moves. The value is how many; the moves themselves are kept elsewhere.
    Line,
}

/// A number, and the `form` that says how it is spelt. What `form` holds depends on the kind. Numbers: the sign shown
/// (none, `+`, `-`), plus 4 times the width if padded. Scores: the sign, plus 4 times the decimals shown, plus 16 for
/// `#3` or 32 for `M3`. Times: the digits of the hour, plus 4 times the decimals, plus 16 for one digit of minutes.
/// Dates: 1 for dashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpeltNumber {
    pub(crate) value: i64,
    pub(crate) form: u8,
}

/// Reads an optional sign, and returns its form (0 for none, 1 for `+`, 2 for `-`) and its length.
fn sign(text: &[u8]) -> (u8, usize) {
    match text.first() {
        Some(b'+') => (1, 1),
        Some(b'-') => (2, 1),
        _ => (0, 0),
    }
}

/// Reads a point and at most `most` decimals, and returns their value and how many there are.
fn decimals(text: &[u8], most: usize) -> Option<(i64, usize)> {
    digits::read(text.strip_prefix(b".")?).filter(|&(_, places)| places <= most)
}

fn two_digits(text: &[u8], separator: u8, most: i64) -> Option<i64> {
    digits::read(text.strip_prefix(&[separator])?)
        .filter(|&(value, length)| length == 2 && value <= most)
        .map(|(value, _)| value)
}

const fn power(places: usize) -> i64 {
    [1, 10, 100, 1000][places % 4]
}

impl Kind {
    pub(crate) const ALL: [Self; 11] = [
        Self::Whole,
        Self::Tenths,
        Self::Hundredths,
        Self::Thousandths,
        Self::Score,
        Self::Clock,
        Self::Time,
        Self::Date,
        Self::Id,
        Self::BackRank,
        Self::Line,
    ];

    /// The field of this kind that `text` starts with, and its length. Writing the field gives
    /// those bytes again.
    #[inline]
    pub(crate) fn read(self, text: &[u8]) -> Option<(SpeltNumber, usize)> {
        let (value, form, length) = match self {
            Self::Whole | Self::Tenths | Self::Hundredths | Self::Thousandths => {
                let (form, at) = sign(text);
                let places = self as usize;
                let (whole, width) = digits::read(&text[at..])?;
                let fraction =
                    if places == 0 { 0 } else { decimals(&text[at + width..], 3).filter(|found| found.1 == places)?.0 };
                let padded = if text[at] == b'0' && width > 1 { width as u8 } else { 0 };
                let value = whole * power(places) + fraction;
                (if form == 2 { -value } else { value }, form + 4 * padded, at + width + places + places.min(1))
            }
            Self::Score => {
                let hash = usize::from(text.starts_with(b"#"));
                let (form, signed) = sign(&text[hash..]);
                let letter = usize::from(hash == 0 && text.get(signed) == Some(&b'M'));
                let at = hash + signed + letter;
                let (whole, width) =
                    digits::read(&text[at..]).filter(|&(_, width)| width == 1 || width < 9 && text[at] != b'0')?;
                let (fraction, places) =
                    decimals(&text[at + width..], 2).filter(|_| hash + letter == 0).unwrap_or((0, 0));
                let value = if hash + letter > 0 { MATE + whole } else { whole * 100 + fraction * power(2 - places) };
                (
                    if form == 2 { -value } else { value },
                    form + (4 * places + 16 * hash + 32 * letter) as u8,
                    at + width + places + places.min(1),
                )
            }
            Self::Clock | Self::Time => {
                let (first, width) =
                    digits::read(text).filter(|&(first, width)| width <= 2 || width == 3 && first >= 100)?;
                let second = two_digits(&text[width..], b':', 59)?;
                let (seconds, form, at) = match two_digits(&text[width + 3..], b':', 59) {
                    Some(third) => (first * 3600 + second * 60 + third, width.min(2), width + 6),
                    None => (first * 60 + second, 16 * usize::from(width == 1), width + 3),
                };
                let (fraction, places) = decimals(&text[at..], 3).unwrap_or((0, 0));
                (seconds * 1000 + fraction * power(3 - places), (form + 4 * places) as u8, at + places + places.min(1))
            }
            Self::Date => {
                let (year, _) = digits::read(text).filter(|&(_, width)| width == 4)?;
                let separator = *text.get(4).filter(|byte| b".-".contains(byte))?;
                let month = two_digits(&text[4..], separator, 12).filter(|&month| month > 0)?;
                let day = two_digits(&text[7..], separator, 31).filter(|&day| day > 0)?;
                ((year * 12 + month - 1) * 31 + day - 1, u8::from(separator == b'-'), 10)
            }
            Self::Id => {
                let place = |byte: u8| match byte {
                    b'a'..=b'z' => Some(byte - b'a'),
                    b'0'..=b'9' => Some(byte - b'0' + 26),
                    b'A'..=b'Z' => Some(byte - b'A' + 36),
                    _ => None,
                };
                (
                    text.get(..ID_LENGTH)?
                        .iter()
                        .try_fold(0, |value, &byte| Some(value * 62 + i64::from(place(byte)?)))?,
                    0,
                    ID_LENGTH,
                )
            }
            Self::BackRank => {
                let (black, rest) = text.split_first_chunk::<8>()?;
                rest.strip_prefix(EMPTY_MIDDLE)
                    .filter(|rest| rest.starts_with(&black.map(|role| role.to_ascii_uppercase())))?;
                (BACK_RANKS.iter().position(|rank| rank == black)? as i64, 0, 16 + EMPTY_MIDDLE.len())
            }
            Self::Line => return None,
        };
        Some((SpeltNumber { value, form }, length))
    }

    /// Appends a field's text to `out`. The text is only a few bytes long, whatever the value and the form.
    #[inline(always)]
    pub(crate) fn write(self, field: SpeltNumber, out: &mut Vec<u8>) {
        // `h:mm:ss`, which is most fields of most files.
        if let (Self::Clock, SpeltNumber { value: value @ 0..36_000_000, form: 1 }) = (self, field) {
            let seconds = value as u32 / 1000;
            let [hours, minutes, seconds] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|part| part as u8);
            out.extend_from_slice(&[
                b'0' + hours,
                b':',
                b'0' + minutes / 10,
                b'0' + minutes % 10,
                b':',
                b'0' + seconds / 10,
                b'0' + seconds % 10,
            ]);
        } else {
            self.write_any(field, out);
        }
    }

    fn write_any(self, SpeltNumber { value, form }: SpeltNumber, out: &mut Vec<u8>) {
        let size = value.unsigned_abs();
        let form = usize::from(form);
        let write_sign = |out: &mut Vec<u8>| out.extend([None, Some(b'+'), Some(b'-'), None][form % 4]);
        let write_decimals = |fraction: u64, places: usize, out: &mut Vec<u8>| {
            if places > 0 {
                out.push(b'.');
                digits::write(fraction, places, out);
            }
        };
        match self {
            Self::Whole | Self::Tenths | Self::Hundredths | Self::Thousandths => {
                let unit = power(self as usize) as u64;
                write_sign(out);
                digits::write(size / unit, form / 4, out);
                write_decimals(size % unit, self as usize, out);
            }
            Self::Score => {
                let places = (form / 4 % 4).min(2);
                out.extend((form & 16 != 0).then_some(b'#'));
                write_sign(out);
                out.extend((form & 32 != 0).then_some(b'M'));
                digits::write(size.checked_sub(MATE as u64).unwrap_or(size / 100), 1, out);
                write_decimals(size % 100 / power(2 - places) as u64, places, out);
            }
            Self::Clock | Self::Time => {
                let seconds = size / 1000;
                let places = form / 4 % 4;
                if form % 4 > 0 {
                    digits::write(seconds / 3600, form % 4, out);
                    out.push(b':');
                    digits::write(seconds / 60 % 60, 2, out);
                } else {
                    digits::write(seconds / 60, 2 - form / 16 % 2, out);
                }
                out.push(b':');
                digits::write(seconds % 60, 2, out);
                write_decimals(size % 1000 / power(3 - places) as u64, places, out);
            }
            Self::Date => {
                digits::write(size / 372, 4, out);
                for part in [size / 31 % 12, size % 31] {
                    out.push([b'.', b'-'][form % 2]);
                    digits::write(part + 1, 2, out);
                }
            }
            Self::Id => out.extend(id_places(value).map(|place| ID_ALPHABET[place as usize])),
            Self::BackRank => {
                let rank = BACK_RANKS[size as usize % BACK_RANKS.len()];
                out.extend(rank.iter().chain(EMPTY_MIDDLE).copied().chain(rank.map(|role| role.to_ascii_uppercase())));
            }
            Self::Line => {}
        }
    }
}

/// The place of each of an ID's characters in [`ID_ALPHABET`].
pub(crate) fn id_places(id: i64) -> [u32; ID_LENGTH] {
    let mut places = [0; ID_LENGTH];
    let mut rest = id as u64;
    for place in places.iter_mut().rev() {
        *place = (rest % 62) as u32;
        rest /= 62;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn values_are_what_the_text_says() {
        let cases = [
            (Kind::Whole, "-007", -7),
            (Kind::Thousandths, "0.065", 65),
            (Kind::Score, "+1.5", 150),
            (Kind::Score, "#-3", -MATE - 3),
            (Kind::Score, "+M5", MATE + 5),
            (Kind::Clock, "1:02:03.4", 3_723_400),
            (Kind::Clock, "9:58", 598_000),
            (Kind::BackRank, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", 518),
        ];
        for (kind, text, value) in cases {
            assert_eq!(
                kind.read(text.as_bytes()).map(|(field, length)| (field.value, length)),
                Some((value, text.len())),
                "{text}"
            );
        }
    }

    #[test]
    fn whatever_is_read_is_written_back_exactly() {
        let mut random = Random::new(7);
        let pieces =
            ["0", "00", "1", "12", "59", "2024", "100", ":", ":0", ":05", ".", ".01", "-", "+", "#", "M", "a", "Z"];
        for _ in 0..100_000 {
            let text: String = (0..1 + random.below(7)).map(|_| pieces[random.below(pieces.len())]).collect();
            for kind in Kind::ALL {
                if let Some((field, length)) = kind.read(text.as_bytes()) {
                    let mut written = Vec::new();
                    kind.write(field, &mut written);
                    assert_eq!(written, &text.as_bytes()[..length], "{kind:?} of {text}");
                }
            }
        }
    }
}
