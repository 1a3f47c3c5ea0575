//! Reads and writes decimal numbers in byte strings. `std::fmt` is too slow for a number on every ply.

/// Appends `number`, padded with zeros to `width` digits. A width above 20 counts as 20.
#[inline]
pub(crate) fn write(mut number: u64, width: usize, out: &mut Vec<u8>) {
    if number < 100 && width <= 2 {
        let tens = b'0' + number as u8 / 10;
        let ones = b'0' + number as u8 % 10;
        if number >= 10 || width == 2 {
            out.extend_from_slice(&[tens, ones])
        } else {
            out.push(ones)
        }
        return;
    }
    let mut digits = [b'0'; 20];
    let mut start = 20;
    while number > 0 {
        start -= 1;
        digits[start] += (number % 10) as u8;
        number /= 10;
    }
    out.extend_from_slice(&digits[start.min(20usize.saturating_sub(width)).min(19)..]);
}

/// The value and the length of the digits that `text` starts with, if there are 1 to 15.
#[inline]
pub(crate) fn read(text: &[u8]) -> Option<(i64, usize)> {
    let mut value = 0;
    let mut length = 0;
    while let Some(digit @ b'0'..=b'9') = text.get(length) {
        if length == 15 {
            return None;
        }
        value = value * 10 + i64::from(digit - b'0');
        length += 1;
    }
    (length > 0).then_some((value, length))
}
