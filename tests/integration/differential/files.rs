//! Makes files of PGN by crossing features. Each file draws a few features, and each of its games uses some of those.

use plypack::shakmaty::fen::Fen;
use plypack::shakmaty::variant::{Variant, VariantPosition};
use plypack::shakmaty::{Board, CastlingMode, EnPassantMode, Move, Position, Setup};

use super::style::{BlackNumbers, Style};
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Feature {
    NoTags,
    NoMoves,
    FenStart,
    Chess960,
    Variants,
    /// Tags whose values repeat or contain those of other tags, or the final position.
    EchoingTags,
    OddTags,
    Clocks,
    Scores,
    Prose,
    /// A short comment after a few of the moves.
    Remarks,
    Glyphs,
    Variations,
    NullMoves,
    /// An earlier game's moves once more, in whole or in part.
    Repeats,
    /// Text before the tags, among them, or after the result.
    StrayText,
    Faults,
}

const FEATURES: [Feature; 17] = {
    use Feature::*;
    [
        NoTags,
        NoMoves,
        FenStart,
        Chess960,
        Variants,
        EchoingTags,
        OddTags,
        Clocks,
        Scores,
        Prose,
        Remarks,
        Glyphs,
        Variations,
        NullMoves,
        Repeats,
        StrayText,
        Faults,
    ]
};

/// In these, `T` stands for a clock, `S` for a score, `W` for a whole number and `F` for a fraction.
const CLOCKS: [&str; 9] = [
    "[%clk T]",
    " [%clk T] ",
    "[%clk T][%timestamp W]",
    "[%clk T] [%emt T]",
    "[%clk W:W5]",
    "[%clk 0:W5.W5]",
    "[%clkc T]",
    "T",
    "[%timestamp W]",
];
const SCORES: [&str; 16] = [
    " [%eval S] [%clk T] ",
    "[%eval S]",
    "[%eval W,W]",
    "[%eval -W,W] [%emt T]",
    "[%eval W]",
    "[%eval S/W]",
    "S/W Fs",
    "S/W W",
    "S/W W:W5",
    "-W/W Wms",
    "(e2-e4 e7-e5) S/W W",
    "S W/W W W",
    "d=W, mt=T, tl=W, pv=e4 e5 Nf3, wv=S,",
    "W:S",
    "book",
    "+1000.0W/W F",
];
const PROSE: [&str; 9] = [
    "Morphy",
    "",
    " White takes the centre at once, and opens a path for the queen and the bishop on the kingside. ",
    "One line,\nand another.\n\nA new paragraph.",
    "\nAfter a break",
    "quoting [Event \"x\"] and 1-0 (or not",
    "é ½ \t; \\",
    "[%cal Ge2e4] arrows [%csl Rd5]",
    "[%evp 0,4,18,31,32767,-29998,-9]",
];
const FAULTS: [&str; 10] = ["Ke9", "Qxh9", "Kd4", "{never closed", "(1. d4", ")", "resigned", "(Ka1)", "5254", "\u{1}"];
const STRAY_TEXT: [&str; 7] =
    ["{A remark}", "; a line", "% an escape", "Round two", "[Event \"", "$1 (1. d4)", "\u{feff}"];
const ODD_TAGS: [&str; 14] = [
    "[White \"Twice\"]",
    "[Annotator \"O\\\"Tarn \\\\\"]",
    "[Annotator \"stray \" quote\"]",
    "[Annotator Unquoted Name]",
    "[ Opening  \"Spaced\" ]",
    "[Opening \"\"]",
    "[t[ \"\"]",
    "[Board \"3\"] words after it",
    "[Board \"007\"]",
    "[Candidate \"Aldor\"]",
    "[fen \"?\"]",
    "[Variant \"Standard\"]",
    "[Variant \"From Position\"]",
    "[BlackTeam \"Fenwick\"]",
];
/// The first three are parts of the usual start's FEN.
const PLAYERS: [&str; 9] =
    ["rnb", "rnbqkbnr", "8/8", "Aldor, Bo", "Aldor,B", "Quenn, Ida", "Hübner, Robert", "?", "Zephyr 2.1"];

pub struct File {
    pub text: String,
    /// How many plies each game has, unless a feature leaves that or the games' bounds open.
    pub plies: Option<Vec<usize>>,
}

struct Maker<'a> {
    random: &'a mut Random,
    /// Each with the share of games that have it, as one in so many.
    features: Vec<(Feature, usize)>,
    most_plies: usize,
    clock: &'static str,
    score: &'static str,
    last_moves: Vec<Move>,
}

