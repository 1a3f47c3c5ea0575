//! What kept part of a game from being read.

use std::fmt;

/// The most tags, moves and annotations in one game. The rest of a longer game is kept as text.
pub(crate) const MAX_ITEMS: usize = 1 << 20;

/// Why part of a game is kept as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A mainline move cannot be played.
    IllegalMove,
    /// A mainline move fits more than one legal move.
    AmbiguousMove,
    /// Something in the mainline is neither a move nor an annotation.
    UnknownWord,
    /// A variation cannot be read to its end. The mainline is whole.
    BadVariation,
    /// The `Variant` tag names rules that plypack does not know.
    UnknownVariant,
    /// The `FEN` tag gives no playable position.
    BadFen,
    /// Two `FEN` tags differ.
    TwoFens,
    /// There is a `FEN` tag, but `SetUp` is 0.
    FenWithoutSetUp,
    /// A comment has no closing brace.
    UnclosedComment,
    /// A variation has no closing parenthesis.
    UnclosedVariation,
    /// A tag is cut off or malformed.
    BrokenTag,
    /// Variations nest more than 1000 deep. The mainline is whole.
    TooDeep,
    /// The game has more than 2^20 tags, moves and annotations.
    TooLong,
    /// A closing parenthesis has no opening one. The moves around it are taken as the mainline.
    StrayParenthesis,
}

impl Cause {
    /// Whether the mainline is read to its end all the same.
    pub(crate) fn spares_mainline(self) -> bool {
        matches!(self, Self::BadVariation | Self::TooDeep | Self::BrokenTag | Self::StrayParenthesis)
    }
}

/// What could not be read in a game. It displays as a sentence that is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong.
    pub cause: Cause,
    /// How many mainline plies were read before it.
    pub plies: u32,
    /// The word at fault, or what is wrong with a FEN.
    word: String,
}

impl Problem {
    pub(super) fn bad_fen(fault: String) -> Self {
        Self { cause: Cause::BadFen, plies: 0, word: fault }
    }
    pub(crate) fn new(cause: Cause, plies: u32, text: &[u8]) -> Self {
        const LONGEST: usize = 40;
        let mut word = &text[..text.len().min(LONGEST)];
        if cause != Cause::UnknownVariant {
            let number = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
            if word.get(number) == Some(&b'.') {
                word = &word[number..];
                word = &word[word.iter().take_while(|byte| b". \r\n".contains(byte)).count()..];
            }
            word = word.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        }
        Self { cause, plies, word: String::from_utf8_lossy(word).into_owned() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = self.word.escape_debug();
        let read = self.plies;
        let next = u64::from(self.plies) + 1;
        match self.cause {
            Cause::IllegalMove if self.word.contains('@') => write!(
                out,
                "illegal drop {word} at ply {next}; drops need the tag [Variant \"Crazyhouse\"] and a piece in hand"
            ),
            Cause::IllegalMove => write!(out, "illegal move {word} at ply {next}"),
            Cause::AmbiguousMove => write!(out, "ambiguous move {word} at ply {next}"),
            Cause::UnknownWord => write!(out, "unreadable move or stray text '{word}' at ply {next}"),
            Cause::BadVariation => write!(out, "illegal or unreadable move {word} in a variation at ply {read}"),
            Cause::UnknownVariant => write!(out, "unknown variant '{word}'"),
            Cause::BadFen => write!(out, "the FEN tag is not a playable position: {}", self.word),
            Cause::TwoFens => write!(out, "two FEN tags give different positions"),
            Cause::FenWithoutSetUp => write!(out, "the FEN tag is contradicted by SetUp \"0\""),
            Cause::UnclosedComment => write!(out, "unclosed comment after ply {read}"),
            Cause::UnclosedVariation => write!(out, "unclosed variation after ply {read}"),
            Cause::StrayParenthesis => write!(out, "a closing parenthesis without an opening one after ply {read}"),
            Cause::BrokenTag => write!(out, "a tag is cut off or malformed"),
            Cause::TooDeep => write!(out, "variations nest deeper than the limit of 1000 at ply {read}"),
            Cause::TooLong => write!(out, "more than the limit of {} tags, moves and annotations", MAX_ITEMS),
        }
    }
}
