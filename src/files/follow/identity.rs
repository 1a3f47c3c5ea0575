//! How a follower recognises a game of the followed file in the archive.

use twox_hash::XxHash3_64;

use crate::duplicates::{Key, mainline_key};
use crate::game::Game;
use crate::values::{Element, is_unknown};

/// Hashes of a game's mainline, tags and comments. They stay the same when the game is written in another layout or in
/// export format.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::files) struct Identity {
    pub(super) mainline: Key,
    tags: u64,
    /// A hash of the comments without their whitespace. It is 0 if there are none, as after stripping them.
    comments: u64,
}

impl Identity {
    pub(super) fn of(game: &Game) -> Self {
        const REWRITTEN: [&str; 5] = ["Result", "OriginalResult", "FEN", "SetUp", "Variant"];
        let is_kept = |name: &[u8]| !REWRITTEN.iter().any(|tag| name.eq_ignore_ascii_case(tag.as_bytes()));
        let tags = game.tags().filter(|(name, value)| is_kept(name) && !is_unknown(value));
        let tags = tags.map(|(name, value)| XxHash3_64::oneshot_with_seed(XxHash3_64::oneshot(name), &value));
        let comments = game.walk().flat_map(|element| if let Element::Comment(text) = element { text } else { &[] });
        let comments: Vec<u8> = comments.copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let comments = if comments.is_empty() { 0 } else { XxHash3_64::oneshot(&comments) };
        Self { mainline: mainline_key(game.lend()), tags: tags.fold(0, u64::wrapping_add), comments }
    }

    pub(in crate::files) fn of_text(text: &[u8]) -> Self {
        Self::of(&crate::pgn::read_game(text).unwrap_or_default().0)
    }

    pub(super) fn without_comments(self) -> Self {
        Self { comments: 0, ..self }
    }

    /// The identity as one hash, which is how a follower's note stores it.
    pub(super) fn digest(self) -> u64 {
        let seed = XxHash3_64::oneshot_with_seed(self.tags, &self.comments.to_le_bytes());
        XxHash3_64::oneshot_with_seed(seed, self.mainline.map(u32::to_le_bytes).as_flattened())
    }
}
