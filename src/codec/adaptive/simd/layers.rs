//! The layers of the lookahead network, as the portable kernel defines them. All sums wrap.

/// The width of a layer.
pub(crate) const UNITS: usize = 64;
pub(crate) type Lanes = [i16; UNITS];
/// Signed bytes: one cache line.
pub(crate) type ByteRow = [u8; UNITS];
/// Signed 16-bit numbers, little-endian.
pub(crate) type WordRow = [[u8; 2]; UNITS];
/// Row numbers are taken modulo this, which lets the compiler drop the bounds checks.
pub(crate) const TABLE_ROWS: usize = 1 << 15;
pub(crate) type Table = [ByteRow; TABLE_ROWS];
/// The top of a unit's range.
pub(super) const TOP: i16 = 255;

pub(crate) trait Layers: Copy {
    fn add_rows(self, start: &Lanes, table: &Table, rows: &[u16]) -> Lanes;

    /// A dense layer. Clamps each of `sums` to `0..=TOP`, multiplies its row by it, and adds up the rows. Each product
    /// is divided by 256 and rounded.
    fn multiply(self, sums: &Lanes, rows: &[WordRow; UNITS]) -> Lanes;

    /// Clamps each of `sums` to `0..=TOP`, squares it, drops 4 bits, and takes the dot product with `factors`.
    fn squared_dot(self, sums: &Lanes, factors: &Lanes) -> i32;
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Layers for Portable {
    #[inline]
    fn add_rows(self, start: &Lanes, table: &Table, rows: &[u16]) -> Lanes {
        let mut sums = *start;
        for &row in rows {
            for (sum, &lane) in sums.iter_mut().zip(&table[usize::from(row) % TABLE_ROWS]) {
                *sum = sum.wrapping_add(i16::from(lane as i8));
            }
        }
        sums
    }

    #[inline]
    fn multiply(self, sums: &Lanes, rows: &[WordRow; UNITS]) -> Lanes {
        let mut products = [0i16; UNITS];
        for (&sum, row) in sums.iter().zip(rows).filter(|(sum, _)| **sum > 0) {
            for (product, &lane) in products.iter_mut().zip(row) {
                let exact = i32::from(sum.min(TOP)) * i32::from(i16::from_le_bytes(lane));
                *product = product.wrapping_add(((exact + 128) >> 8) as i16);
            }
        }
        products
    }

    #[inline]
    fn squared_dot(self, sums: &Lanes, factors: &Lanes) -> i32 {
        sums.iter().zip(factors).fold(0i32, |total, (&sum, &factor)| {
            let unit = sum.clamp(0, TOP) as u16;
            total.wrapping_add(i32::from(((unit * unit) >> 4) as i16) * i32::from(factor))
        })
    }
}
