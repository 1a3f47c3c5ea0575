//! Logarithms in integers.

/// The base-2 logarithms, in 256ths, of 256 evenly spaced numbers from 1 up to 2. Squaring a number doubles its
/// logarithm, and so gives the logarithm's next bit.
static FRACTIONS: [u8; 256] = {
    let mut fractions = [0; 256];
    let mut index = 0;
    while index < 256 {
        let mut number = (256 + index as u64) << 22;
        let mut bit = 128;
        while bit > 0 {
            number = (number * number) >> 30;
            if number >= 2 << 30 {
                fractions[index] += bit;
                number /= 2;
            }
            bit /= 2;
        }
        index += 1;
    }
    fractions
};

/// The base-2 logarithm of `number` in 256ths, rounded down. 0 counts as 1.
#[inline(always)]
pub(crate) fn log2(number: u32) -> u32 {
    let whole = (number | 1).ilog2();
    whole << 8 | u32::from(FRACTIONS[((u64::from(number) << 8) >> whole) as usize % 256])
}

#[cfg(test)]
mod tests {
    #[test]
    fn is_within_three_256ths() {
        for number in (1..5000).chain([1 << 24, u32::MAX]) {
            let error = f64::from(number).log2() * 256.0 - f64::from(super::log2(number));
            assert!((0.0..3.0).contains(&error), "{number}");
        }
    }
}
