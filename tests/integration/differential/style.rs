//! The ways in which programs and people lay PGN out. Every option of the library's style has its counterpart here,
//! but the text is written by other code.

use plypack::shakmaty::san::{San, SanPlus};
use plypack::shakmaty::variant::VariantPosition;
use plypack::shakmaty::{Move, Position, Role};

use crate::random::Random;

/// When Black's move gets a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlackNumbers {
    AfterComments,
    AfterVariations,
    AfterAnyAnnotation,
    /// After any annotation, and for a move that has one of its own.
    AroundAnnotations,
    Always,
    Never,
}

impl BlackNumbers {
    pub const ALL: [Self; 6] = {
        use BlackNumbers::*;
        [AfterComments, AfterVariations, AfterAnyAnnotation, AroundAnnotations, Always, Never]
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    San,
    /// With the piece's letter or not, and with a hyphen or not.
    BothSquares(bool, bool),
    /// Whether a piece other than a pawn always names its file, and its rank.
    Overspecified(bool, bool),
}

#[derive(Clone, Debug)]
pub struct Style {
    pub newline: &'static str,
    pub between_tags: &'static str,
    pub before_moves: &'static str,
    pub after_game: &'static str,
    pub space: &'static str,
    /// What follows White's number and Black's. `None` is for moves without numbers.
    pub dots: Option<[&'static str; 2]>,
    pub after_number: &'static str,
    pub black_numbers: BlackNumbers,
    pub before_pair: &'static str,
    pub counts_from_one: bool,
    /// Whether the glyphs 1 to 6 are written as `!?` and the like.
    pub has_marks: bool,
    pub before_comment: &'static str,
    pub after_comment: &'static str,
    pub within_parentheses: &'static str,
    pub before_result: &'static str,
    pub has_result: bool,
    pub dash: &'static str,
    pub draw: &'static str,
    pub null_move: &'static str,
    /// The longest line, and whether a line may break within a comment.
    pub width: usize,
    pub wraps_comments: bool,
    notation: Notation,
    pieces: [&'static str; 6],
    capture: &'static str,
    promotion: &'static str,
    castling: &'static str,
    checks: [&'static str; 2],
    en_passant: &'static str,
}

impl Style {
    /// Export format, with each option changed once in about `rarity` styles.
    pub fn random(random: &mut Random, rarity: usize) -> Self {
        use Notation::*;
        macro_rules! choose {
            ($usual:expr, $($other:expr),+) => {
                if random.below(rarity) == 0 { random.pick(&[$($other),+]) } else { $usual }
            };
        }
        let black_dots = choose!("...", ". ...", "…", "..", "....", " ...", ".");
        Self {
            newline: choose!("\n", "\r\n", "\r\n", "\r", "\r\r\n", " \n", " \r\n"),
            between_tags: choose!("\n", " ", "", "\n\n"),
            before_moves: choose!("\n\n", "\n", " ", "\n\n\n", "\n\n\n\n\n", "", "\n\n "),
            after_game: choose!("\n\n", "\n", "\n\n\n", " \n\n", " \n", "\n\n\n\n"),
            space: choose!(" ", "\u{a0}", "  ", "\t", "\n"),
            dots: choose!(Some("."), Some(""), None, None, Some(" ."), Some(")")).map(|dot| [dot, black_dots]),
            after_number: choose!(" ", "", "", "\u{a0}", "\t", "  "),
            black_numbers: random.pick(&BlackNumbers::ALL),
            before_pair: choose!("", "\n", "  ", " \n"),
            counts_from_one: choose!(false, true),
            has_marks: choose!(false, true),
            before_comment: choose!(" ", "", "\n", " \n", "\n\n", "  "),
            after_comment: choose!(" ", "", "\n", " \n", "\n\n", "  "),
            within_parentheses: choose!("", " ", "\n"),
            before_result: choose!(" ", "  ", "\n", "\n\n", " \n"),
            has_result: choose!(true, false),
            dash: choose!("-", "–", ":", " - "),
            draw: choose!("1/2-1/2", "½-½", "1/2", "0.5-0.5"),
            null_move: choose!("--", "Z0", "0000", "---"),
            width: random.pick(&[usize::MAX, usize::MAX, 79, 80, 60]),
            wraps_comments: random.below(2) == 0,
            notation: choose!(
                San,
                BothSquares(true, true),
                BothSquares(true, false),
                BothSquares(false, true),
                BothSquares(false, false),
                Overspecified(true, false),
                Overspecified(false, true),
                Overspecified(true, true)
            ),
            pieces: choose!(
                ["", "N", "B", "R", "Q", "K"],
                ["", "♘", "♗", "♖", "♕", "♔"],
                ["", "♞", "♝", "♜", "♛", "♚"],
                ["", "n", "B", "r", "q", "k"],
                ["P", "N", "B", "R", "Q", "K"]
            ),
            capture: choose!("x", "", ":", "X", "×", "-"),
            promotion: choose!("=Q", "Q", "=q", "(Q)", "/Q"),
            castling: choose!("O-O", "0-0", "o-o", "OO", "O–O"),
            checks: choose!(["+", "#"], ["", ""], ["+", "++"], ["+", "+"], ["†", "‡"]),
            en_passant: choose!("", " e.p.", "e.p.", "ep"),
        }
    }

    /// Whether a reader can be sure of each game's bounds and moves. `1)e4` closes a variation, for example.
    pub fn is_unambiguous(&self) -> bool {
        self.has_result && self.dots.is_none_or(|[dot, _]| dot.contains('.') || self.after_number == " ")
    }

    pub fn spell(&self, position: &VariantPosition, played: Move) -> String {
        let SanPlus { san, suffix } = SanPlus::from_move(position.clone(), played);
        let check = suffix.map_or("", |suffix| self.checks[usize::from(suffix.char() == '#')]);
        let word = match (san, played.from()) {
            (San::Castle(_), _) if self.notation == Notation::BothSquares(false, false) => {
                played.to_uci(position.castles().mode()).to_string()
            }
            (San::Castle(side), _) => {
                let longer: String = self.castling.chars().skip(1).filter(|_| side.is_queen_side()).collect();
                format!("{}{longer}", self.castling)
            }
            (San::Normal { role, file, rank, capture, to, promotion }, Some(from)) => {
                let is_piece = role != Role::Pawn;
                let (has_letter, names_file, names_rank, has_hyphen) = match self.notation {
                    Notation::San => (true, false, false, false),
                    Notation::BothSquares(has_letter, has_hyphen) => (has_letter, true, true, has_hyphen),
                    Notation::Overspecified(file, rank) => (true, file && is_piece, rank && is_piece, false),
                };
                let mut word = String::from(if has_letter { self.pieces[role as usize - 1] } else { "" });
                word.extend((names_file || file.is_some()).then_some(from.file().char()));
                word.extend((names_rank || rank.is_some()).then_some(from.rank().char()));
                word += if capture { self.capture } else { &"-"[..has_hyphen.into()] };
                word += &to.to_string();
                if let Some(role) = promotion {
                    word += &self
                        .promotion
                        .replace('q', &role.char().to_string())
                        .replace('Q', &role.upper_char().to_string());
                }
                word + if played.is_en_passant() { self.en_passant } else { "" }
            }
            _ => san.to_string(),
        };
        word + check
    }

    /// Breaks lines at blanks, so that none is longer than the width where that can be helped.
    pub fn wrapped(&self, movetext: &str) -> String {
        let mut text = String::new();
        let mut column = 0;
        let mut is_in_comment = false;
        for (place, word) in movetext.split(' ').enumerate() {
            let may_break = !word.is_empty() && (self.wraps_comments || !is_in_comment);
            let breaks = may_break && column > 0 && column + 1 + word.len() > self.width;
            if place > 0 {
                text.push(if breaks { '\n' } else { ' ' });
                column = if breaks { 0 } else { column + 1 };
            }
            text += word;
            column = word.rfind('\n').map_or(column + word.len(), |end| word.len() - end - 1);
            is_in_comment = word.rfind(['{', '}']).map_or(is_in_comment, |brace| word.as_bytes()[brace] == b'{');
        }
        text
    }
}
