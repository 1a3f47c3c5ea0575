//! The marker that ends a game's moves.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TerminationMarker {
    #[default]
    Missing,
    WhiteWins,
    BlackWins,
    Draw,
    Unfinished,
    /// A double forfeit.
    BothLose,
}

const SPELLINGS: [(TerminationMarker, &[&str]); 5] = [
    (TerminationMarker::WhiteWins, &["1-0", "1–0", "1—0", "1:0", "1 - 0"]),
    (TerminationMarker::BlackWins, &["0-1", "0–1", "0—1", "0:1", "0 - 1"]),
    (
        TerminationMarker::Draw,
        &[
            "1/2-1/2",
            "1/2–1/2",
            "1/2—1/2",
            "1/2:1/2",
            "1/2 - 1/2",
            "½-½",
            "½–½",
            "½—½",
            "½:½",
            "½ - ½",
            "1/2",
            "½",
            "0.5-0.5",
        ],
    ),
    (TerminationMarker::Unfinished, &["*"]),
    (TerminationMarker::BothLose, &["0-0"]),
];
/// `½-½` and `½–½` in Windows-1252.
const EIGHT_BIT_DRAWS: [&[u8]; 2] = [b"\xbd-\xbd", b"\xbd\x96\xbd"];

impl TerminationMarker {
    /// Every way to write a marker, longer ones before their beginnings.
    pub(crate) fn spellings() -> impl Iterator<Item = (Self, &'static [u8])> {
        let text =
            SPELLINGS.iter().flat_map(|&(marker, words)| words.iter().map(move |word| (marker, word.as_bytes())));
        text.chain(EIGHT_BIT_DRAWS.map(|word| (Self::Draw, word)))
    }

    /// The marker that `text` starts with, and its length.
    pub(crate) fn parse(text: &[u8]) -> Option<(Self, usize)> {
        if !matches!(text, [b'0' | b'1', b'-' | b'/' | b':' | b' ' | b'.' | 0xe2, ..] | [b'*' | 0xc2 | 0xbd, ..]) {
            return None;
        }
        let (marker, word) = Self::spellings().find(|(_, word)| text.starts_with(word))?;
        let runs_on = marker != Self::Unfinished && text.get(word.len()).is_some_and(u8::is_ascii_digit);
        (!runs_on).then_some((marker, word.len()))
    }
}
