//! How a game's text is laid out, and how its lines are broken.

use arrayvec::ArrayVec;

use super::decode_moves::Mainline;
use super::out::Out;

/// While a text is being wrapped, these stand for the blanks at which a line may break. A blank within what follows a move stands for itself.
pub(super) const BEFORE_PAIR: u8 = 1;
pub(super) const AFTER_NUMBER: u8 = 2;
pub(super) const BEFORE_BLACK: u8 = 3;
pub(super) const BEFORE_SUFFIX: u8 = 4;
pub(super) const BEFORE_RESULT: u8 = 5;

/// A regular game has no byte below this, so templates and wrapping may use those.
pub(super) const LEAST_BYTE: u8 = b'\t';
/// Move numbers are below this.
pub(super) const NUMBERS: usize = 1024;
pub(super) const WIDEST: usize = 220;

/// How much of a game the columns understand.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Form {
    /// Only glyphs and comments stand between its moves.
    #[default]
    Simple,
    /// So do variations or other words.
    Annotated,
    /// All after its tags is one string.
    RawMoves,
    Raw,
}

/// Where a game starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(super) struct Origin {
    pub(super) has_fen: bool,
    pub(super) is_chess960: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(super) struct Wrap {
    /// 0 if lines break only where an exception says so.
    pub(super) width: u8,
    /// Whether a line ends at the first place from the width on, and not at the last one within it.
    pub(super) overflows: bool,
    /// A bit for each kind of blank at which a line may break. That of a plain blank is the lowest.
    pub(super) kinds: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(super) struct Style {
    pub(super) form: Form,
    pub(super) origin: Origin,
    pub(super) has_returns: bool,
    /// Between the tags and the moves, from 0 to 3.
    pub(super) blank_lines: u8,
    /// Whether a blank follows White's move number, and Black's.
    pub(super) spaced_numbers: [bool; 2],
    pub(super) castles_with_zeros: bool,
    /// Whether the first move has the number 1, whatever the start says.
    pub(super) counts_from_one: bool,
    /// Whether a line of the moves keeps the blank at its end.
    pub(super) keeps_blanks: bool,
    pub(super) wrap: Wrap,
    /// Whether White's moves have no numbers either. It takes format 4.
    pub(super) lacks_numbers: bool,
    /// The number of its [spelling](super::spelling), if it has one. That takes the place of all that is said above
    /// of line ends, blanks, numbers and castling.
    pub(super) spelling: Option<u8>,
}

impl Style {
    pub(super) fn raw() -> Self {
        Self { form: Form::Raw, ..Self::default() }
    }

    pub(super) fn to_bytes(self) -> ArrayVec<u8, 6> {
        let bits = |flags: &[bool]| flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag));
        let [white, black] = self.spaced_numbers;
        let first = bits(&[
            self.origin.has_fen,
            self.origin.is_chess960,
            self.has_returns,
            self.counts_from_one,
            self.lacks_numbers,
        ]);
        let second = bits(&[white, black, self.castles_with_zeros, self.keeps_blanks, self.wrap.overflows]);
        let bytes = [self.form as u8 + 4 * self.blank_lines, first, second, self.wrap.kinds, self.wrap.width];
        bytes.into_iter().chain(self.spelling).map(|byte| byte + b' ').collect()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (bytes, spelling) = bytes.split_first_chunk().filter(|(_, rest)| rest.len() <= 1)?;
        let [form, first, second, kinds, width] = bytes.map(|byte| byte.wrapping_sub(b' '));
        let bit = |byte: u8, place: u8| byte >> place & 1 == 1;
        Some(Self {
            form: [Form::Simple, Form::Annotated, Form::RawMoves, Form::Raw][usize::from(form % 4)],
            origin: Origin { has_fen: bit(first, 0), is_chess960: bit(first, 1) },
            has_returns: bit(first, 2),
            blank_lines: form / 4 % 4,
            spaced_numbers: [bit(second, 0), bit(second, 1)],
            castles_with_zeros: bit(second, 2),
            counts_from_one: bit(first, 3),
            keeps_blanks: bit(second, 3),
            wrap: Wrap { width, overflows: bit(second, 4), kinds },
            lacks_numbers: bit(first, 4),
            spelling: spelling.first().map(|byte| byte.wrapping_sub(b' ')),
        })
    }

    pub(super) fn newline(self) -> &'static [u8] {
        if self.has_returns { b"\r\n" } else { b"\n" }
    }

    pub(super) fn castling_letter(self) -> u8 {
        if self.castles_with_zeros { b'0' } else { b'O' }
    }

    /// What ends a line of the moves.
    pub(super) fn line_end(self) -> &'static [u8] {
        let with_blank: &[u8] = if self.has_returns { b" \r\n" } else { b" \n" };
        &with_blank[usize::from(!self.keeps_blanks)..]
    }

    /// How many plies the number of a game's first move implies. `line` has been decoded to its end.
    pub(super) fn first_ply(self, line: &Mainline) -> usize {
        let last_ply = (line.position.fullmoves as usize).wrapping_sub(1).wrapping_mul(2)
            + usize::from(line.position.view.mover.is_black());
        last_ply.wrapping_sub(line.plies) % if self.counts_from_one { 2 } else { 2 * NUMBERS }
    }
}

impl Wrap {
    /// Writes the first `length` bytes of `flat` in lines. `exceptions` are the numbers and lengths of the lines that
    /// the rule does not give.
    pub(super) fn write_lines(
        self,
        flat: &[u8],
        length: usize,
        line_end: &[u8],
        mut exceptions: &[[u32; 2]],
        out: &mut Out,
    ) {
        let (first, mut start) = (out.at, 0);
        let padded_end: [u8; 4] = std::array::from_fn(|place| line_end.get(place).copied().unwrap_or(0));
        for line in 0.. {
            let rest = &flat[start..length];
            let own = match exceptions.split_first() {
                Some((&[number, own], later)) if number == line => (rest.len().min(own as usize), exceptions = later).0,
                _ => self.line_length(rest),
            };
            match flat[start..].first_chunk::<96>() {
                Some(&bytes) if own <= 96 && out.at + 96 <= out.bytes.len() => out.put(bytes, own),
                _ => out.text(&rest[..own]),
            }
            if own == rest.len() {
                break;
            }
            out.put(padded_end, line_end.len().min(padded_end.len()));
            start += own + 1;
        }
        let written = out.bytes.get_mut(first..out.at).unwrap_or_default();
        written.iter_mut().for_each(|byte| *byte = if *byte < LEAST_BYTE { b' ' } else { *byte });
    }
}

/// The bit of a blank in [`Wrap::kinds`], and 0 for any other byte.
#[inline(always)]
pub(super) fn kind_of(byte: u8) -> u8 {
    if byte == b' ' || byte <= BEFORE_RESULT { 1 << (byte % 8) } else { 0 }
}

impl Wrap {
    /// How long the first line of `text` is by this rule.
    #[inline]
    pub(super) fn line_length(self, text: &[u8]) -> usize {
        let (width, breaks) = (usize::from(self.width), |&byte: &u8| kind_of(byte) & self.kinds != 0);
        if width == 0 || text.len() <= width {
            return text.len();
        }
        let within = if self.overflows { None } else { text[..=width].iter().rposition(breaks) };
        within.or_else(|| Some(width + text[width..].iter().position(breaks)?)).unwrap_or(text.len())
    }
}
