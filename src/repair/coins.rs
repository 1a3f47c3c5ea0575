//! The coin puzzle: a coin lies on each square, and turning just one can point at any square.
//!
//! A board's *syndrome* is the XOR of the numbers of the squares that show heads. Turning coin `n`
//! changes it by exactly `n`. So a syndrome that was written down earlier finds one flipped bit.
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

use crate::{Error, Result};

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
    let (words, tail) = bytes.as_chunks::<8>();
    let mut last = [0; 8];
    last[..tail.len()].copy_from_slice(tail);
    // A word with an odd number of heads adds its own number. The low bits need only all words' XOR.
    let (mut high, mut folded) = (0, 0);
    for (number, word) in (0u64..).zip(words.iter().chain([&last])) {
        let word = u64::from_le_bytes(*word);
        high ^= number * u64::from(word.count_ones() & 1);
        folded ^= word;
    }
    (0..64).filter(|square| folded >> square & 1 == 1).fold(high << 6, |syndrome, square| syndrome ^ square)
}
