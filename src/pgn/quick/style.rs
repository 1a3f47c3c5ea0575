//! How a game's text is laid out, and how its lines are broken.

use crate::bytes::text_output::Out;
use crate::lanes::mainline::Mainline;

/// While a text is being wrapped, these five codes stand for the kinds of blank at which a line may break: before
/// White's move and its number, after a number, before Black's move, before a suffix, and before the result. A blank
/// within a suffix stands for itself.
pub(crate) const BEFORE_PAIR: u8 = 1;
pub(crate) const AFTER_NUMBER: u8 = 2;
pub(crate) const BEFORE_BLACK: u8 = 3;
pub(crate) const BEFORE_SUFFIX: u8 = 4;
pub(crate) const BEFORE_RESULT: u8 = 5;

/// A regular game has no byte below this, so templates and wrapping may use those.
pub(crate) const LEAST_BYTE: u8 = b'\t';
/// Move numbers are below this.
pub(crate) const NUMBERS: usize = 1024;
/// The largest line width that a `Wrap` may have, in bytes.
pub(crate) const WIDEST: usize = 220;

/// How much of a game the columns understand.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Form {
    /// Only glyphs and comments stand between its moves.
    #[default]
    Simple,
    /// Variations or other words stand between its moves too.
    Annotated,
    /// Only its tags are served from the columns. The rest is text for the general reader.
    RawMoves,
    /// The whole game is one string.
    Raw,
}

/// How a game's start position is given. The default is the usual start.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Origin {
    pub(crate) has_fen: bool,
    pub(crate) is_chess960: bool,
}

/// A rule that predicts where the lines of a movetext break.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Wrap {
    /// The line width in bytes, or 0 if lines break only where an exception says so.
    pub(crate) width: u8,
    /// Whether a line breaks at the first allowed blank from the width on, and not at the last one within the width.
    pub(crate) overflows: bool,
    /// A bit for each kind of blank at which a line may break. That of a plain blank is the lowest.
    pub(crate) kinds: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Style {
    pub(crate) form: Form,
    pub(crate) origin: Origin,
    pub(crate) has_returns: bool,
    /// How many empty lines stand between the tags and the moves, from 0 to 3.
    pub(crate) blank_lines: u8,
    /// Whether a blank follows White's move number, and Black's.
    pub(crate) spaced_numbers: [bool; 2],
    pub(crate) castles_with_zeros: bool,
    /// Whether the first move has the number 1, whatever the start says.
    pub(crate) counts_from_one: bool,
    /// Whether a line of the moves keeps the blank at its end.
    pub(crate) keeps_blanks: bool,
    pub(crate) wrap: Wrap,
    /// Whether White's moves lack their numbers, as well as Black's. It needs format 4.
    pub(crate) lacks_numbers: bool,
    /// The number of the game's spelling in a block of the columnar codec, if it has one. A spelling overrides what the
    /// fields above say of line ends, blanks, numbers and castling.
    pub(crate) spelling: Option<u8>,
}

impl Style {
    pub(crate) fn raw() -> Self {
        Self { form: Form::Raw, ..Self::default() }
    }

    pub(crate) fn newline(self) -> &'static [u8] {
        if self.has_returns { b"\r\n" } else { b"\n" }
    }

    pub(crate) fn castling_letter(self) -> u8 {
        if self.castles_with_zeros { b'0' } else { b'O' }
    }

    /// What ends a line of the moves.
    pub(crate) fn line_end(self) -> &'static [u8] {
        let with_blank: &[u8] = if self.has_returns { b" \r\n" } else { b" \n" };
        &with_blank[usize::from(!self.keeps_blanks)..]
    }

    /// How many plies the number of a game's first move implies. `line` has been decoded to its end.
    pub(crate) fn first_ply(self, line: &Mainline) -> usize {
        let last_ply = (line.position.fullmoves as usize).wrapping_sub(1).wrapping_mul(2)
            + usize::from(line.position.view.mover.is_black());
        last_ply.wrapping_sub(line.plies) % if self.counts_from_one { 2 } else { 2 * NUMBERS }
    }
}

impl Wrap {
    /// Writes the first `length` bytes of `flat` in lines. `exceptions` are the numbers and lengths of the lines that
    /// the rule does not give.
    pub(crate) fn write_lines(
        self,
        flat: &[u8],
        length: usize,
        line_end: &[u8],
        mut exceptions: &[[u32; 2]],
        out: &mut Out,
    ) {
        let first = out.at;
        let mut start = 0;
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
pub(crate) fn kind_of(byte: u8) -> u8 {
    if byte == b' ' || byte <= BEFORE_RESULT { 1 << (byte % 8) } else { 0 }
}

impl Wrap {
    /// How long the first line of `text` is by this rule.
    #[inline]
    pub(crate) fn line_length(self, text: &[u8]) -> usize {
        let width = usize::from(self.width);
        let breaks = |&byte: &u8| kind_of(byte) & self.kinds != 0;
        if width == 0 || text.len() <= width {
            return text.len();
        }
        let within = if self.overflows { None } else { text[..=width].iter().rposition(breaks) };
        within.or_else(|| Some(width + text[width..].iter().position(breaks)?)).unwrap_or(text.len())
    }
}
