//! What a tag holds, as far as its name tells.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagKind {
    Date,
    Rating,
    /// A count or a change, such as `PlyCount`.
    Number,
    /// A name or an ID. That is text even if it has only digits, so `007` is not `7`.
    Name,
    Other,
}

/// The kind of a tag, by the last word of its name.
const ENDINGS: [(&str, TagKind); 17] = {
    use TagKind::*;
    [
        ("date", Date),
        ("elo", Rating),
        ("rating", Rating),
        ("uscf", Rating),
        ("plycount", Number),
        ("ratingdiff", Number),
        ("player", Name),
        ("white", Name),
        ("black", Name),
        ("event", Name),
        ("site", Name),
        ("annotator", Name),
        ("team", Name),
        ("name", Name),
        ("id", Name),
        ("section", Name),
        ("opening", Name),
    ]
};

/// The words that come before one of `ENDINGS` in the names of well-known tags, as in `WhiteElo` or `UTCDate`.
const BEGINNINGS: [&str; 16] = [
    "white",
    "black",
    "utc",
    "event",
    "start",
    "end",
    "game",
    "source",
    "version",
    "fide",
    "rapid",
    "blitz",
    "lichess",
    "study",
    "chapter",
    "broadcast",
];

impl TagKind {
    /// The kind of the tag with this name. An ending counts only as a word of its own, so `Candidate` is not a date. If
    /// the letter case does not show where that word starts, all that precedes it must be words of `BEGINNINGS`.
    pub(crate) fn of(name: &str) -> Self {
        let small = name.to_ascii_lowercase();
        let is_last_word = |ending: &str| {
            let Some(mut front) = small.strip_suffix(ending) else { return false };
            let starts_word = matches!(name.as_bytes()[front.len()..], [b'A'..=b'Z', b'a'..=b'z', ..])
                || front.ends_with(|letter: char| !letter.is_ascii_alphabetic());
            while let Some(rest) = BEGINNINGS.iter().find_map(|word| front.strip_prefix(word)) {
                front = rest;
            }
            starts_word || front.is_empty()
        };
        ENDINGS.into_iter().find(|(ending, _)| is_last_word(ending)).map_or(Self::Other, |(_, kind)| kind)
    }
}
