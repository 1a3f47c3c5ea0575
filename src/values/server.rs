//! Where a game was played, as far as that changes what its values mean.

use memchr::memmem;

use crate::game::GameRef;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Server {
    Lichess,
    /// One of Lichess's tournaments in which players may go berserk.
    LichessArena,
    /// A game on a real board that Lichess relays.
    Broadcast,
    /// A chapter of a Lichess study, whose tags its author has typed.
    Study,
    ChessCom,
    Other,
}

impl Server {
    pub(super) fn of(game: GameRef) -> Self {
        let has = |tag: &str, words: &str| {
            game.value(tag).is_some_and(|value| memmem::find(&value.to_ascii_lowercase(), words.as_bytes()).is_some())
        };
        if has("Site", "lichess.org/broadcast") || has("BroadcastURL", "") || has("BroadcastName", "") {
            Self::Broadcast
        } else if has("Site", "lichess.org/") && !has("Site", "/study") {
            if has("Event", "lichess.org/tournament") || has("Event", "arena") {
                Self::LichessArena
            } else {
                Self::Lichess
            }
        } else if has("Site", "chess.com") || has("Link", "chess.com") {
            Self::ChessCom
        } else if has("Site", "lichess.org/study") || has("StudyName", "") || has("ChapterURL", "") {
            Self::Study
        } else {
            Self::Other
        }
    }

    pub(super) fn is_lichess(self) -> bool {
        matches!(self, Self::Lichess | Self::LichessArena)
    }
}
