//! The columns, which have one value for each game: its tags, its style, its ending and the length of its moves.

pub(super) mod decode;
pub(super) mod encode;
pub(super) mod encode_tags;
pub(super) mod final_position;
mod predict;
mod words;
