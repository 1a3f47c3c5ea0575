//! A style is one setting for each of a row of options. Setting 0 is export format, as Lichess writes it.

/// In a setting, stands for whatever [`StyleOption::Space`] is. A line feed stands for [`StyleOption::Newline`].
pub(super) const SPACE: u8 = b'_';

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StyleOption {
    Newline,
    BetweenTags,
    BeforeMoves,
    AfterGame,
    Space,
    Dot,
    AfterDot,
    BlackDots,
    AfterBlackDots,
    BlackNumbers,
    BeforePair,
    FirstNumber,
    Form,
    SameFile,
    Pieces,
    PieceCapture,
    PawnCapture,
    Promotion,
    Castling,
    Check,
    DoubleCheck,
    Mate,
    EnPassant,
    Null,
    PawnDrop,
    BeforeMark,
    BeforeNag,
    BeforeSign,
    BeforeComment,
    AfterComment,
    BeforeOpen,
    AfterOpen,
    BeforeClose,
    AfterClose,
    BeforeResult,
    Dash,
    Draw,
    Wrap,
    Flow,
    ResultWraps,
    /// Its setting is a number of columns.
    Width,
}

const GAPS: &[&[u8]] = &[b"_", b"", b"\n", b"_\n", b"\n\n", b"__"];
const TIGHT_GAPS: &[&[u8]] = &[b"", b"_", b"\n"];
const CAPTURES: &[&[u8]] = &[b"x", b"", b":", b"X", "×".as_bytes(), b"-"];
const AFTER_NUMBER: &[&[u8]] = &[b"_", b"", b" ", "\u{a0}".as_bytes(), b"\xa0", b"\t", b"  "];

/// The settings of each option but the width. Most are the text to write; the rest are names.
pub(super) const SETTINGS: [&[&[u8]]; StyleOption::Width as usize] = [
    &[b"\n", b"\r\n", b"\r", b"\r\r\n", b" \n", b" \r\n"],
    &[b"\n", b" ", b"", b"\n\n"],
    &[b"\n\n", b"\n", b" ", b"\n\n\n", b"\n\n\n\n", b"", b"\n\n "],
    &[b"\n\n", b"\n", b"\n\n\n", b"", b" \n\n", b" \n", b"\n\n\n\n", b" "],
    &[b" ", "\u{a0}".as_bytes(), b"\xa0", b"  ", b"\t", b"\n"],
    &[b".", b"", b"none", b" .", b")"],
    AFTER_NUMBER,
    &[
        b"...",
        b". ...",
        "…".as_bytes(),
        b". ..",
        b"..",
        ". …".as_bytes(),
        b"....",
        b" ...",
        b".",
        b"",
        ".…".as_bytes(),
        b". . .",
        b"\x85",
    ],
    AFTER_NUMBER,
    &[b"after comments", b"after variations", b"always", b"after any annotation", b"at the start of a line", b"never"],
    &[b"_", b"\n", b"__", b"_\n", b" "],
    &[b"from the FEN", b"1"],
    &[b"Nf3", b"Ng1-f3", b"Ng1f3", b"g1f3", b"g1-f3", b"Ngf3", b"N1f3", b"Ng1f3 e4"],
    &[b"N1f3", b"Ng1f3"],
    &[b"letters", b"white figurines", b"black figurines", b"own figurines", b"small letters", b"letters and P"],
    CAPTURES,
    CAPTURES,
    &[b"=Q", b"Q", b"=q", b"q", b"(Q)", b"/Q"],
    &[b"O-O", b"0-0", b"o-o", b"OO", b"00", "O–O".as_bytes(), "0–0".as_bytes(), b"e1g1", b"e1h1"],
    &[b"+", b"", b"++", "†".as_bytes()],
    &[b"same", b"++"],
    &[b"#", b"++", b"+", b"", "‡".as_bytes()],
    &[b"", b" e.p.", b"e.p.", b"ep", b" ep"],
    &[b"--", b"Z0", b"0000", b"@@@@", b"null"],
    &[b"", b"P"],
    &[b"$", b"", b"_"],
    &[b"_", b""],
    &[b"_", b""],
    GAPS,
    GAPS,
    GAPS,
    TIGHT_GAPS,
    TIGHT_GAPS,
    GAPS,
    &[b"_", b"__", b"\n", b"\n\n", b"_\n", b" "],
    &[b"-", "–".as_bytes(), b":", b" - ", "—".as_bytes()],
    &[
        b"1/2-1/2",
        "½-½".as_bytes(),
        b"1/2",
        "½–½".as_bytes(),
        b"\xbd-\xbd",
        "½".as_bytes(),
        b"0.5-0.5",
        "1/2–1/2".as_bytes(),
    ],
    &[
        b"never",
        b"between words",
        b"not after numbers",
        b"not before comments",
        b"before a pair once past the width",
        b"before a pair that does not fit",
    ],
    &[b"comments stay whole", b"comments wrap", b"brackets may end a line"],
    &[b"yes", b"no"],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style([u8; Self::OPTIONS]);

impl Default for Style {
    fn default() -> Self {
        Self([0; Self::OPTIONS])
    }
}

impl Style {
    pub(crate) const OPTIONS: usize = StyleOption::Width as usize + 1;

    /// `None` if an option has no such setting.
    pub(crate) fn new(settings: [u8; Self::OPTIONS]) -> Option<Self> {
        SETTINGS
            .iter()
            .zip(settings)
            .all(|(known, setting)| usize::from(setting) < known.len())
            .then_some(Self(settings))
    }

    /// Export format: lines of at most 79 columns.
    pub(crate) fn wrapped() -> Self {
        Self::default().with(StyleOption::Wrap as usize, 2).with(StyleOption::Width as usize, 79)
    }

    pub(crate) fn settings(&self) -> [u8; Self::OPTIONS] {
        self.0
    }

    pub(super) fn with(mut self, option: usize, setting: u8) -> Self {
        self.0[option] = setting;
        self
    }

    #[inline]
    pub(super) fn get(&self, option: StyleOption) -> u8 {
        self.0[option as usize]
    }

    pub(super) fn text(&self, option: StyleOption) -> &'static [u8] {
        SETTINGS[option as usize][usize::from(self.get(option))]
    }

    /// Whether pgn-reader sees games in this style as plypack does, and stops at their end.
    pub(crate) fn is_regular(&self) -> bool {
        let plain = [
            StyleOption::BetweenTags,
            StyleOption::Space,
            StyleOption::Form,
            StyleOption::Pieces,
            StyleOption::PieceCapture,
            StyleOption::PawnCapture,
            StyleOption::Dash,
            StyleOption::Draw,
        ];
        plain.into_iter().all(|option| self.get(option) == 0)
            && self.get(StyleOption::Newline) < 2
            && matches!(self.get(StyleOption::AfterGame), 0..=2)
    }
}
