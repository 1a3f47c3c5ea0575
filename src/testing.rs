//! Seeded games for property tests, written by shakmaty rather than by the code under test.

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{Board, CastlingMode, EnPassantMode, Move, Position, Role, Setup};

use crate::random::Random;
use crate::{Archive, Game, Level, Options, Query};

pub(crate) fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len())]
}

pub(crate) fn chess960(random: &mut Random) -> VariantPosition {
    let board = Board::chess960(random.below(960) as u32);
    let setup = Setup { castling_rights: board.rooks(), board, ..Setup::default() };
    VariantPosition::from_setup(Variant::Chess, setup, CastlingMode::Chess960).unwrap()
}

/// Random legal moves, with a liking for the rare kinds.
pub(crate) fn playout(random: &mut Random, start: &VariantPosition, most: usize) -> Vec<Move> {
    let mut position = start.clone();
    let next = || {
        let legal = Some(position.legal_moves()).filter(|legal| !legal.is_empty())?;
        let rare =
            legal.iter().find(|legal| legal.is_castle() || legal.is_en_passant()).filter(|_| random.below(2) == 0);
        let played = rare.copied().unwrap_or_else(|| pick(random, &legal));
        position.play_unchecked(played);
        Some(played)
    };
    std::iter::from_fn(next).take(most).collect()
}

