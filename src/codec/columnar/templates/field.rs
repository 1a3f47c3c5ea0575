//! A field of a template: how a number is spelt, or what else stands there.

use std::sync::LazyLock;

use shakmaty::{Board, File, Rank, Square};

use crate::bytes::digits;
use crate::bytes::text_output::{Out, pair};

/// A mate in `n` is a score of `MATE + n`, or its negative.
pub(crate) const MATE: u64 = 1 << 14;
/// The size of every number is below this, so that the difference of two fits in a series.
const LARGEST: i64 = 1 << 50;
const ID_LENGTH: usize = 8;
const ID_LETTERS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The six middle ranks of a start position, as a FEN writes them.
const EMPTY_MIDDLE: &[u8] = b"/pppppppp/8/8/8/8/PPPPPPPP/";
const POWERS: [u64; 4] = [1, 10, 100, 1000];

/// Black's first rank in each Chess960 start position, by its number.
static BACK_RANKS: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
    let role =
        |board: &Board, file| board.role_at(Square::from_coords(file, Rank::First)).map_or(0, |role| role.char() as u8);
    (0..960).map(Board::chess960).map(|board| File::ALL.map(|file| role(&board, file))).collect()
});

/// What a field holds. Each discriminant is the letter that stands for the kind in a stored template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kind {
    Number = b'n',
    /// Numbers that may be mates, written as `#-3` or as `-M3`.
    HashScore = b'#',
    LetterScore = b'M',
    /// `h:mm:ss`.
    Time = b't',
    /// Dates as `2026.01.31` or `2026-01-31`. The value is in days, with 31 to each month.
    DottedDate = b'.',
    DashedDate = b'-',
    /// IDs of eight characters, in base 36 (lower case) or base 62 (mixed case).
    SmallId = b'i',
    MixedId = b'I',
    /// The board of a Chess960 start position.
    BackRanks = b'r',
    /// This kind and those below hold no number. In order, they stand for the block's next string, the next phrase of a
    /// series, the name of either player, and the final position.
    Text = b'x',
    Phrase = b'p',
    White = b'W',
    Black = b'B',
    Position = b'f',
    /// The value of another tag, whose column is the field's series. It takes format 4.
    Tag = b'c',
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) kind: Kind,
    /// The value is a fixed-point number with `places` decimals. Trailing zeros are left out, down to `least_places`.
    pub(crate) places: u8,
    pub(crate) least_places: u8,
    /// 1 writes `+` before a number above 0, and 2 before 0 too. For a position, 1 writes the en passant square after
    /// every double step, even if no capture is legal.
    pub(crate) plus: u8,
    /// The least digits before the point or the first colon. For a position, 1 adds the move counters.
    pub(crate) width: u8,
    /// In a comment, the index of the series that holds the field's values. For `Kind::Tag`, the column that it quotes.
    pub(crate) series: u8,
}

impl Field {
    /// The byte that starts a field in a stored template.
    pub(crate) const MARKER: u8 = 1;
    pub(crate) const BYTES: usize = 7;

    pub(crate) const fn new(kind: Kind) -> Self {
        Self { kind, places: 0, least_places: 0, plus: 0, width: 1, series: 0 }
    }

    pub(crate) fn to_bytes(self) -> [u8; Self::BYTES] {
        let [a, b, c, d, e] =
            [self.places, self.least_places, self.plus, self.width, self.series].map(|digit| b'0' + digit);
        [Self::MARKER, self.kind as u8, a, b, c, d, e]
    }

    pub(crate) fn from_bytes([_, letter, digits @ ..]: [u8; Self::BYTES]) -> Option<Self> {
        use Kind::*;
        let kinds = [
            Number,
            HashScore,
            LetterScore,
            Time,
            DottedDate,
            DashedDate,
            SmallId,
            MixedId,
            BackRanks,
            Text,
            Phrase,
            White,
            Black,
            Position,
            Tag,
        ];
        let kind = kinds.into_iter().find(|&kind| kind as u8 == letter)?;
        let [places, least_places, plus, width, series] = digits.map(|digit| digit.wrapping_sub(b'0'));
        (least_places <= places && places <= 3 && plus <= 2 && width <= 15).then_some(Self {
            kind,
            places,
            least_places,
            plus,
            width,
            series,
        })
    }

    pub(crate) fn is_number(self) -> bool {
        !matches!(self.kind, Kind::Text | Kind::Phrase | Kind::White | Kind::Black | Kind::Position | Kind::Tag)
    }

