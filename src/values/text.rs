//! Normalises text for searching, so that letter case, accents and spacing don't matter.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Letters that Unicode normalisation does not split into a base letter and an accent, with their ASCII spellings.
const STROKED: [(char, &str); 9] =
    [('ø', "o"), ('ł', "l"), ('đ', "d"), ('ð', "d"), ('ı', "i"), ('ß', "ss"), ('æ', "ae"), ('œ', "oe"), ('þ', "th")];

/// `text` in lower case and without accents, by NFKD normalisation.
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

/// As [`without_accents`], and with one blank between words and none beside punctuation.
pub(crate) fn as_typed(text: &str) -> String {
    let mut typed = String::with_capacity(text.len());
    let mut after_blank = false;
    for letter in without_accents(text).chars() {
        if !letter.is_whitespace() {
            let parts_words = after_blank && letter.is_alphanumeric() && typed.ends_with(char::is_alphanumeric);
            typed.extend(parts_words.then_some(' ').into_iter().chain([letter]));
        }
        after_blank = letter.is_whitespace();
    }
    typed
}

/// Whether a tag's value is one of the ways to say that it is unknown.
pub(crate) fn is_unknown(text: &[u8]) -> bool {
    const WORDS: [&str; 8] = ["unrated", "unr", "unknown", "none", "n/a", "na", "inf", "unlimited"];
    text.iter().all(|byte| b"?-. ".contains(byte))
        || WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}
