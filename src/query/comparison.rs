//! The comparison operators of a test, such as `>=` and `~`.

use std::cmp::Ordering;

/// How a [`Condition`](crate::Condition) compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// `=`
    Equal,
    /// `!=`, which holds wherever `=` does not, so also without the tag.
    Unequal,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
    /// `~`
    Contains,
    /// `!~`, which holds wherever `~` does not.
    Lacks,
}

/// Each operator's spellings. `parse` takes the longest that fits, and `sign` the first that is listed.
const SIGNS: [(&str, Comparison); 9] = {
    use Comparison::*;
    [
        ("!=", Unequal),
        ("!~", Lacks),
        ("<=", AtMost),
        (">=", AtLeast),
        ("=", Equal),
        ("==", Equal),
        ("<", Less),
        (">", Greater),
        ("~", Contains),
    ]
};

impl Comparison {
    /// The operator that `text` starts with, and the text after it.
    pub(super) fn parse(text: &str) -> Option<(Self, &str)> {
        SIGNS
            .iter()
            .filter_map(|&(sign, comparison)| Some((comparison, text.strip_prefix(sign)?)))
            .min_by_key(|(_, rest)| rest.len())
    }

    pub(super) fn sign(self) -> &'static str {
        SIGNS.iter().find(|(_, comparison)| *comparison == self).map_or("", |(sign, _)| sign)
    }

    pub(super) fn is_negated(self) -> bool {
        matches!(self, Self::Unequal | Self::Lacks)
    }

    pub(super) fn searches(self) -> bool {
        matches!(self, Self::Contains | Self::Lacks)
    }

    pub(super) fn orders(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    pub(super) fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
            _ => ordering.is_eq(),
        }
    }
}
