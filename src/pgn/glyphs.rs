//! The numeric annotation glyphs that evaluation signs stand for.

use super::SIGNS;

/// The NAG for each entry of `SIGNS`. NAGs from 140 up are ChessBase's, which other programs have taken over.
const NAGS: [u8; SIGNS.len()] = [
    10, 14, 15, 14, 15, 16, 17, 18, 19, 20, 21, 16, 17, 14, 15, 18, 19, 13, 13, 44, 44, 7, 22, 40, 36, 132, 140, 146,
    146, 201, 145, 132,
];

pub(crate) fn nag_of_sign(sign: &str) -> u8 {
    SIGNS.iter().position(|known| *known == sign).map_or(0, |place| NAGS[place])
}
