//! Finds the fields in a text that fits no template so far. This is the encoder's choice alone: any template gives the
//! right text.

use super::field::{Field, Kind};
use super::template::Value;
use crate::bytes::digits;
use crate::pgn::{Token, lex};

/// A template that is being built from a text, with the values that its fields have in that text.
#[derive(Default)]
pub(crate) struct Draft<'t> {
    pub(crate) template: Vec<u8>,
    pub(crate) values: Vec<Value<'t>>,
    /// Where the plain text since the last field starts in `template`. `label` is the hash that chose the series of the
    /// last number.
    literal_start: usize,
    label: u64,
}

/// The fields that might read a number at the start of `text`, the most specific first. `before` is the plain text
/// since the last field.
fn spellings(before: &[u8], text: &[u8], in_tag: bool) -> arrayvec::ArrayVec<Field, 12> {
    let mut found = arrayvec::ArrayVec::new();
    let unsigned = &text[usize::from(matches!(text[0], b'+' | b'-'))..];
    let width = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count().min(15);
    let decimals = |text: &[u8]| text.strip_prefix(b".").and_then(digits::read).map_or(0, |(_, places)| places as u8);
    let score = |kind, least_places, plus| Field { places: 2, least_places, plus, ..Field::new(kind) };
    let places = decimals(&unsigned[width..]);
    let label = before.trim_ascii_end();
    if in_tag {
        if before.ends_with(b"/") && text.len() == 8 && text.iter().any(u8::is_ascii_alphabetic) {
            found.extend([Kind::SmallId, Kind::MixedId].map(Field::new));
        }
        found.extend([Kind::DottedDate, Kind::DashedDate, Kind::BackRanks].map(Field::new));
    } else if label.ends_with(b"%eval") {
        found.extend([score(Kind::HashScore, 1, 0), score(Kind::HashScore, 2, 0)]);
    } else if label.ends_with(b"v=") {
        found.push(score(Kind::LetterScore, 2, 0));
    } else if label.ends_with(b"{") {
        found.extend([score(Kind::LetterScore, 2, 1), score(Kind::LetterScore, 2, 2)]);
    }
    if text.get(width) == Some(&b':') {
        let places = decimals(text.get(width + 6..).unwrap_or_default());
        let width = width.clamp(1, 2) as u8;
        // Clocks in tenths often leave out a last 0.
        found.extend((places <= 3).then_some(Field {
            places,
            least_places: if places == 1 { 0 } else { places },
            width,
            ..Field::new(Kind::Time)
        }));
        found.extend((places == 1).then_some(Field { places, least_places: 1, width, ..Field::new(Kind::Time) }));
    }
    // In a tag, a point mostly separates two numbers, as in round `3.1`.
    let places = if in_tag || places > 3 { 0 } else { places };
    let width = if unsigned.starts_with(b"0") { width as u8 } else { 1 };
    let number = Field { places, least_places: places, width, ..Field::new(Kind::Number) };
    let signed = Field { plus: 2, ..number };
    found.extend(if before.last().is_none_or(u8::is_ascii_digit) { [signed, number] } else { [number, signed] });
    found
}

/// The length of the phrase that `text` starts with after the byte `before`, if it starts with one.
fn phrase_length(before: u8, text: &[u8]) -> Option<usize> {
    let is_move = |word: &[u8]| matches!(lex(word), (Token::Move(_), length) if length == word.len());
    let ends: &[u8] = match before {
        b'=' => return text.iter().position(|byte| b",}".contains(byte)),
        b'(' | b' ' | b'{' => b",;)]}",
        _ => return None,
    };
    let first_word = text.split(|byte| *byte == b' ' || ends.contains(byte)).next().filter(|word| !word.is_empty())?;
    is_move(first_word).then(|| text.iter().position(|byte| ends.contains(byte)))?
}

impl<'t> Draft<'t> {
    pub(crate) fn clear(&mut self) {
        self.template.clear();
        self.values.clear();
        self.literal_start = 0;
        self.label = 0;
    }

    fn add(&mut self, field: Field, value: Value<'t>) {
        self.template.extend(field.to_bytes());
        self.values.push(value);
        self.literal_start = self.template.len();
    }

    pub(crate) fn add_string(&mut self, text: &'t [u8]) {
        self.add(Field::new(Kind::Text), Value::Text(text));
    }

    /// Appends `text` to the template, and turns its numbers into fields until the draft has `most` values. Outside a
    /// tag, the words of `key=words,` and an engine's line of moves become a phrase. `series` gives the series of a
    /// field by its kind and a hash of the text before it.
    pub(crate) fn add_fields(
        &mut self,
        mut text: &'t [u8],
        in_tag: bool,
        most: usize,
        series: &mut dyn FnMut(Kind, u64) -> u8,
    ) {
        let mut before = b' ';
        while let [first, ..] = *text {
            let is_signed = matches!(first, b'+' | b'-');
            let starts_word = !before.is_ascii_alphanumeric()
                || before == b'T' && first.is_ascii_digit()
                || before.is_ascii_digit() && is_signed && !in_tag;
            let may_start = starts_word
                && self.values.len() < most
                && (first.is_ascii_digit() || is_signed || in_tag || b"#M".contains(&first));
            let literal = &self.template[self.literal_start..];
            let read = |field: Field| {
                let mut rest = text;
                field
                    .read(&mut rest)
                    .filter(|_| !rest.first().is_some_and(u8::is_ascii_digit))
                    .map(|value| (field, value, rest))
            };
            if let Some((field, value, rest)) =
                may_start.then(|| spellings(literal, text, in_tag).into_iter().find_map(read)).flatten()
            {
                // A number's label comes from the last four letters before it. If there are none, it comes from the
                // label of the previous number.
                let letters = literal.iter().rev().filter(|byte| byte.is_ascii_alphabetic()).take(4);
                let own = letters.fold(0, |label, &byte| label << 8 | u64::from(byte));
                self.label =
                    (if own == 0 { self.label } else { own } << 16 | u64::from(field.places) << 8 | field.kind as u64)
                        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let series = series(field.kind, self.label);
                self.add(Field { series, ..field }, Value::Number(series, value));
                before = b'0';
                text = rest;
            } else if let Some(end) = phrase_length(before, text).filter(|_| !in_tag) {
                let series = series(
                    Kind::Phrase,
                    literal.iter().rev().take(4).fold(0, |label, &byte| label << 8 | u64::from(byte)),
                );
                self.add(Field { series, ..Field::new(Kind::Phrase) }, Value::Phrase(series, &text[..end]));
                before = b'0';
                text = &text[end..];
            } else {
                self.template.push(first);
                before = first;
                text = &text[1..];
            }
        }
    }
}
