//! Choosing games from an archive, and decoding no more of it than that takes.

mod condition;
mod operand;
mod position;
mod ranges;
mod scan;
mod search;

pub use condition::{Comparison, Condition};
pub use position::PositionPattern;
pub use ranges::GameRanges;
pub use search::{Found, Games};

use crate::columns::Depth;

/// Which games to read, and how much of each. The default is every game, with its comments.
#[derive(Clone, Debug, Default)]
pub struct Query {
    ranges: Option<GameRanges>,
    conditions: Vec<Condition>,
    position: Option<PositionPattern>,
    depth: Depth,
    /// `None` for all.
    tags: Option<Vec<String>>,
    threads: usize,
}

impl Query {
    /// Keeps to these game numbers.
    #[must_use]
    pub fn games(self, ranges: GameRanges) -> Self {
        Self { ranges: Some(ranges), ..self }
    }

    /// Adds a condition on a tag. All of them must hold.
    #[must_use]
    pub fn condition(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Keeps to games whose mainline reaches this position.
    #[must_use]
    pub fn position(self, position: PositionPattern) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Decodes only tags and mainlines, which is quicker. Games then have no clocks or evaluations.
    #[must_use]
    pub fn mainline_only(self) -> Self {
        Self { depth: Depth::Mainline, ..self }
    }

    /// Gives games only these tags, in any letter case, besides `Result` and those that set the start.
    /// The others are not decoded unless these depend on them. [`Self::with_text`] needs them all.
    #[must_use]
    pub fn only_tags(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { tags: Some(names.into_iter().map(Into::into).chain(["Result".to_owned()]).collect()), ..self }
    }

    fn wants_tag(&self, name: &[u8]) -> bool {
        self.tags.as_ref().is_none_or(|tags| tags.iter().any(|tag| name.eq_ignore_ascii_case(tag.as_bytes())))
    }

    /// Also gives each game's original text.
    #[must_use]
    pub fn with_text(self) -> Self {
        Self { depth: Depth::Text, ..self }
    }

    /// Sets the threads for [`Archive::count`](crate::Archive::count) and
    /// [`Archive::map`](crate::Archive::map). 0, the default, is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}
