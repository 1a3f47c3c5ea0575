//! `Formatter`, which expands a style's settings into the bytes to write, and the fixed-size text buffers that it uses.

use super::style::{OMITTED, Pieces, SPACE, Style, StyleOption};

/// A text of at most 16 bytes. It is always copied as all 16, which takes one SIMD move and no call to `memcpy`.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShortText {
    bytes: [u8; 16],
    length: u8,
}

impl ShortText {
    pub(crate) const EMPTY: Self = Self { bytes: [0; 16], length: 0 };
    pub(crate) const SPACE: Self = Self { bytes: [b' '; 16], length: 1 };

    fn extend(&mut self, text: &[u8]) {
        for (slot, &byte) in self.bytes.iter_mut().skip(self.length.into()).zip(text) {
            *slot = byte;
            self.length += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.length.into()
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len()]
    }

    #[inline(always)]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.len();
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}

/// A fixed-size buffer for joining short texts without the capacity checks of a `Vec`. It must never hold more than
/// `N - 16` bytes, and `N - 16` must be a power of two.
pub(crate) struct TextBuffer<const N: usize> {
    bytes: [u8; N],
    length: usize,
}

/// A move with its number. No style makes it 64 bytes long.
pub(crate) type MoveText = TextBuffer<{ 64 + 16 }>;

impl<const N: usize> TextBuffer<N> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { bytes: [0; _], length: 0 }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    /// Appends the first `length` of `bytes`, which are at most 16. Passing a length of 0 lets a caller skip a text
    /// without a branch.
    #[inline(always)]
    pub(crate) fn put<const M: usize>(&mut self, bytes: [u8; M], length: usize) {
        self.bytes[self.length % (N - 16)..][..M].copy_from_slice(&bytes);
        self.length += length;
    }

    #[inline(always)]
    pub(crate) fn push_if(&mut self, wanted: bool, text: &ShortText) {
        self.put(text.bytes, text.len() * usize::from(wanted));
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, text: &ShortText) {
        self.put(text.bytes, text.len());
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, number: u32) {
        if number >= 100 {
            for power in (2..=number.ilog10()).rev() {
                self.put([b'0' + (number / 10u32.pow(power) % 10) as u8], 1);
            }
        }
        self.put([b'0' + (number / 10 % 10) as u8], usize::from(number >= 10));
        self.put([b'0' + (number % 10) as u8], 1);
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    /// Appends the contents to `out`, and empties the buffer.
    #[inline(always)]
    pub(crate) fn flush(&mut self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bytes[..std::mem::take(&mut self.length)]);
    }

    #[inline(always)]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        if self.length <= 32 {
            out.extend_from_slice(&self.bytes[..32])
        } else {
            out.extend_from_slice(&self.bytes)
        }
        out.truncate(end);
    }
}

#[derive(Clone)]
pub(crate) struct Formatter {
    pub(crate) style: Style,
    texts: [ShortText; Style::OPTIONS],
    /// Whether moves have numbers at all.
    pub(crate) numbers: bool,
    /// The marks for no check, a check, a double check and mate.
    pub(crate) checks: [ShortText; 4],
    /// Whether an ordinary move is spelt with the letters of standard SAN.
    pub(crate) standard_san: bool,
    /// The letter or figurine of each piece, indexed by colour (White first) and then by role.
    pub(crate) pieces: [[ShortText; 6]; 2],
}

impl Formatter {
    pub(crate) fn new(style: Style) -> Self {
        let mut formatter = Self {
            style,
            texts: [ShortText::EMPTY; _],
            numbers: true,
            checks: Default::default(),
            standard_san: true,
            pieces: Default::default(),
        };
        formatter.prepare(|_| true);
        formatter
    }

    /// Switches to another style. Only the texts that depend on a changed option are rebuilt, since a style search
    /// tries many styles that differ in one option.
    pub(crate) fn change(&mut self, style: Style) {
        let old = self.style.settings();
        let new = style.settings();
        if old != new {
            let differs = |option: StyleOption| old[option as usize] != new[option as usize];
            let all = differs(StyleOption::Newline) || differs(StyleOption::Space);
            self.style = style;
            self.prepare(|option| all || differs(option));
        }
    }

    fn prepare(&mut self, stale: impl Fn(StyleOption) -> bool) {
        let style = self.style;
        self.numbers = style.text(StyleOption::Dot) != OMITTED;
        self.standard_san = {
            use StyleOption::*;
            [Notation, Pieces, PieceCapture, PawnCapture].into_iter().all(|option| style.is_usual(option))
        };
        let newline = style.text(StyleOption::Newline);
        let space = if style.text(StyleOption::Space) == b"\n" { newline } else { style.text(StyleOption::Space) };
        for (option, word) in StyleOption::ALL.into_iter().zip(&mut self.texts).filter(|(option, _)| stale(*option)) {
            *word = ShortText::EMPTY;
            for &byte in style.text(option) {
                match byte {
                    b'\n' if option != StyleOption::Newline => word.extend(newline),
                    SPACE => word.extend(space),
                    _ => word.extend(&[byte]),
                }
            }
        }
        let double =
            if style.is_usual(StyleOption::DoubleCheck) { StyleOption::Check } else { StyleOption::DoubleCheck };
        self.checks =
            [ShortText::EMPTY, *self.text(StyleOption::Check), *self.text(double), *self.text(StyleOption::Mate)];
        if !stale(StyleOption::Pieces) {
            return;
        }
        const WHITE: [&str; 6] = ["", "♘", "♗", "♖", "♕", "♔"];
        const BLACK: [&str; 6] = ["", "♞", "♝", "♜", "♛", "♚"];
        let letters = match style.get() {
            Pieces::Letters => [["", "N", "B", "R", "Q", "K"]; 2],
            Pieces::WhiteFigurines => [WHITE; 2],
            Pieces::BlackFigurines => [BLACK; 2],
            Pieces::OwnFigurines => [WHITE, BLACK],
            Pieces::SmallLetters => [["", "n", "B", "r", "q", "k"]; 2],
            Pieces::LettersWithPawn => [["P", "N", "B", "R", "Q", "K"]; 2],
        };
        let word = |text: &str| {
            let mut word = ShortText::default();
            word.extend(text.as_bytes());
            word
        };
        self.pieces = letters.map(|side| side.map(word));
    }

    #[inline(always)]
    pub(crate) fn text(&self, option: StyleOption) -> &ShortText {
        &self.texts[option as usize]
    }
}
