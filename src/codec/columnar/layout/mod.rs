//! How each game's text is laid out: its style, the spelling of a game in an unusual layout, and the exceptions to
//! both.

pub(super) mod encode_spellings;
pub(super) mod exceptions;
pub(super) mod fit_wrap;
pub(super) mod irregular;
pub(super) mod spell;
pub(super) mod spelling;
mod style_bytes;
