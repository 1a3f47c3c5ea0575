//! A style is one setting for each option. The first setting of each is export format, as Lichess
//! writes it. An archive numbers the options, and each one's settings, in the order given here.

/// In a setting, stands for the text of [`StyleOption::Space`]. A line feed stands for that of
/// [`StyleOption::Newline`].
pub(crate) const SPACE: u8 = b'_';
/// A setting that leaves out the element which its option spells.
pub(crate) const OMITTED: &[u8] = b"\0";

/// What an option may be set to.
pub(crate) enum Settings {
    /// The text to write.
    Texts(&'static [&'static [u8]]),
    /// A variant of an enum that implements `StyleVariant`. Holds the number of its variants.
    Choices(usize),
    /// A line width in columns, which may be any number.
    Columns,
}

/// An enum whose variants are the settings of one option, for options that choose a behaviour and not a text.
pub(crate) trait StyleVariant: Copy + 'static {
    const OPTION: StyleOption;
    const ALL: &[Self];

    fn number(self) -> u8;
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum $name { $($(#[$variant_doc])* $variant),* }

        impl StyleVariant for $name {
            const OPTION: StyleOption = StyleOption::$name;
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn number(self) -> u8 {
                self as u8
            }
        }
    )*};
}

choices! {
    /// When Black's move gets a number. All but `Never` give one to the first move of a line.
    BlackNumbers {
        /// After a comment or a variation.
        AfterComments,
        AfterVariations,
        Always,
        AfterAnyAnnotation,
        AtLineStart, Never,
/// After any annotation, and also for a move that has a NAG or a comment of its own. From format 2 on.
AroundNags,
    }
    FirstNumber { FromFen, One }
    Notation {
        /// `Nf3`
        San,
        /// `Ng1-f3`
        LongWithHyphen,
        /// `Ng1f3`
        Long,
        /// `g1f3`
        Coordinates,
        /// `g1-f3`
        CoordinatesWithHyphen,
        /// `Ngf3`
        PieceWithFile,
        /// `N1f3`
        PieceWithRank,
        /// `Ng1f3`, but `e4`
        PieceWithSquare,
    }
    /// What tells apart two pieces on one file: `N1f3` or `Ng1f3`.
    SameFile { Rank, Square }
    Pieces { Letters, WhiteFigurines, BlackFigurines, OwnFigurines, SmallLetters, LettersWithPawn }
    /// Where a line may break.
    Wrap {
        Never,
        BetweenWords,
        NotAfterNumbers,
        NotBeforeComments,
        /// Before the first move pair that starts past the width.
        PairPastWidth,
        /// Before a move pair that does not fit.
        WholePairs,
    }
    /// Whether a line may break within a comment, also right after `{` and `(`, and from format 2 on also before `)`.
    CommentWrap { Never, BetweenWords, AfterBrackets, AroundBrackets }
    /// Whether a line may break before the result.
    ResultWrap { Allowed, Never }
}

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $settings:expr,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum StyleOption { $($(#[$doc])* $name),* }

        impl StyleOption {
            pub(crate) const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            pub(crate) fn settings(self) -> Settings {
                match self { $(Self::$name => const { $settings }),* }
            }
        }
    };
}

use Settings::Texts;

const fn choice<C: StyleVariant>() -> Settings {
    Settings::Choices(C::ALL.len())
}

const GAPS: Settings = Texts(&[b"_", b"", b"\n", b"_\n", b"\n\n", b"__"]);
const TIGHT_GAPS: Settings = Texts(&[b"", b"_", b"\n"]);
const CAPTURES: Settings = Texts(&[b"x", b"", b":", b"X", "×".as_bytes(), b"-"]);
const AFTER_NUMBER: Settings = Texts(&[b"_", b"", b" ", "\u{a0}".as_bytes(), b"\xa0", b"\t", b"  "]);

options! {
    Newline: Texts(&[b"\n", b"\r\n", b"\r", b"\r\r\n", b" \n", b" \r\n"]),
    BetweenTags: Texts(&[b"\n", b" ", b"", b"\n\n"]),
    BeforeMoves: Texts(&[b"\n\n", b"\n", b" ", b"\n\n\n", b"\n\n\n\n", b"", b"\n\n "]),
    AfterGame: Texts(&[b"\n\n", b"\n", b"\n\n\n", b"", b" \n\n", b" \n", b"\n\n\n\n", b" "]),
    Space: Texts(&[b" ", "\u{a0}".as_bytes(), b"\xa0", b"  ", b"\t", b"\n"]),
    /// What follows White's move number. [`OMITTED`] is for games without move numbers.
    Dot: Texts(&[b".", b"", OMITTED, b" .", b")"]),
    AfterDot: AFTER_NUMBER,
    BlackDots: Texts(&[
        b"...", b". ...", "…".as_bytes(), b". ..", b"..", ". …".as_bytes(), b"....", b" ...", b".", b"",
        ".…".as_bytes(), b". . .", b"\x85",
    ]),
    AfterBlackDots: AFTER_NUMBER,
    BlackNumbers: choice::<BlackNumbers>(),
    /// The gap before White's move number.
    BeforePair: Texts(&[b"_", b"\n", b"__", b"_\n", b" "]),
    FirstNumber: choice::<FirstNumber>(),
    Notation: choice::<Notation>(),
    SameFile: choice::<SameFile>(),
    Pieces: choice::<Pieces>(),
    PieceCapture: CAPTURES,
    PawnCapture: CAPTURES,
    /// `Q` stands for the piece as [`Pieces`] spells it, and `q` for its small letter.
    Promotion: Texts(&[b"=Q", b"Q", b"=q", b"q", b"(Q)", b"/Q"]),
    /// How White castles short.
    Castling: Texts(&[b"O-O", b"0-0", b"o-o", b"OO", b"00", "O–O".as_bytes(), "0–0".as_bytes(), b"e1g1", b"e1h1"]),
    Check: Texts(&[b"+", b"", b"++", "†".as_bytes()]),
    /// [`OMITTED`] writes it as any check.
    DoubleCheck: Texts(&[OMITTED, b"++"]),
    Mate: Texts(&[b"#", b"++", b"+", b"", "‡".as_bytes()]),
    EnPassant: Texts(&[b"", b" e.p.", b"e.p.", b"ep", b" ep"]),
    Null: Texts(&[b"--", b"Z0", b"0000", b"@@@@", b"null"]),
    PawnDrop: Texts(&[b"", b"P"]),
    /// The gap before a suffix such as `!?`. [`OMITTED`] writes those as `$5`.
    BeforeMark: Texts(&[OMITTED, b"", b"_"]),
    BeforeNag: Texts(&[b"_", b""]),
    BeforeSign: Texts(&[b"_", b""]),
    BeforeComment: GAPS,
    AfterComment: GAPS,
    BeforeOpen: GAPS,
    AfterOpen: TIGHT_GAPS,
    BeforeClose: TIGHT_GAPS,
    AfterClose: GAPS,
    BeforeResult: Texts(&[b"_", b"__", b"\n", b"\n\n", b"_\n", b" "]),
    /// The dash of a decisive result.
    Dash: Texts(&[b"-", "–".as_bytes(), b":", b" - ", "—".as_bytes()]),
    Draw: Texts(&[
        b"1/2-1/2", "½-½".as_bytes(), b"1/2", "½–½".as_bytes(), b"\xbd-\xbd", "½".as_bytes(), b"0.5-0.5",
        "1/2–1/2".as_bytes(),
    ]),
    Wrap: choice::<Wrap>(),
    CommentWrap: choice::<CommentWrap>(),
    ResultWrap: choice::<ResultWrap>(),
    Width: Settings::Columns,
}

impl StyleOption {
    /// How many settings the option has. `None` for the width, which may be any number.
    pub(crate) fn count(self) -> Option<usize> {
        match self.settings() {
            Texts(texts) => Some(texts.len()),
            Settings::Choices(count) => Some(count),
            Settings::Columns => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style([u8; Self::OPTIONS]);

impl Default for Style {
    fn default() -> Self {
        Self([0; Self::OPTIONS])
    }
}

impl Style {
    pub(crate) const OPTIONS: usize = StyleOption::ALL.len();

    /// The style with these setting numbers. `None` if one is out of range for its option.
    pub(crate) fn new(settings: [u8; Self::OPTIONS]) -> Option<Self> {
        let exists = |(option, setting): (StyleOption, u8)| option.count().is_none_or(|count| count > setting.into());
        StyleOption::ALL.into_iter().zip(settings).all(exists).then_some(Self(settings))
    }

    /// Export format: lines of at most 79 columns.
    pub(crate) fn wrapped() -> Self {
        Self::default().with(StyleOption::Wrap, Wrap::NotAfterNumbers.number()).with(StyleOption::Width, 79)
    }

    /// The number of each option's setting.
    pub(crate) fn settings(&self) -> [u8; Self::OPTIONS] {
        self.0
    }

    pub(crate) fn with(mut self, option: StyleOption, setting: u8) -> Self {
        self.0[option as usize] = setting;
        self
    }

    #[inline]
    pub(crate) fn get<C: StyleVariant>(&self) -> C {
        C::ALL[usize::from(self.0[C::OPTION as usize]).min(C::ALL.len() - 1)]
    }

    #[inline]
    pub(crate) fn width(&self) -> u8 {
        self.0[StyleOption::Width as usize]
    }

    /// Whether an option is set as in export format.
    #[inline]
    pub(crate) fn is_usual(&self, option: StyleOption) -> bool {
        self.0[option as usize] == 0
    }

    /// The text that an option is set to. Empty for an option whose settings are not texts.
    pub(crate) fn text(&self, option: StyleOption) -> &'static [u8] {
        if let Texts(texts) = option.settings() { texts[usize::from(self.0[option as usize])] } else { b"" }
    }
}
