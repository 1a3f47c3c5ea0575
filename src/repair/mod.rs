//! Two ways to mend damaged bytes: a syndrome that finds one flipped bit, and parity that restores a lost piece.
//! Archives use both, and neither knows of chess or archives.

pub mod coins;
pub mod latin;
