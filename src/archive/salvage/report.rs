//! What a repair saves and loses.

use std::fmt;

use crate::game::GameNumber;

/// Games that are gone, numbered as in the archive before the damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The first of them.
    pub first: GameNumber,
    /// How many games, if that is known. 0 means that only text between games is lost. `None` stands for bytes that are
    /// missing or unreadable, and may have held any number of games; the numbers in later losses leave those games out.
    pub games: Option<u64>,
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first, self.games) {
            (GameNumber::FIRST, None) => write!(out, "any games at the start"),
            (first, None) => write!(out, "any games that came right after game {}", first.index()),
            (first, Some(0)) => write!(out, "text before game {first}"),
            (first, Some(1)) => write!(out, "game {first}"),
            (first, Some(games)) => write!(out, "games {first}-{}", first.index().saturating_add(games)),
        }
    }
}

/// What [`salvage`](crate::salvage) achieved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Salvage {
    /// The games in the new archive.
    pub games: u64,
    /// Empty if the new archive holds all that the old one did.
    pub lost: Vec<Loss>,
    /// How many zero bytes follow the old archive. They are taken as padding, though they may have overwritten whole
    /// members.
    pub padding_bytes: u64,
}

/// What is wrong with an archive, and how far [`salvage`](crate::salvage) would help.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The games that cannot be read as the archive stands.
    pub damaged: Vec<Loss>,
    /// What a repair would give.
    pub salvage: Salvage,
}
