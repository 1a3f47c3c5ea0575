//! Whether two spellings can be one player's name.

use twox_hash::XxHash3_64;

use crate::encoding::Encoding;
use crate::values::without_accents;

/// A name with more words than this is compared only as a whole.
const MOST_WORDS: usize = 12;

/// A player's name, normalised so that letter case, accents, punctuation and the order of words don't matter to `fits`.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(crate) struct Name {
    /// The words without digits, each with whether a comma after it shows it to be the surname.
    words: Vec<(Box<str>, bool)>,
    /// The words with digits, such as an engine's version, in their order.
    numbers: Box<str>,
    /// What TWIC adds to tell namesakes apart: the 1 of `Aldor,B1`, `Aldor1,Bo` or `Zhou Wenlu1`.
    namesake: Option<u16>,
    /// Whether it is written as a person's, with a blank or a comma. An account's name is never shortened.
    is_personal: bool,
}

impl Name {
    /// Parses the value of a `White` or `Black` tag. `None` if it says that the name is unknown, as `?` does.
    pub(crate) fn new(bytes: &[u8], encoding: Encoding) -> Option<Self> {
        let bytes = Some(bytes.trim_ascii()).filter(|bytes| !bytes.iter().all(|byte| b"?-., ".contains(byte)))?;
        let whole = || Self { numbers: bytes.escape_ascii().to_string().into(), ..Self::default() };
        // Letters that could not be decoded all look the same.
        let (text, false) = encoding.decode(bytes) else { return Some(whole()) };
        let (surname, given) = text.split_once(',').unwrap_or(("", &text));
        let is_capitalised = |word: &str| word.starts_with(char::is_uppercase) && !word.contains(char::is_numeric);
        let numbered_given = without_number(given).filter(|&(bare, number)| {
            !surname.is_empty() || number < 10 && bare.contains(' ') && bare.split(' ').all(is_capitalised)
        });
        let (surname, given, namesake) = match (without_number(surname), numbered_given) {
            (None, Some((given, number))) => (surname, given, Some(number)),
            (Some((surname, number @ ..10)), None) => (surname, given, Some(number)),
            _ => (surname, given, None),
        };
        // `Aldor,BJ` has two initials, but `ALDOR, BO` a given name.
        let are_initials =
            surname.contains(char::is_lowercase) && given.trim().len() <= 3 && !given.contains(char::is_lowercase);
        let given =
            if are_initials { given.chars().flat_map(|letter| [letter, ' ']).collect() } else { given.to_owned() };

        let mut words = Vec::new();
        let mut numbers = String::new();
        for (part, is_surname) in [(surname, true), (&given, false)] {
            let plain = without_accents(part).replace(['\'', '’', '`'], "");
            for word in
                plain.split(|letter: char| !letter.is_alphanumeric() && letter != '+').filter(|word| !word.is_empty())
            {
                if word.contains(char::is_numeric) {
                    numbers.extend([word, " "]);
                } else {
                    words.push((word.into(), is_surname));
                }
            }
        }
        if words.len() > MOST_WORDS || words.is_empty() && numbers.is_empty() {
            return Some(whole());
        }
        Some(Self { words, numbers: numbers.into(), namesake, is_personal: text.contains([' ', ',']) })
    }

    /// Index keys for this name: a hash of each word other than an initial. Two names that fit nearly always share a
    /// key.
    pub(super) fn keys(&self) -> impl Iterator<Item = u64> {
        let seed = XxHash3_64::oneshot(self.numbers.as_bytes());
        let words = self.words.iter().map(|(word, _)| word).filter(|word| word.len() > 1);
        let keys = words.clone().map(move |word| XxHash3_64::oneshot_with_seed(seed, word.as_bytes()));
        keys.chain((words.count() == 0).then_some(seed))
    }

    /// A quick filter before `fits`: false only if the name in `text` cannot fit this one. `text` must be in lower case
    /// and without accents.
    pub(crate) fn has_a_word_in(&self, text: &str) -> bool {
        let letters: String = text.chars().filter(|&letter| letter.is_alphanumeric() || letter == '+').collect();
        let mut words = self.words.iter().filter(|(word, _)| word.len() > 1).peekable();
        words.peek().is_none() || words.any(|(word, _)| letters.contains(&**word))
    }

    /// Whether the two names can be one player's, allowing for initials and missing given names.
    pub(crate) fn fits(&self, other: &Self) -> bool {
        self.fits_with_initials_of(1, other)
    }

    /// For a search: whether the value of a tag can be this player's name. Unlike between duplicates, a given name that is
    /// cut to two letters counts, where it follows the comma at once as TWIC writes it: `Nakamura,Hi`.
    pub(crate) fn finds(&self, value: &[u8], encoding: Encoding) -> bool {
        let is_cut = value.windows(2).any(|pair| pair[0] == b',' && pair[1] != b' ');
        Self::new(value, encoding).is_some_and(|name| name.fits_with_initials_of(1 + usize::from(is_cut), self))
    }

    /// As `fits`, where a word of this name with at most so many letters stands for any that starts with it.
    fn fits_with_initials_of(&self, letters_of_initial: usize, other: &Self) -> bool {
        if self.numbers != other.numbers || self.namesake.zip(other.namesake).is_some_and(|(own, other)| own != other) {
            return false;
        }
        // `Xiang-Zhi` is `Xiangzhi`.
        let letters = |name: &'_ Self| name.words.iter().map(|(word, _)| &**word).collect::<String>();
        if letters(self) == letters(other) {
            return true;
        }
        let [mut own, mut others] = [self, other].map(|name| name.words.iter().collect::<Vec<_>>());
        let mut shares_a_word = false;
        pair_off(&mut own, &mut others, |own, other| {
            shares_a_word |= own == other && own.len() > 1;
            own == other
        });
        if !shares_a_word || own.iter().chain(&others).any(|(_, is_surname)| *is_surname) {
            return false;
        }
        let starts =
            |initial: &str, most: usize, word: &str| initial.chars().count() <= most && word.starts_with(initial);
        pair_off(&mut own, &mut others, |own, other| starts(own, letters_of_initial, other) || starts(other, 1, own));
        // Given names may be missing on one side.
        match (own.is_empty(), others.is_empty()) {
            (true, true) => true,
            (true, false) => other.is_personal,
            (false, true) => self.is_personal,
            (false, false) => false,
        }
    }
}

/// Splits the number off a text that ends with a letter and a number, such as `Aldor1`.
fn without_number(text: &str) -> Option<(&str, u16)> {
    let bare = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((bare, text[bare.len()..].parse().ok()?)).filter(|_| bare.ends_with(char::is_alphabetic))
}

/// Takes the words that go together out of both lists.
fn pair_off(
    own: &mut Vec<&(Box<str>, bool)>,
    others: &mut Vec<&(Box<str>, bool)>,
    mut go_together: impl FnMut(&str, &str) -> bool,
) {
    own.retain(|(word, _)| {
        others.iter().position(|(other, _)| go_together(word, other)).map(|place| others.remove(place)).is_none()
    });
}
