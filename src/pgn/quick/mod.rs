//! The quick reader, which is the main one. It takes regular PGN straight into flat arrays, checks the moves of many
//! games at once, and leaves any other game to the general reader in `lenient`.

pub(crate) mod games;
pub(crate) mod scanner;
pub(crate) mod style;
pub(crate) mod suffix;
