//! A game's style as a block stores it.

use arrayvec::ArrayVec;

use crate::pgn::quick::style::{Form, Origin, Style, Wrap};

impl Style {
    pub(crate) fn to_bytes(self) -> ArrayVec<u8, 6> {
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

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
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
}
