//! Parses the numbers in tags and comments: decimals and ratings.

use crate::bytes::digits;

/// Parses the unsigned number that `text` starts with. Returns its value in thousandths, rounded down, its count of
/// decimal places, and the rest of the text. `points` are the bytes that are accepted as a decimal point.
pub(super) fn thousandths<'a>(text: &'a [u8], points: &[u8]) -> Option<(i64, usize, &'a [u8])> {
    let (whole, length) = digits::read(text).or((text.first() == Some(&b'.')).then_some((0, 0)))?;
    let places = match &text[length..] {
        [point, rest @ ..] if points.contains(point) => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
        _ => 0,
    };
    let digit = |place: usize| if place < places { i64::from(text[length + 1 + place] - b'0') } else { 0 };
    let end = length + places + places.min(1);
    (end > 0).then(|| (whole * 1000 + digit(0) * 100 + digit(1) * 10 + digit(2), places, &text[end..]))
}

/// The number that is all of `text`.
pub(crate) fn decimal(text: &[u8]) -> Option<f64> {
    if let Some((whole, _)) = digits::read(text).filter(|&(_, length)| length == text.len()) {
        return Some(whole as f64);
    }
    str::from_utf8(text)
        .ok()
        .filter(|text| text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte)))?
        .parse()
        .ok()
}

/// A rating, whatever marks it as provisional or names its list: `1500?`, `(1500)`, `1850P12`, `2100 FIDE`, `2,700`.
pub(crate) fn rating(text: &[u8]) -> Option<u32> {
    let text = text.trim_ascii();
    let text = &text[text.iter().take_while(|byte| b"(~*".contains(byte)).count()..];
    let (mut rating, mut length) = digits::read(text)?;
    if let (1, [b',' | b'.' | b' ', rest @ ..]) = (length, &text[length..])
        && let Some((hundreds, 3)) = digits::read(rest)
    {
        rating = rating * 1000 + hundreds;
        length = 5;
    }
    // `1500-1600` is a range, and `15??` a guess at one.
    let is_vague = matches!(text[length..], [b'-', b'0'..=b'9', ..] | [b'?', b'?', ..]);
    as_rating(rating).filter(|_| !is_vague)
}

/// A number, if it is small enough to be a rating.
pub(crate) fn as_rating(number: i64) -> Option<u32> {
    u32::try_from(number).ok().filter(|&rating| rating < 10_000)
}

/// A decimal number of any length, from a tag or a query condition. It compares exactly, where a float would round two
/// long IDs to the same value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Decimal(Vec<u8>);

impl Decimal {
    /// The number that is all of `text`.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let is_negative = text.starts_with(b"-");
        let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
        let [mut whole, mut decimals] = [parts.next(), parts.next()].map(Option::unwrap_or_default);
        (whole.len() + decimals.len() > 0 && whole.iter().chain(decimals).all(u8::is_ascii_digit)).then_some(())?;
        while let [b'0', rest @ ..] = whole {
            whole = rest;
        }
        while let [rest @ .., b'0'] = decimals {
            decimals = rest;
        }
        let mut key = [&[1][..], &(whole.len() as u32).to_be_bytes(), whole, decimals, &[0]].concat();
        if is_negative && whole.len() + decimals.len() > 0 {
            key.iter_mut().for_each(|byte| *byte = !*byte);
            key[0] = 0;
        }
        Some(Self(key))
    }

    /// A sort key: bytes that sort as the numbers do. No number's key is a prefix of another's.
    pub(crate) fn key(&self) -> &[u8] {
        &self.0
    }
}