    pub(crate) fn is_mate(self, value: i64) -> bool {
        matches!(self.kind, Kind::HashScore | Kind::LetterScore) && value.unsigned_abs() >= MATE
    }

    /// The field's kind, but `Number` for either kind of score, so that no value is written as a mate.
    pub(crate) fn plain_kind(self) -> Kind {
        if matches!(self.kind, Kind::HashScore | Kind::LetterScore) { Kind::Number } else { self.kind }
    }

    fn sign(self, value: i64) -> Option<u8> {
        if value < 0 { Some(b'-') } else { (self.plus + u8::from(value > 0) >= 2).then_some(b'+') }
    }

    /// Splits an absolute value into its whole part and its decimals. Each arm divides by a constant, which is quicker.
    #[inline(always)]
    fn split(self, size: u64) -> (u64, u64) {
        match self.places {
            0 => (size, 0),
            1 => (size / 10, size % 10),
            2 => (size / 100, size % 100),
            _ => (size / 1000, size % 1000),
        }
    }

    #[inline(always)]
    fn write_decimals(self, fraction: u64, out: &mut Out) {
        if self.places > 0 {
            let thousandths = fraction * POWERS[usize::from(3 - self.places)];
            let needed = u8::from(thousandths > 0)
                + u8::from(!thousandths.is_multiple_of(100))
                + u8::from(!thousandths.is_multiple_of(10));
            let [a, b] = pair(thousandths);
            let shown = usize::from(needed.max(self.least_places));
            out.put([b'.', b'0' + (thousandths / 100) as u8, a, b], shown + shown.min(1));
        }
    }

    /// Writes `value` as this field spells it. The text is short whatever the value, even a forged one.
    #[inline(always)]
    pub(crate) fn write(self, value: i64, out: &mut Out) {
        let size = value.unsigned_abs();
        match self.kind {
            Kind::Time => {
                let (seconds, fraction) = self.split(size);
                let hours = seconds / 3600;
                let [a, b] = pair(seconds / 60 % 60);
                let [c, d] = pair(seconds % 60);
                if hours < 10 && self.width == 1 {
                    out.put([b'0' + hours as u8, b':', a, b, b':', c, d, 0], 7);
                } else {
                    out.number(hours, self.width.into());
                    out.put([b':', a, b, b':', c, d, 0, 0], 6);
                }
                self.write_decimals(fraction, out);
            }
            Kind::Number | Kind::HashScore | Kind::LetterScore if !self.is_mate(value) => {
                let (whole, fraction) = self.split(size);
                let sign = self.sign(value);
                out.put([sign.unwrap_or(0)], sign.is_some().into());
                out.number(whole, self.width.into());
                self.write_decimals(fraction, out);
            }
            _ => self.write_other(value, out),
        }
    }

    fn write_other(self, value: i64, out: &mut Out) {
        let size = value.unsigned_abs();
        let id = |base: u64| {
            let mut letters = [0; ID_LENGTH];
            let mut rest = size;
            letters
                .iter_mut()
                .rev()
                .for_each(|letter| (*letter, rest) = (ID_LETTERS[(rest % base) as usize], rest / base));
            letters
        };
        match self.kind {
            Kind::HashScore | Kind::LetterScore => {
                out.put([b'#'], (self.kind == Kind::HashScore).into());
                out.text(self.sign(value).as_slice());
                out.put([b'M'], (self.kind == Kind::LetterScore).into());
                out.number(size.wrapping_sub(MATE), 1);
            }
            Kind::DottedDate | Kind::DashedDate => {
                let [a, b] = pair(size / 31 % 12 + 1);
                let [c, d] = pair(size % 31 + 1);
                let mark = self.kind as u8;
                out.number(size / 372, 4);
                out.put([mark, a, b, mark, c, d], 6);
            }
            Kind::SmallId => out.put(id(36), ID_LENGTH),
            Kind::MixedId => out.put(id(62), ID_LENGTH),
            Kind::BackRanks => {
                let rank = BACK_RANKS[(size % 960) as usize];
                out.put(rank, 8);
                out.text(EMPTY_MIDDLE);
                out.put(rank.map(|role| role.to_ascii_uppercase()), 8);
            }
            _ => {}
        }
    }

    /// Reads the whole part of a number. It must have at least `width` digits, and leading zeros only to fill that
    /// width.
    #[inline(always)]
    fn read_whole(self, text: &mut &[u8]) -> Option<i64> {
        let (whole, length) = digits::read(text)?;
        let digits = text.split_off(..length)?;
        (length == usize::from(self.width) || length > usize::from(self.width) && digits[0] != b'0').then_some(whole)
    }