pub fn make(random: &mut Random, games: usize, most_plies: usize) -> File {
    let features = (0..random.below(6)).map(|_| (random.pick(&FEATURES), random.pick(&[1, 1, 3, 20]))).collect();
    let styles: Vec<Style> = (0..random.pick(&[1, 1, 1, 3]))
        .map(|_| {
            let rarity = random.pick(&[1000, 25, 25, 4]);
            Style::random(random, rarity)
        })
        .collect();
    write(random, features, &styles, games, most_plies)
}

/// How many files it takes to cross each feature with each way of numbering Black's moves, in wrapped and in long lines.
pub const CROSSINGS: usize = FEATURES.len() * BlackNumbers::ALL.len() * 2;

/// One of those files. A quick path is taken only where nothing else is unusual, which random files seldom manage.
pub fn crossing(random: &mut Random, number: usize) -> File {
    let mut style = Style::random(random, usize::MAX);
    style.width = [usize::MAX, 79][number % 2];
    style.black_numbers = BlackNumbers::ALL[number / 2 % BlackNumbers::ALL.len()];
    write(random, vec![(FEATURES[number / 2 / BlackNumbers::ALL.len() % FEATURES.len()], 1)], &[style], 3, 60)
}

/// The same ordinary games in any style, perhaps with a clock after each move.
pub fn in_style(style: &Style, has_clocks: bool) -> String {
    let features = has_clocks.then_some((Feature::Clocks, 1)).into_iter().collect();
    write(&mut Random(1), features, std::slice::from_ref(style), 300, 100).text
}

fn write(
    random: &mut Random,
    features: Vec<(Feature, usize)>,
    styles: &[Style],
    games: usize,
    most_plies: usize,
) -> File {
    let clock = random.pick(&CLOCKS);
    let score = random.pick(&SCORES);
    let mut maker = Maker { random, features, most_plies, clock, score, last_moves: Vec::new() };

    let mut text = String::new();
    let mut plies = Vec::new();
    for _ in 0..games {
        let style = &styles[maker.random.below(styles.len())];
        let (game, length) = maker.game(style);
        text += &game.replace('\n', style.newline);
        plies.push(length);
    }
    let leaves_open = |&(feature, _): &(Feature, usize)| {
        matches!(
            feature,
            Feature::NoTags | Feature::OddTags | Feature::StrayText | Feature::Faults | Feature::NullMoves
        )
    };
    let is_certain = !maker.features.iter().any(leaves_open) && styles.iter().all(Style::is_unambiguous);
    File { text, plies: is_certain.then_some(plies) }
}

fn fen(position: &VariantPosition) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

fn after(start: &VariantPosition, moves: &[Move]) -> VariantPosition {
    moves.iter().fold(start.clone(), |position, &played| position.play(played).unwrap())
}

