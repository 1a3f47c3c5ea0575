//! A move as it is written, in any of the usual notations, and the legal move that it means.

use shakmaty::variant::VariantPosition;
use shakmaty::{CastlingSide, File, Move, Position, Rank, Role, Square};

use crate::game::{Cause, GameResult};
use crate::rules::castling_move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Normal { role: Option<Role>, file: Option<File>, rank: Option<Rank>, to: Square, promotion: Option<Role> },
    Castle(CastlingSide),
    Drop(Role, Square),
    Null,
}

struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    #[inline(always)]
    fn eat(&mut self, words: &[&str]) -> bool {
        words.iter().find_map(|word| self.0.strip_prefix(word.as_bytes())).map(|rest| self.0 = rest).is_some()
    }

    #[inline(always)]
    fn take<T>(&mut self, read: impl Fn(char) -> Option<T>) -> Option<T> {
        let (&first, rest) = self.0.split_first()?;
        read(first.into()).inspect(|_| self.0 = rest)
    }

    /// A piece's letter or figurine. A small `b` is a file, unless the piece is a `promotion`.
    fn role(&mut self, promotion: bool) -> Option<Role> {
        const FIGURINES: [Role; 6] = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
        if let [0xe2, 0x99, last @ 0x94..=0x9f, rest @ ..] = self.0 {
            self.0 = rest;
            // A selector of text or emoji style may follow.
            self.eat(&["\u{fe0e}", "\u{fe0f}"]);
            return Some(FIGURINES[usize::from(last - 0x94) % 6]);
        }
        let drops = self.0.get(1) == Some(&b'@');
        self.take(|letter| Role::from_char(letter).filter(|_| letter != 'b' || promotion || drops))
    }

    fn castle(&mut self) -> Option<Written> {
        let letter = *self.0.first().filter(|letter| b"Oo0".contains(letter))?;
        let mut count = 1;
        self.0 = &self.0[1..];
        // In `0-00-1` the result touches the move.
        while count < 2 || !matches!(self.0, [b'0', b'-', b'1', ..]) {
            let mut next = Scanner(self.0);
            next.eat(&["-", "–", "—", "‑"]);
            let Some(rest) = next.0.strip_prefix(&[letter]).filter(|_| count < 4) else { break };
            self.0 = rest;
            count += 1;
        }
        match count {
            2 => Some(Written::Castle(CastlingSide::KingSide)),
            3 => Some(Written::Castle(CastlingSide::QueenSide)),
            _ => None,
        }
    }

    fn piece_move(&mut self) -> Option<Written> {
        let role = self.role(false);
        let drops = self.eat(&["@"]);
        let (mut file, mut rank) = (self.take(File::from_char), self.take(Rank::from_char));
        let mut second = Scanner(self.0);
        second.eat(&["x", "-", ":", "X", "×", "–"]);
        let to = match (second.take(File::from_char), second.take(Rank::from_char)) {
            (Some(to_file), Some(to_rank)) if role.is_some() || file.is_some() => {
                self.0 = second.0;
                Square::from_coords(to_file, to_rank)
            }
            _ => Square::from_coords(file.take()?, rank.take()?),
        };
        if drops {
            return Some(Written::Drop(role.unwrap_or(Role::Pawn), to));
        }
        let mut promotion = None;
        if matches!(to.rank(), Rank::First | Rank::Eighth) && matches!(role, None | Some(Role::Pawn)) {
            let mut next = Scanner(self.0);
            let bracketed = next.eat(&["("]);
            next.eat(&["=", "/"]);
            promotion = next.role(true).filter(|_| !bracketed || next.eat(&[")"]));
            self.0 = if promotion.is_some() { next.0 } else { self.0 };
        }
        Some(Written::Normal { role, file, rank, to, promotion })
    }

    /// Skips the marks of capture, en passant and check after a move. They are never needed to tell moves apart.
    fn marks(&mut self) {
        const EN_PASSANT: [&str; 6] = ["e.p.", " e.p.", "e.p", " e.p", "ep", " ep"];
        self.eat(&[":"]);
        self.eat(&EN_PASSANT);
        // In `e4+-` the plus sign starts an evaluation, and in `Qh5++-` the second one does.
        for _ in 0..2 {
            if !matches!(self.0, [b'+', b'-' | b'=' | b'/', ..] | [b'+', b':', b'-', ..])
                && self.eat(&["+", "#", "†", "‡"])
            {
                self.eat(&EN_PASSANT);
            }
        }
    }
}

