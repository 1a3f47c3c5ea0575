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

/// The last words of tags' names.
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

/// The words that stand before those in well-known tags.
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
    /// An ending counts only as a word of its own, so `Candidate` is no date. A name may be typed in any letter case,
    /// and then only well-known words show where one ends.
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
