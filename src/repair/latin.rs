//! Latin squares: each symbol once in every row and column. Two symbols combine into a third, and any two of the three
//! give the other. XOR is such a square, and is the one that an archive's recovery data uses.
//!
//! ```
//! use plypack::repair::latin::LatinSquare;
//!
//! let square = LatinSquare::new(&[[0, 1, 2], [2, 0, 1], [1, 2, 0]])?;
//! let both = square.combine(&[1, 2], &[2, 2])?;
//! assert_eq!(square.recover_first(&both, &[2, 2])?, [1, 2]);
//! assert_eq!(square.recover_second(&both, &[1, 2])?, [2, 2]);
//! # Ok::<(), plypack::Error>(())
//! ```

use crate::error::{Error, Result};

const MOST_SYMBOLS: usize = 256;

/// A Latin square of the symbols from 0 up, with its two inverses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LatinSquare {
    symbols: usize,
    /// Three lookup tables: the combined symbol by the first and the second; the first by the combined and the second;
    /// and the second by the combined and the first.
    tables: [Vec<u8>; 3],
}

impl LatinSquare {
    /// The first symbol picks the row, and the second the column.
    ///
    /// # Errors
    /// [`Error::Invalid`], saying where, unless the rows are a Latin square of 1 to 256 symbols.
    pub fn new(rows: &[impl AsRef<[u8]>]) -> Result<Self> {
        let symbols = rows.len();
        if !(1..=MOST_SYMBOLS).contains(&symbols) || rows.iter().any(|row| row.as_ref().len() != symbols) {
            return Err(Error::Invalid(format!("a Latin square has 1 to {MOST_SYMBOLS} rows, and as many columns")));
        }
        let mut firsts = vec![None; symbols * symbols];
        let mut seconds = vec![None; symbols * symbols];
        for (first, row) in rows.iter().enumerate() {
            for (second, &symbol) in row.as_ref().iter().enumerate() {
                let at = usize::from(symbol) * symbols;
                if usize::from(symbol) >= symbols
                    || firsts[at + second].replace(first as u8).is_some()
                    || seconds[at + first].replace(second as u8).is_some()
                {
                    return Err(Error::Invalid(format!(
                        "symbol {symbol} in row {first}, column {second} is repeated or too large"
                    )));
                }
            }
        }
        let combined = rows.iter().flat_map(|row| row.as_ref().iter().copied()).collect();
        Ok(Self {
            symbols,
            tables: [combined, firsts.into_iter().flatten().collect(), seconds.into_iter().flatten().collect()],
        })
    }

    /// Combines two messages, symbol by symbol.
    ///
    /// # Errors
    /// [`Error::Invalid`] if they differ in length, or hold a symbol that the square lacks.
    pub fn combine(&self, first: &[u8], second: &[u8]) -> Result<Vec<u8>> {
        self.look_up(0, first, second)
    }

    /// The first message, from the combination and the second.
    ///
    /// # Errors
    /// As for [`Self::combine`].
    pub fn recover_first(&self, combined: &[u8], second: &[u8]) -> Result<Vec<u8>> {
        self.look_up(1, combined, second)
    }

    /// The second message, from the combination and the first.
    ///
    /// # Errors
    /// As for [`Self::combine`].
    pub fn recover_second(&self, combined: &[u8], first: &[u8]) -> Result<Vec<u8>> {
        self.look_up(2, combined, first)
    }

    fn look_up(&self, table: usize, rows: &[u8], columns: &[u8]) -> Result<Vec<u8>> {
        if rows.len() != columns.len() || rows.iter().chain(columns).any(|&symbol| usize::from(symbol) >= self.symbols)
        {
            return Err(Error::Invalid(format!(
                "the messages must be equally long, with symbols below {}",
                self.symbols
            )));
        }
        Ok(rows
            .iter()
            .zip(columns)
            .map(|(&row, &column)| self.tables[table][usize::from(row) * self.symbols + usize::from(column)])
            .collect())
    }
}

/// Combines `other` into `message` by the XOR square, which needs no table and is its own inverse.
/// The shorter of the two counts as padded with zeros, and `message` keeps its length.
pub fn xor_into(message: &mut [u8], other: &[u8]) {
    message.iter_mut().zip(other).for_each(|(symbol, other)| *symbol ^= other);
}
