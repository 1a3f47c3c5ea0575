//! Writes one move in a style's notation.

use std::sync::LazyLock;

use shakmaty::{CastlingSide, Color, Move, Role, Square};

use super::formatter::{Formatter, MoveText, TextBuffer};
use super::style::{Notation, SameFile, Style, StyleOption};
use crate::game::Ply;

/// Writes a move in standard SAN.
pub(crate) fn write_move(ply: Ply, out: &mut Vec<u8>) {
    static STANDARD: LazyLock<Formatter> = LazyLock::new(|| Formatter::new(Style::default()));
    let mut move_text = MoveText::new();
    STANDARD.write_move(ply, Color::White, &mut move_text);
    move_text.write(out);
}

#[inline(always)]
fn name(square: Square) -> [u8; 2] {
    [b'a' + square.file() as u8, b'1' + square.rank() as u8]
}

impl Formatter {
    #[inline(always)]
    pub(crate) fn write_move<const N: usize>(&self, ply: Ply, mover: Color, out: &mut TextBuffer<N>) {
        let (true, Some(Move::Normal { role, from, capture, to, promotion: None })) = (self.standard_san, ply.played)
        else {
            let mut text = MoveText::new();
            self.write_any_move(ply, mover, &mut text);
            return text.as_bytes().iter().for_each(|&byte| out.put([byte], 1));
        };
        let pawn = role == Role::Pawn;
        let captures = capture.is_some();
        out.put([b" PNBRQK"[role as usize]], (!pawn).into());
        out.put(
            [name(from)[0]],
            (ply.names_file | pawn & captures | ply.names_rank & !self.style.is_usual(StyleOption::SameFile)).into(),
        );
        out.put([name(from)[1]], ply.names_rank.into());
        out.put([b'x'], captures.into());
        out.put(name(to), 2);
        out.push(&self.checks[ply.check as usize]);
    }

    #[inline(never)]
    fn write_any_move(&self, ply: Ply, mover: Color, out: &mut MoveText) {
        let pieces = &self.pieces[usize::from(mover.is_black())];
        match ply.played {
            Some(Move::Normal { role, from, capture, to, promotion }) => {
                self.write_path(ply, role, [from, to], capture.is_some(), mover, out);
                if let Some(role) = promotion {
                    for &byte in self.text(StyleOption::Promotion).as_bytes() {
                        match byte {
                            b'Q' => out.push(&pieces[role as usize - 1]),
                            b'q' => out.put([role.char() as u8], 1),
                            _ => out.put([byte], 1),
                        }
                    }
                }
            }
            Some(Move::EnPassant { from, to }) => {
                self.write_path(ply, Role::Pawn, [from, to], true, mover, out);
                out.push(self.text(StyleOption::EnPassant));
            }
            Some(Move::Castle { king, rook }) => self.write_castling(king, rook, mover, out),
            Some(Move::Put { role, to }) => {
                out.push(if role == Role::Pawn {
                    self.text(StyleOption::PawnDrop)
                } else {
                    &pieces[role as usize - 1]
                });
                out.put([b'@'], 1);
                out.put(name(to), 2);
            }
            None => out.push(self.text(StyleOption::Null)),
        }
        out.push(&self.checks[ply.check as usize]);
    }

    #[inline(always)]
    fn write_path(
        &self,
        ply: Ply,
        role: Role,
        [from, to]: [Square; 2],
        captures: bool,
        mover: Color,
        out: &mut MoveText,
    ) {
        let pawn = role == Role::Pawn;
        let mut letter = true;
        let mut file = ply.names_file | pawn & captures;
        let mut rank = ply.names_rank;
        let mut hyphen = false;
        match self.style.get() {
            Notation::San => file |= rank & (self.style.get::<SameFile>() == SameFile::Square),
            Notation::LongWithHyphen => (file, rank, hyphen) = (true, true, true),
            Notation::Long => (file, rank) = (true, true),
            Notation::Coordinates => (letter, file, rank) = (false, true, true),
            Notation::CoordinatesWithHyphen => (letter, file, rank, hyphen) = (false, true, true, true),
            Notation::PieceWithFile => file |= !pawn,
            Notation::PieceWithRank => rank |= !pawn,
            Notation::PieceWithSquare => (file, rank) = (file | !pawn, rank | !pawn),
        }
        if letter {
            out.push(&self.pieces[usize::from(mover.is_black())][role as usize - 1]);
        }
        out.put([name(from)[0]], file.into());
        out.put([name(from)[1]], rank.into());
        out.push_if(captures, self.text(if pawn { StyleOption::PawnCapture } else { StyleOption::PieceCapture }));
        out.put([b'-'], usize::from(hyphen & !captures));
        out.put(name(to), 2);
    }

    fn write_castling(&self, king: Square, rook: Square, mover: Color, out: &mut MoveText) {
        let side = CastlingSide::from_king_side(king < rook);
        match self.text(StyleOption::Castling).as_bytes() {
            word @ [b'e', ..] => {
                let to = if word == b"e1g1" { side.king_to(mover) } else { rook };
                let ply = Ply { names_file: true, names_rank: true, ..Ply::default() };
                self.write_path(ply, Role::King, [king, to], false, mover, out);
            }
            word => {
                let longer = if side.is_queen_side() { &word[1..] } else { &[] };
                word.iter().chain(longer).for_each(|&byte| out.put([byte], 1));
            }
        }
    }
}
