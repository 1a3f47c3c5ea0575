//! How a game is written: a style, and patches for where the text departs from it.
//!
//! A game's text is a row of segments: one for each tag, move and annotation and for the result, each
//! with the blanks and the move number before it, and a last one up to the next game.
//!
//! # Stability
//! Archives store styles and patches, so the text that is written for them may never change.

mod formatter;
mod line_breaks;
mod lines;
mod movetext;
mod notation;
mod patch;
pub(super) mod style;
mod writer;

pub(crate) use movetext::has_two_texts;
pub(crate) use notation::write_move;
pub(crate) use patch::Patch;
pub(crate) use style::Style;
pub(crate) use writer::Writer;

/// The suffixes that stand for NAGs 1 to 6.
pub(crate) const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// Evaluation signs, in the order of their numbers in an archive.
pub(crate) const SIGNS: [&str; 32] = [
    "=", "+=", "=+", "+/=", "=/+", "+/-", "-/+", "+-", "-+", "+--", "--+", "±", "∓", "⩲", "⩱", "+−", "−+", "∞", "~",
    "=/∞", "=∞", "□", "⨀", "→", "↑", "⇆", "∆", "N", "TN", "D", "RR", "<=>",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) style: Style,
    /// In the order of their segments, at most one for each.
    pub(crate) patches: Vec<Patch>,
}