    /// Reads any decimals at the start of `text`, and gives the fixed-point value that they make with `whole`. `None`
    /// if this field would not write them in that way.
    #[inline(always)]
    fn read_decimals(self, whole: i64, text: &mut &[u8]) -> Option<i64> {
        let places = usize::from(self.places);
        let mut fraction = 0;
        match text {
            [b'.', rest @ ..]
                if places > 0
                    && let Some((digits, length)) = digits::read(rest) =>
            {
                let least = usize::from(self.least_places);
                (length == least || (least..=places).contains(&length) && digits % 10 != 0).then_some(())?;
                fraction = digits * POWERS[(places - length) % 4] as i64;
                *text = &rest[length..];
            }
            _ => (self.least_places == 0).then_some(())?,
        }
        whole.checked_mul(POWERS[places % 4] as i64).map(|whole| whole + fraction).filter(|&size| size < LARGEST)
    }

    /// Reads a value from the start of `text`, but only if [`Self::write`] would give back the same bytes. After
    /// `None`, `text` may have been advanced by any amount.
    #[inline(always)]
    pub(crate) fn read(self, text: &mut &[u8]) -> Option<i64> {
        let mut eat = |wanted: &[u8]| {
            text.split_first().filter(|(first, _)| wanted.contains(first)).map(|(&first, rest)| (first, *text = rest).0)
        };
        match self.kind {
            Kind::Number | Kind::HashScore | Kind::LetterScore => {
                let has_hash = self.kind == Kind::HashScore && eat(b"#").is_some();
                let sign = eat(b"+-");
                let is_mate = has_hash || self.kind == Kind::LetterScore && eat(b"M").is_some();
                let whole = self.read_whole(text)?;
                let size = if is_mate { MATE as i64 + whole } else { self.read_decimals(whole, text)? };
                let value = if sign == Some(b'-') { -size } else { size };
                (sign == self.sign(value) && is_mate == self.is_mate(value)).then_some(value)
            }
            Kind::Time => {
                let hours = self.read_whole(text).filter(|&hours| hours < 1 << 20)?;
                let [b':', a @ b'0'..=b'5', b @ b'0'..=b'9', b':', c @ b'0'..=b'5', d @ b'0'..=b'9'] =
                    *text.split_off(..6)?
                else {
                    return None;
                };
                let [a, b, c, d] = [a, b, c, d].map(|digit| i64::from(digit - b'0'));
                self.read_decimals(hours * 3600 + a * 600 + b * 60 + c * 10 + d, text)
            }
            _ => self.read_other(text),
        }
    }

    fn read_other(self, text: &mut &[u8]) -> Option<i64> {
        match self.kind {
            Kind::DottedDate | Kind::DashedDate => {
                let date = text.split_off(..10).filter(|date| [date[4], date[7]] == [self.kind as u8; 2])?;
                let part = |digits: &[u8]| {
                    digits::read(digits).filter(|&(_, length)| length == digits.len()).map(|(part, _)| part)
                };
                let year = part(&date[..4])?;
                let month = part(&date[5..7])? - 1;
                let day = part(&date[8..])? - 1;
                ((0..12).contains(&month) && (0..31).contains(&day)).then_some((year * 12 + month) * 31 + day)
            }
            Kind::SmallId | Kind::MixedId => {
                static DIGITS: LazyLock<[u8; 256]> = LazyLock::new(|| {
                    std::array::from_fn(|byte| {
                        ID_LETTERS.iter().position(|&letter| usize::from(letter) == byte).unwrap_or(99) as u8
                    })
                });
                let base = if self.kind == Kind::SmallId { 36 } else { 62 };
                let digits = &*DIGITS;
                let digit = |&byte: &u8| Some(i64::from(digits[usize::from(byte)])).filter(|&digit| digit < base);
                text.split_off(..ID_LENGTH)?.iter().try_fold(0, |id, byte| Some(id * base + digit(byte)?))
            }
            Kind::BackRanks => {
                let (black, rest) = text.split_first_chunk::<8>()?;
                *text = rest.strip_prefix(EMPTY_MIDDLE)?.strip_prefix(&black.map(|role| role.to_ascii_uppercase()))?;
                BACK_RANKS.iter().position(|rank| rank == black).map(|number| number as i64)
            }
            _ => None,
        }
    }
}