/// One way of writing PGN, as some program or person has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Habits {
    newline: &'static str,
    space: &'static str,
    numbers: [&'static str; 2],
    castle: &'static str,
    promotion: &'static str,
    capture: &'static str,
    checks: [&'static str; 2],
    en_passant: &'static str,
    /// SAN, figurines, long algebraic or UCI.
    notation: usize,
    width: usize,
    gaps: [usize; 2],
    pub(crate) annotations: bool,
}

impl Habits {
    pub(crate) const CLEAN: Self = Self {
        newline: "\n",
        space: " ",
        numbers: [". ", ""],
        castle: "O",
        promotion: "=",
        capture: "x",
        checks: ["+", "#"],
        en_passant: "",
        notation: 0,
        width: usize::MAX,
        gaps: [2, 2],
        annotations: false,
    };

    pub(crate) fn annotated(self) -> Self {
        Self { annotations: true, ..self }
    }

    pub(crate) fn random(random: &mut Random) -> Self {
        Self {
            newline: pick(random, &["\n", "\r\n", "\r"]),
            space: pick(random, &[" ", " ", "\u{a0}", "\t", "  "]),
            numbers: pick(
                random,
                &[
                    [". ", ""],
                    [".", ""],
                    [" ", ""],
                    ["", ""],
                    [". ", "... "],
                    [". ", ". ... "],
                    [". ", "… "],
                    [".", "..."],
                    [") ", ""],
                ],
            ),
            castle: pick(random, &["O", "0", "o"]),
            promotion: pick(random, &["=", ""]),
            capture: pick(random, &["x", "x", "", ":"]),
            checks: pick(random, &[["+", "#"], ["", ""], ["+", "++"], ["+", "+"]]),
            en_passant: pick(random, &["", " e.p.", "ep"]),
            notation: pick(random, &[0, 0, 1, 2, 3]),
            width: pick(random, &[usize::MAX, 79, 60]),
            gaps: [1 + random.below(3), 1 + random.below(3)],
            annotations: random.below(2) == 0,
        }
    }

    fn spell(&self, position: &VariantPosition, played: Move) -> String {
        let san = SanPlus::from_move(position.clone(), played);
        let mut text = match (self.notation, played.from()) {
            (3, _) => played.to_uci(position.castles().mode()).to_string(),
            _ if played.is_castle() => san.san.to_string().replace('O', self.castle),
            (2, Some(from)) => {
                let letter =
                    if played.role() == Role::Pawn { String::new() } else { played.role().upper_char().to_string() };
                let promotion = played.promotion().map_or(String::new(), |role| format!("={}", role.upper_char()));
                format!("{letter}{from}{}{}{promotion}", if played.is_capture() { "x" } else { "-" }, played.to())
            }
            _ => san.san.to_string(),
        };
        text = text.replace('x', self.capture).replace('=', self.promotion);
        if self.notation == 1 {
            text = text
                .chars()
                .map(|letter| "KQRBN".find(letter).and_then(|index| "♔♕♖♗♘".chars().nth(index)).unwrap_or(letter))
                .collect();
        }
        text + if played.is_en_passant() { self.en_passant } else { "" }
            + san.suffix.map_or("", |suffix| self.checks[usize::from(suffix.char() == '#')])
    }

    fn line(
        &self,
        random: &mut Random,
        start: &VariantPosition,
        moves: &[Move],
        depth: usize,
        words: &mut Vec<String>,
    ) {
        let mut position = start.clone();
        for &played in moves {
            let dots = self.numbers[usize::from(position.turn().is_black())];
            let number = if dots.is_empty() { String::new() } else { format!("{}{dots}", position.fullmoves()) };
            words.push(number + &self.spell(&position, played));
            match if self.annotations { random.below(30) } else { usize::MAX } {
                0 => words.push(
                    pick(random, &["{ (1-0 [x] }", "{[%clk 0:01:02.5]}", "{+0.25/14 0.5s}", "{}", "{a; \u{1}a \0 é}"])
                        .to_owned(),
                ),
                1 => words.push(pick(random, &["$1", "$255", "!?", "+-", "=", "+/-"]).to_owned()),
                2 => words.push(format!(
                    "{{d={}, pv={}, wv=-M3}}",
                    random.below(40),
                    SanPlus::from_move(position.clone(), played)
                )),
                3 if depth < 3 => {
                    let other = playout(random, &position, 4);
                    words.push("(".to_owned());
                    self.line(random, &position, &other, depth + 1, words);
                    words.push(")".to_owned());
                }
                _ => {}
            }
            position.play_unchecked(played);
        }
    }

    /// A game of a random variant, and its mainline.
    pub(crate) fn game(&self, random: &mut Random, variants: &[Variant]) -> (String, Vec<Move>) {
        let variant = pick(random, variants);
        let result = pick(random, &["1-0", "0-1", "1/2-1/2", "*"]);
        let mut tags = vec![
            ("Event", "Test".to_owned()),
            ("White", format!("engine-{}", random.below(9))),
            ("Result", result.to_owned()),
        ];
        tags.push(("WhiteElo", (1000 + random.below(2000)).to_string()));
        let mut start = VariantPosition::new(variant);
        if variant != Variant::Chess {
            tags.push(("Variant", variant.to_string()));
        } else if random.below(4) == 0 {
            start = chess960(random);
            tags.extend([
                ("Variant", "Chess960".to_owned()),
                ("FEN", Fen::from_position(&start, EnPassantMode::Legal).to_string()),
            ]);
        }
        let length = random.below(200);
        let mut words = Vec::new();
        let moves = playout(random, &start, length);
        self.line(random, &start, &moves, 0, &mut words);
        let mut text = tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]")).collect::<Vec<_>>().join("\n")
            + &"\n".repeat(self.gaps[0]);
        let mut column = 0;
        for word in words.iter().map(String::as_str).chain([result]) {
            if column > 0 {
                let fits = column + self.space.len() + word.len() <= self.width;
                text += if fits { self.space } else { "\n" };
                column = if fits { column + self.space.len() } else { 0 };
            }
            text += word;
            column += word.len();
        }
        ((text + &"\n".repeat(self.gaps[1])).replace('\n', self.newline), moves)
    }

    pub(crate) fn file(&self, seed: u64, games: usize) -> Vec<u8> {
        let mut random = Random::new(seed);
        (0..games).flat_map(|_| self.game(&mut random, &[Variant::Chess]).0.into_bytes()).collect()
    }
}

pub(crate) fn options(level: Level, block_bytes: usize) -> Options {
    let mut options = Options::default().level(level).threads(1);
    options.block_bytes = block_bytes;
    options
}

pub(crate) fn compressed(text: &[u8], options: &Options) -> Vec<u8> {
    let mut archive = Vec::new();
    crate::compress(text, &mut archive, options).unwrap();
    archive
}

pub(crate) fn restored(archive: &[u8]) -> crate::Result<Vec<u8>> {
    let mut text = Vec::new();
    crate::decompress(archive, &mut text, 1).map(|_| text)
}

/// The games of a text, by way of an archive that is checked to give it back exactly.
pub(crate) fn games(text: &[u8], options: &Options) -> Vec<Game> {
    // Without the check, whose fallback would hide a fault.
    let archive = compressed(text, &options.clone().raw(true).check(false));
    assert!(restored(&archive).is_ok_and(|back| back == text), "{}", text.escape_ascii());
    let archive = Archive::from_reader(std::io::Cursor::new(archive)).unwrap();
    archive.games(&Query::default()).map(|found| found.unwrap().game).collect()
}
