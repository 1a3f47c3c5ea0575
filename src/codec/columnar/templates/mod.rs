//! Templates: text with fields in it. They stand for the values of tags, and for what follows a move.

pub(super) mod discover;
pub(super) mod field;
pub(super) mod template;
