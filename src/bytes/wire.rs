//! Whole numbers as LEB128 bytes, and lists of byte strings.

pub(crate) fn put(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(crate) fn take(bytes: &mut &[u8]) -> Option<u64> {
    let length = 1 + bytes.iter().take(9).position(|&byte| byte < 0x80)?;
    let number = bytes.split_off(..length)?;
    Some(number.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
}

/// Joins byte strings: their count and the length of each as LEB128, and then their bytes.
pub(crate) fn join(strings: &[Vec<u8>]) -> Vec<u8> {
    let mut out = Vec::new();
    put(strings.len() as u64, &mut out);
    strings.iter().for_each(|string| put(string.len() as u64, &mut out));
    strings.iter().for_each(|string| out.extend_from_slice(string));
    out
}

/// The strings that [`join`] joined. `None` if `bytes` are malformed, or hold more than `most` strings.
pub(crate) fn split(mut bytes: &[u8], most: usize) -> Option<Vec<&[u8]>> {
    let count = take(&mut bytes).filter(|&count| count <= most as u64)?;
    let lengths: Vec<u64> = (0..count).map(|_| take(&mut bytes)).collect::<Option<_>>()?;
    let strings = lengths.into_iter().map(|length| bytes.split_off(..usize::try_from(length).ok()?)).collect();
    if bytes.is_empty() { strings } else { None }
}

/// Writes how many numbers there are, and each as its distance from the one before.
pub(crate) fn put_rising(numbers: &[u64], out: &mut Vec<u8>) {
    put(numbers.len() as u64, out);
    numbers.iter().zip([0].iter().chain(numbers)).for_each(|(number, before)| put(number - before, out));
}

/// Takes what [`put_rising`] wrote from the start of `bytes`.
pub(crate) fn take_rising(bytes: &mut &[u8]) -> Option<Vec<u64>> {
    let mut number = 0u64;
    let count = take(bytes)?;
    let next = |_| {
        number = number.checked_add(take(bytes)?)?;
        Some(number)
    };
    (0..count).map(next).collect()
}