impl Written {
    /// The move that `text` starts with, and its length.
    pub(crate) fn parse(text: &[u8]) -> Option<(Self, usize)> {
        let mut scanner = Scanner(text);
        let written = match text.first()? {
            b'-' | b'Z' | b'0' | b'@' | b'n' if scanner.eat(&["---", "--", "Z0", "0000", "@@@@", "null"]) => Self::Null,
            b'O' | b'o' | b'0' => scanner.castle()?,
            b'1'..=b'9' => return None,
            _ => scanner.piece_move()?,
        };
        // `--+` is an evaluation, and `----` a ruled line.
        if written == Self::Null && matches!(scanner.0, [b'+' | b'-', ..]) {
            return None;
        }
        scanner.marks();
        let length = text.len() - scanner.0.len();
        // `N` after a move marks a novelty.
        let runs_on = match scanner.0 {
            [b'N', next, ..] => next.is_ascii_alphanumeric() && text[length - 1].is_ascii_alphanumeric(),
            [next, ..] => next.is_ascii_alphanumeric() && text[length - 1].is_ascii_alphanumeric(),
            [] => false,
        };
        (!runs_on || written != Self::Null && GameResult::parse(scanner.0).is_some()).then_some((written, length))
    }

    pub(super) fn names_a_square(self) -> bool {
        matches!(self, Self::Normal { .. })
    }

    /// The one legal move that fits, or `None` for a null move.
    pub(crate) fn resolve(self, position: &VariantPosition) -> Result<Option<Move>, Cause> {
        let found = match self {
            Self::Null => return Ok(None),
            Self::Castle(side) => castling_move(position, side),
            Self::Drop(role, to) => Some(Move::Put { role, to }).filter(|&drop| position.is_legal(drop)),
            Self::Normal { role, file, rank, to, promotion } => {
                let from = file.zip(rank).map(|(file, rank)| Square::from_coords(file, rank));
                let moving = role.or_else(|| position.board().role_at(from?)).unwrap_or(Role::Pawn);
                // A pawn move that names no file of origin stays on the file of its target.
                let file = file.or((moving == Role::Pawn).then_some(to.file()));
                let candidates = position.san_candidates(moving, to);
                let mut fitting = candidates.iter().filter(|candidate| {
                    candidate.from().is_some_and(|from| {
                        file.is_none_or(|file| file == from.file()) && rank.is_none_or(|rank| rank == from.rank())
                    }) && promotion.is_none_or(|role| candidate.promotion() == Some(role))
                });
                match (fitting.next(), fitting.next()) {
                    (Some(_), Some(_)) => return Err(Cause::AmbiguousMove),
                    (None, _) if moving == Role::King => castling_by_squares(position, from, to),
                    (only, _) => only.copied(),
                }
            }
        };
        found.map(Some).ok_or(Cause::IllegalMove)
    }
}

/// Castling written as the king's own move, or as the king taking its rook.
fn castling_by_squares(position: &VariantPosition, from: Option<Square>, to: Square) -> Option<Move> {
    CastlingSide::ALL.into_iter().find_map(|side| {
        let castle = castling_move(position, side)?;
        (from.is_some() && castle.from() == from && [castle.to(), side.king_to(position.turn())].contains(&to))
            .then_some(castle)
    })
}
