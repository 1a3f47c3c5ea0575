//! Text as people type it when they look for it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The letters whose stroke Unicode does not take for an accent.
const STROKED: [(char, &str); 9] =
    [('ø', "o"), ('ł', "l"), ('đ', "d"), ('ð', "d"), ('ı', "i"), ('ß', "ss"), ('æ', "ae"), ('œ', "oe"), ('þ', "th")];

/// In small letters, and without accents.
pub(crate) fn without_accents(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::new();
    for letter in text.nfkd().filter(|&letter| !is_combining_mark(letter)).flat_map(char::to_lowercase) {
        match STROKED.iter().find(|(stroked, _)| *stroked == letter) {
            Some((_, letters)) => plain += letters,
            None => plain.push(letter),
        }
    }
    plain
}
