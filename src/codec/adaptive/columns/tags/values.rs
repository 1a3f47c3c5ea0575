//! The values of one game's known tags, as far as they are coded.

use super::known::{KNOWN_TAGS, Key, Known};
use crate::bytes::digits;
use crate::codec::adaptive::columns::StreamLayout;
use crate::codec::adaptive::entropy::{hash_bytes, mix};
use crate::codec::adaptive::moves::{Ending, Finish, Hints};
use crate::game::Span;

/// A value in the block's store of tag text. The default is a tag that is absent.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub(super) span: Span,
    /// 0 if the tag is absent.
    pub(super) hash: u64,
}

impl Value {
    #[inline]
    pub(super) fn new(span: Span, store: &[u8]) -> Self {
        Self { span, hash: hash_bytes(span.of(store)).max(1) }
    }

    #[inline]
    pub(super) fn text(self, store: &[u8]) -> Option<&[u8]> {
        (self.hash != 0).then(|| self.span.of(store))
    }
}

#[derive(Default)]
pub(crate) struct TagValues {
    /// The text of every value in the block so far.
    pub(super) store: Vec<u8>,
    pub(super) values: [Value; KNOWN_TAGS],
    /// How each value was coded, which says something about how the next will be.
    pub(super) sources: [u8; KNOWN_TAGS],
    pub(crate) ratings: [Option<i64>; 2],
    /// Tells the programs that write PGN apart, by which of a few tags they use.
    pub(crate) dialect: u64,
    /// Whether a line feed after a backslash is read as itself, not as a back-reference, and whether any value has had
    /// such a line feed.
    pub(crate) escaped_line_feeds: bool,
    pub(crate) met_escaped_line_feed: bool,
    /// Whether the block is of format 1, the only one that let a tag hold a line feed after a backslash.
    pub(crate) may_escape_line_feeds: bool,
    /// The hash of `Termination` with back-references in place of the players.
    pub(super) short_termination: u64,
    pub(super) finish: Finish,
}

/// A time control in seconds.
#[derive(Clone, Copy, Default)]
pub(crate) struct TimeControl {
    pub(crate) base: i64,
    pub(crate) increment: i64,
}

impl TimeControl {
    /// Reads `300`, `180+2`, and the first period of `40/5400+30:1800+30`.
    fn parse(text: &[u8]) -> Option<Self> {
        let (first, length) = digits::read(text)?;
        let rest = &text[length..];
        if let Some((base, length)) = rest.strip_prefix(b"/").and_then(digits::read).filter(|_| first > 1) {
            return Self::with_base(base, &rest[1 + length..]);
        }
        Self::with_base(first, rest).filter(|_| matches!(rest.first(), None | Some(b'+')))
    }

    fn with_base(base: i64, rest: &[u8]) -> Option<Self> {
        const LONGEST: i64 = 1 << 24;
        let increment = rest.strip_prefix(b"+").and_then(digits::read).map_or(0, |(increment, _)| increment);
        (base < LONGEST && increment < LONGEST).then_some(Self { base, increment })
    }

    /// 1 to 5: Lichess's classes from ultra-bullet to classical, by the time that 40 moves take.
    fn speed(self) -> u8 {
        1 + [30, 180, 480, 1500].into_iter().filter(|&least| self.base + 40 * self.increment >= least).count() as u8
    }
}

impl TagValues {
    #[inline]
    pub(crate) fn hash(&self, known: Known) -> u64 {
        self.values[known as usize].hash
    }

    #[inline]
    pub(crate) fn text(&self, known: Known) -> Option<&[u8]> {
        self.values[known as usize].text(&self.store)
    }

    #[inline]
    pub(super) fn resolve(key: Key, side: usize) -> Option<Known> {
        match key {
            Key::None => None,
            Key::Tag(known) => Some(known),
            Key::Player => Some([Known::White, Known::Black][side]),
            Key::Opponent => Some([Known::Black, Known::White][side]),
        }
    }

    pub(crate) fn time_control(&self) -> Option<TimeControl> {
        TimeControl::parse(self.text(Known::TimeControl)?)
    }

    pub(super) fn speed(&self) -> u8 {
        self.time_control().map_or(0, TimeControl::speed)
    }

    pub(crate) fn summary(&self, layout: StreamLayout) -> TagSummary {
        TagSummary {
            result: self.hash(Known::Result),
            // In format 2 a game's length does not depend on its players' names.
            termination: if layout == StreamLayout::Tagged {
                self.short_termination
            } else {
                self.hash(Known::Termination)
            },
            dialect: self.dialect,
            ply_count: self.text(Known::PlyCount).and_then(digits::read).map(|(count, _)| count as u64),
            white_rating: self.ratings[0],
            time_control: self.time_control(),
            finish: self.finish,
            players: [Known::White, Known::Black].map(|known| self.hash(known)),
            hints: hints(|known, _| self.text(known)),
        }
    }
}

/// What the other columns and the moves take from a game's tags.
#[derive(Clone, Copy, Default)]
pub(crate) struct TagSummary {
    /// The hashes of the values of `Result` and `Termination`.
    pub(crate) result: u64,
    pub(crate) termination: u64,
    pub(crate) dialect: u64,
    pub(crate) ply_count: Option<u64>,
    pub(crate) white_rating: Option<i64>,
    pub(crate) time_control: Option<TimeControl>,
    pub(crate) finish: Finish,
    /// The hashes of the players' names. They mean nothing to a decoder that did not ask for `White` and `Black`.
    pub(crate) players: [u64; 2],
    pub(crate) hints: Hints,
}

/// What the move model takes from a game's tags. `tag` finds one by its place or by its name.
pub(crate) fn hints<'a>(tag: impl Fn(Known, &str) -> Option<&'a [u8]>) -> Hints {
    let band = |text: Option<&[u8]>| Hints::band(text.and_then(digits::read).map_or(0, |(rating, _)| rating));
    let names = [tag(Known::Eco, "ECO"), tag(Known::Opening, "Opening"), tag(Known::Variation, "Variation")];
    Hints {
        skill: [band(tag(Known::WhiteElo, "WhiteElo")), band(tag(Known::BlackElo, "BlackElo"))],
        speed: tag(Known::TimeControl, "TimeControl").and_then(TimeControl::parse).map_or(0, TimeControl::speed),
        opening: names
            .into_iter()
            .flatten()
            .filter(|name| name.len() > 1)
            .fold(0, |hash, name| mix(hash, hash_bytes(name))),
        ending: Ending::default(),
    }
}

/// What the move model takes from a game's tags.
pub(crate) fn hints_of(game: &crate::game::Game) -> Hints {
    hints(|_, name| game.values(name).next())
}