impl Maker<'_> {
    fn has(&mut self, feature: Feature) -> bool {
        self.features.iter().any(|&(own, rarity)| own == feature && self.random.below(rarity) == 0)
    }

    /// Random legal moves. Openings repeat, and castling and captures en passant are never missed for long.
    fn playout(&mut self, start: &VariantPosition, most: usize) -> Vec<Move> {
        let mut position = start.clone();
        let mut moves = Vec::new();
        while moves.len() < most
            && let legal = position.legal_moves()
            && !legal.is_empty()
        {
            let rare =
                legal.iter().find(|played| played.is_castle() || played.is_en_passant() || played.is_promotion());
            let choices = if moves.len() < 4 { legal.len().min(3) } else { legal.len() };
            let played =
                rare.copied().filter(|_| self.random.below(2) == 0).unwrap_or(legal[self.random.below(choices)]);
            position.play_unchecked(played);
            moves.push(played);
        }
        moves
    }

    /// A start, and the tags that give it.
    fn start(&mut self) -> (VariantPosition, Vec<(&'static str, String)>) {
        if self.has(Feature::Variants) {
            let variant = self.random.pick(&Variant::ALL);
            (VariantPosition::new(variant), vec![("Variant", variant.to_string())])
        } else if self.has(Feature::Chess960) {
            let board = Board::chess960(self.random.below(960) as u32);
            let setup = Setup { castling_rights: board.rooks(), board, ..Setup::default() };
            let start = VariantPosition::from_setup(Variant::Chess, setup, CastlingMode::Chess960).unwrap();
            (start.clone(), vec![("Variant", "Chess960".to_owned()), ("FEN", fen(&start))])
        } else if self.has(Feature::FenStart) {
            let plies = self.random.pick(&[0, 0, 7, 30, 121]);
            let moves = self.playout(&VariantPosition::default(), plies);
            let start = after(&VariantPosition::default(), &moves);
            (start.clone(), vec![("SetUp", "1".to_owned()), ("FEN", fen(&start))])
        } else {
            (VariantPosition::default(), Vec::new())
        }
    }

    fn tags(&mut self, result: &str, end: &VariantPosition) -> Vec<(&'static str, String)> {
        let random = &mut *self.random;
        let white = random.pick(&PLAYERS);
        let mut tags = vec![
            ("Event", random.pick(&["Open", "Rated Blitz game", "?"]).to_owned()),
            ("Site", random.pick(&["Fenwick", "https://lichess.org/Ab3dEf9h", "Chess.com"]).to_owned()),
            ("Date", random.pick(&["2023.07.09", "2024.02.29", "2023.??.??", "????.??.??", "01/02/2024"]).to_owned()),
            ("Round", format!("{}.{}", 1 + random.below(3), 1 + random.below(12))),
            ("White", white.to_owned()),
            ("Black", random.pick(&PLAYERS).to_owned()),
            ("Result", result.to_owned()),
            ("WhiteElo", (1000 + random.below(2000)).to_string()),
            ("BlackElo", random.pick(&["2100", "1500?", "?", "0"]).to_owned()),
            ("ECO", format!("B{:02}", random.below(30))),
            ("TimeControl", random.pick(&["180+2", "90+30", "40/7200:3600", "-", "1/86400", "soon"]).to_owned()),
            ("UTCDate", format!("2023.07.{:02}", 1 + random.below(28))),
            ("UTCTime", format!("12:{:02}:07", random.below(60))),
            ("WhiteRatingDiff", format!("{:+}", random.below(21) as i32 - 10)),
        ];
        let mut kept = 0..;
        tags.retain(|_| kept.next() == Some(0) || random.below(8) > 0);
        if self.has(Feature::EchoingTags) {
            tags.push(("Termination", format!("{white} won on time")));
            tags.push((self.random.pick(&["CurrentPosition", "Opening"]), fen(end)));
            tags.push(("Annotator", white.to_owned()));
        }
        tags
    }

    fn filled(&mut self, template: &str) -> String {
        let random = &mut *self.random;
        let field = |letter| {
            let size = random.pick(&[1, 10, 10, 400]);
            let [whole, minutes, seconds] = [size, 60, 60].map(|bound| random.below(bound));
            let sign = random.pick(&["", "+", "-"]);
            match (letter, random.below(8)) {
                ('T', 0) => format!("0:{minutes:02}:{seconds:02}.{}", whole % 10),
                ('T', _) => format!("{}:{minutes:02}:{seconds:02}", whole % 2),
                ('S', 0) => [format!("#{sign}{whole}"), format!("{sign}M{whole}")][seconds % 2].clone(),
                ('S', _) => format!("{sign}{whole}.{minutes:02}"),
                ('F', _) => format!("{whole}.{minutes:03}"),
                ('W', _) => (whole % 6).to_string(),
                _ => letter.to_string(),
            }
        };
        template.chars().map(field).collect()
    }

    /// The comment after a move, if any. `has` says which features the game has.
    fn comment(&mut self, has: &[Feature]) -> Option<String> {
        if has.contains(&Feature::Prose) && self.random.below(6) == 0 {
            Some(self.random.pick(&PROSE).to_owned())
        } else if has.contains(&Feature::Remarks) && self.random.below(6) == 0 {
            Some(PROSE[0].to_owned())
        } else if has.contains(&Feature::Scores) {
            Some(self.filled(self.score))
        } else {
            has.contains(&Feature::Clocks).then(|| self.filled(self.clock))
        }
    }

    /// A mainline or a variation whose first move has this number.
    fn line(
        &mut self,
        style: &Style,
        has: &[Feature],
        start: &VariantPosition,
        mut number: u32,
        moves: &[Move],
    ) -> String {
        let mut text = String::new();
        let mut position = start.clone();
        // What has come since the last move, and the gap that it asks for.
        let [mut after_glyph, mut after_comment, mut after_variation] = [false, false, true];
        let mut gap = "";
        for &played in moves {
            let mut happens = |feature, rarity| has.contains(&feature) && self.random.below(rarity) == 0;
            let (has_glyph, has_variation) = (happens(Feature::Glyphs, 5), happens(Feature::Variations, 8));
            let (has_fault, is_null) = (happens(Feature::Faults, 25), happens(Feature::NullMoves, 30));
            let comment = self.comment(has);
            let is_black = position.turn().is_black();
            let is_numbered = match style.black_numbers {
                _ if !is_black => true,
                BlackNumbers::Always => true,
                BlackNumbers::Never => false,
                BlackNumbers::AfterVariations => after_variation,
                BlackNumbers::AfterComments => after_variation || after_comment,
                BlackNumbers::AfterAnyAnnotation => after_variation || after_comment || after_glyph,
                BlackNumbers::AroundAnnotations => {
                    after_variation || after_comment || after_glyph || has_glyph || comment.is_some()
                }
            };
            text += if is_black || gap.is_empty() || style.before_pair.is_empty() { gap } else { style.before_pair };
            if let Some(dots) = style.dots.filter(|_| is_numbered) {
                text += &format!("{number}{}{}", dots[usize::from(is_black)], style.after_number);
            }
            text += &if is_null { style.null_move.to_owned() } else { style.spell(&position, played) };
            (after_glyph, after_comment, after_variation, gap) =
                (has_glyph, comment.is_some(), has_variation, style.space);
            if has_glyph {
                text += self.random.pick(if style.has_marks {
                    &["!", "?!", " +-", " $14"]
                } else {
                    &[" $1", " $6", " ±", " $140"]
                });
            }
            if let Some(comment) = comment {
                text += &format!("{}{{{comment}}}", style.before_comment);
                gap = style.after_comment;
            }
            if has_variation {
                let other = self.playout(&position, 3);
                let line = self.line(style, has, &position, number, &other);
                text += &format!(" ({0}{line}{0})", style.within_parentheses);
                gap = style.space;
            }
            if has_fault {
                text += &format!(" {}", self.random.pick(&FAULTS));
            }
            position.play_unchecked(played);
            number += u32::from(is_black);
        }
        text
    }

    /// A game's text with line feeds, and its plies.
    fn game(&mut self, style: &Style) -> (String, usize) {
        let has: Vec<Feature> = FEATURES.into_iter().filter(|&feature| self.has(feature)).collect();
        let (start, start_tags) = if has.contains(&Feature::NoTags) { Default::default() } else { self.start() };
        let mut moves = Vec::new();
        if has.contains(&Feature::Repeats) && start_tags.is_empty() {
            moves.extend(self.last_moves.iter().take(self.random.pick(&[9, usize::MAX])));
        }
        let more = self.random.below(self.most_plies + 1).saturating_sub(moves.len());
        moves.extend(self.playout(&after(&start, &moves), more));
        if start_tags.is_empty() {
            self.last_moves.clone_from(&moves);
        }
        moves.truncate(if has.contains(&Feature::NoMoves) { 0 } else { usize::MAX });

        let result = self.random.pick(&["1-0", "0-1", "1/2-1/2", "*"]);
        let tags = self.tags(result, &after(&start, &moves)).into_iter().chain(start_tags);
        let mut tags: Vec<String> = tags.map(|(name, value)| format!("[{name} \"{value}\"]")).collect();
        if has.contains(&Feature::OddTags) {
            tags.insert(self.random.below(tags.len() + 1), self.random.pick(&ODD_TAGS).to_owned());
        }
        let head = if has.contains(&Feature::NoTags) {
            String::new()
        } else {
            tags.join(style.between_tags) + style.before_moves
        };

        let mut movetext = String::new();
        if has.contains(&Feature::Prose) && self.random.below(3) == 0 {
            movetext = format!("{{{}}} ", self.random.pick(&PROSE));
        }
        let number = if style.counts_from_one { 1 } else { start.fullmoves().get() };
        movetext += &self.line(style, &has, &start, number, &moves);
        if style.has_result {
            movetext += if movetext.is_empty() { "" } else { style.before_result };
            movetext += &if result == "1/2-1/2" { style.draw.to_owned() } else { result.replace('-', style.dash) };
        }
        let mut text = head + &style.wrapped(&movetext) + style.after_game;
        if has.contains(&Feature::StrayText) {
            let places = [0, text.trim_end().len(), text.len(), text.find('\n').map_or(0, |end| end + 1)];
            let stray = format!("{}{}", self.random.pick(&STRAY_TEXT), self.random.pick(&["\n", "\n\n"]));
            text.insert_str(self.random.pick(&places), &stray);
        }
        (text, moves.len())
    }
}
