//! What is known about common tags: the order they are coded in, and what predicts each.

/// A tag that others may depend on. Its discriminant is the index of its value in `TagValues::values`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Known {
    White,
    Black,
    TimeControl,
    Event,
    WhiteElo,
    BlackElo,
    Result,
    WhiteChange,
    #[expect(dead_code, reason = "holds the place next to White's")]
    BlackChange,
    UtcDate,
    Date,
    UtcTime,
    GameId,
    BroadcastUrl,
    Site,
    Eco,
    Opening,
    Variation,
    StartTime,
    PlyCount,
    Termination,
}

pub(super) const KNOWN_TAGS: usize = Known::Termination as usize + 1;

/// Another tag that predicts this one. If the key is `Event`, then the guess at a game's `Site` is
/// the site of the last game with the same event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    None,
    Tag(Known),
    /// The player of the tag's own side.
    Player,
    /// The other player.
    Opponent,
}

/// How a value is coded that the column has had before, but that none of the guesses gave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Recall {
    /// It is spelt anew.
    Never,
    /// By how many other values were used since.
    MoveToFront,
    /// By its place in the list of values.
    Listed,
    /// By its place in the list of the values that went with the first key.
    ListedByKey,
}

/// How a new value is spelt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Letters,
    /// Letters, in a stream of their own.
    Name,
    /// A template, and numbers near those of the best guess.
    Numbers,
    /// A template, and numbers near those of another tag.
    Near(Known),
    /// A template, and numbers that are coded whole, not as differences from earlier ones.
    Unrelated,
    Id,
    Fen,
    Rating,
    RatingChange,
}

#[derive(Clone, Copy)]
pub(super) struct Spec {
    /// A tag's name, or what follows `White` and `Black` in a pair of tags that share a column.
    pub(super) name: &'static str,
    pub(super) paired: bool,
    /// The slot in which a game keeps this tag's value for other columns to predict from. For a pair of tags it is
    /// White's slot, and Black's is the next.
    pub(super) known: Option<Known>,
    pub(super) keys: [Key; 2],
    /// Whether the keys' values and the last value are offered as guesses, or only as context.
    pub(super) guesses: bool,
    pub(super) recall: Recall,
    pub(super) spelling: Spelling,
    /// Tags whose values may stand within this one's.
    pub(super) refers_to: &'static [Known],
}

const fn tag(name: &'static str, recall: Recall, spelling: Spelling) -> Spec {
    Spec { name, paired: false, known: None, keys: [Key::None; 2], guesses: true, recall, spelling, refers_to: &[] }
}

const fn pair(name: &'static str, recall: Recall, spelling: Spelling) -> Spec {
    Spec { paired: true, keys: [Key::Player, Key::None], ..tag(name, recall, spelling) }
}

impl Spec {
    const fn is(self, known: Known) -> Self {
        Self { known: Some(known), ..self }
    }

    const fn follows(self, first: Key, second: Key) -> Self {
        Self { keys: [first, second], ..self }
    }

    const fn refers_to(self, refers_to: &'static [Known]) -> Self {
        Self { refers_to, ..self }
    }

    const fn unguessed(self) -> Self {
        Self { guesses: false, ..self }
    }

    /// The tags that must be decoded for this one to be.
    pub(super) fn needs(&self) -> impl Iterator<Item = Known> {
        let keys = self.keys.into_iter().filter_map(|key| match key {
            Key::None => None,
            Key::Tag(known) => Some(known),
            Key::Player | Key::Opponent => Some(White),
        });
        let (near, others): (_, &[Known]) = match self.spelling {
            Near(known) => (Some(known), &[]),
            Rating | RatingChange => (None, &[White, TimeControl, WhiteElo, Result, WhiteChange]),
            _ if self.known == Some(Result) => (None, &[WhiteElo]),
            _ => (None, &[]),
        };
        keys.chain(near).chain(others.iter().chain(self.refers_to).copied())
    }
}

use Key::Tag as By;
use Known::*;
use Recall::*;
use Spelling::*;

/// In the order of coding: a tag depends only on those above it, and on earlier games.
pub(super) const SPECS: [Spec; 37] = [
    pair("", MoveToFront, Name).is(White).follows(Key::Opponent, Key::None),
    tag("TimeControl", Listed, Unrelated).is(TimeControl).follows(By(White), By(Black)),
    tag("Event", Listed, Numbers).is(Event).follows(By(White), By(TimeControl)).refers_to(&[White, Black]),
    pair("Elo", Listed, Rating).is(WhiteElo),
    tag("Result", Listed, Letters).is(Result).unguessed(),
    pair("RatingDiff", Listed, RatingChange).is(WhiteChange),
    tag("UTCDate", Never, Numbers).is(UtcDate),
    tag("Date", Never, Numbers).is(Date).follows(By(Event), Key::None).refers_to(&[UtcDate]),
    tag("UTCTime", Never, Numbers).is(UtcTime),
    tag("GameId", Never, Id).is(GameId),
    tag("BroadcastURL", MoveToFront, Numbers).is(BroadcastUrl).follows(By(Event), Key::None),
    tag("Site", MoveToFront, Numbers).is(Site).follows(By(Event), Key::None).refers_to(&[GameId, BroadcastUrl]),
    tag("ECO", Listed, Letters).is(Eco).follows(By(White), By(Black)),
    tag("Opening", ListedByKey, Letters).is(Opening).follows(By(Eco), Key::None).unguessed(),
    tag("Variation", ListedByKey, Letters).is(Variation).follows(By(Eco), By(Opening)).unguessed(),
    tag("ECOUrl", ListedByKey, Letters).follows(By(Eco), Key::None).unguessed(),
    tag("Round", Never, Numbers).follows(By(Event), Key::None),
    tag("EventDate", Never, Near(Date)).follows(By(Event), Key::None),
    tag("Termination", Listed, Letters)
        .is(Termination)
        .follows(By(Result), By(TimeControl))
        .refers_to(&[White, Black])
        .unguessed(),
    tag("PlyCount", Never, Unrelated).is(PlyCount),
    tag("StartTime", Never, Numbers).refers_to(&[UtcTime]),
    tag("EndDate", Never, Near(Date)).refers_to(&[Date]),
    tag("EndTime", Never, Near(UtcTime)),
    tag("GameStartTime", Never, Numbers).is(StartTime),
    tag("GameEndTime", Never, Near(StartTime)),
    tag("GameDuration", Never, Unrelated),
    tag("Link", Never, Numbers),
    tag("GameURL", Never, Numbers).refers_to(&[Site, BroadcastUrl]),
    tag("ChapterURL", Never, Numbers).refers_to(&[Site]),
    tag("Variant", Listed, Letters).follows(By(Event), Key::None),
    tag("SetUp", Listed, Letters),
    tag("FEN", MoveToFront, Fen),
    tag("Timezone", Listed, Letters),
    tag("Board", Never, Numbers),
    pair("Title", Listed, Letters),
    pair("FideId", Never, Unrelated),
    pair("Team", MoveToFront, Letters),
];

/// The specs for a pair of tags that `SPECS` lacks, for any other such tag, and for the column that is shared by tags
/// without one of their own.
pub(super) const OTHER_PAIR: Spec = pair("", MoveToFront, Numbers);
pub(super) const OTHER: Spec = tag("", MoveToFront, Numbers).follows(By(Event), Key::None).refers_to(&[White, Black]);
pub(super) const OVERFLOW: Spec = tag("", MoveToFront, Numbers);
