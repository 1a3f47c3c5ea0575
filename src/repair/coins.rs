//! The coin puzzle: a coin lies on each square, and turning just one can point at any square.
//!
//! A board's *syndrome* is the XOR of the numbers of the squares that show heads, as in a Hamming code. Turning coin
//! `n` changes it by exactly `n`. So a syndrome that was written down earlier finds one flipped bit.
//!
//! ```
//! use plypack::repair::coins;
//!
//! let mut board = [true, true, false, true, false, true, false, false];
//! let coin = coins::coin_to_turn(&board, 4)?;
//! board[coin] = !board[coin];
//! assert_eq!(coins::syndrome(&board)?, 4);
//! # Ok::<(), plypack::Error>(())
//! ```

use crate::error::{Error, Result};

/// The square that a board points at. `true` is heads.
///
/// # Errors
/// [`Error::Invalid`] unless the number of squares is a power of two.
pub fn syndrome(board: &[bool]) -> Result<usize> {
    if !board.len().is_power_of_two() {
        return Err(Error::Invalid(format!("a board has a power of two of squares, not {}", board.len())));
    }
    Ok(board.iter().enumerate().filter(|(_, heads)| **heads).fold(0, |syndrome, (square, _)| syndrome ^ square))
}

/// The one coin to turn so that the board points at `target`. Turning coin 0 changes nothing.
///
/// # Errors
/// [`Error::Invalid`] unless the number of squares is a power of two and `target` is one of them.
pub fn coin_to_turn(board: &[bool], target: usize) -> Result<usize> {
    if target >= board.len() {
        return Err(Error::Invalid(format!("a board of {} squares has no square {target}", board.len())));
    }
    Ok(syndrome(board)? ^ target)
}

/// The syndrome of bytes as a board: bit `b` of byte `n`, counted from the lowest, is square
/// `8n + b`, and the squares past the end show tails.
pub fn syndrome_of_bytes(bytes: &[u8]) -> u64 {
    const ROW_BYTES: usize = 256;
    // A row with an odd number of heads adds its first square's number. The places within rows need
    // only the XOR of all rows.
    let mut syndrome = 0;
    let mut folded = [0; ROW_BYTES];
    for (row, bytes) in (0..).zip(bytes.chunks(ROW_BYTES)) {
        let heads = bytes.iter().fold(0, |heads, byte| heads ^ byte).count_ones();
        syndrome ^= row * 8 * ROW_BYTES as u64 * u64::from(heads & 1);
        super::latin::xor_into(&mut folded, bytes);
    }
    let mut column = 0;
    for (place, byte) in (0..).zip(&folded[..bytes.len().min(ROW_BYTES)]) {
        syndrome ^= place * 8 * u64::from(byte.count_ones() & 1);
        column ^= byte;
    }
    (0..8).filter(|bit| column >> bit & 1 == 1).fold(syndrome, |syndrome, bit| syndrome ^ bit)
}
