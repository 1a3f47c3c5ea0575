//! Writes one move in a style's notation.

use std::sync::LazyLock;

use shakmaty::{CastlingSide, Color, Move, Role, Square};

use super::pen::Pen;
use super::style::{Knob, Style};
use crate::game::{Check, Ply};

/// Writes a move in standard SAN.
pub(crate) fn write_move(ply: Ply, out: &mut Vec<u8>) {
    static STANDARD: LazyLock<Pen> = LazyLock::new(|| Pen::new(Style::default()));
    STANDARD.write_move(ply, Color::White, out);
}

#[inline(always)]
fn name(square: Square) -> [u8; 2] {
    [b'a' + square.file() as u8, b'1' + square.rank() as u8]
}

/// Writes a byte if `wanted`, without a branch.
#[inline(always)]
fn push_if(wanted: bool, byte: u8, out: &mut Vec<u8>) {
    let end = out.len() + usize::from(wanted);
    out.push(byte);
    out.truncate(end);
}

impl Pen {
    #[inline(always)]
    pub(super) fn write_move(&self, ply: Ply, mover: Color, out: &mut Vec<u8>) {
        let pieces = &self.pieces[usize::from(mover.is_black())];
        match ply.played {
            Some(Move::Normal { role, from, capture, to, promotion }) => {
                self.write_path(ply, role, [from, to], capture.is_some(), mover, out);
                if let Some(role) = promotion {
                    for &byte in self.word(Knob::Promotion).as_bytes() {
                        match byte {
                            b'Q' => pieces[role as usize - 1].write(out),
                            b'q' => out.push(role.char() as u8),
                            _ => out.push(byte),
                        }
                    }
                }
            }
            Some(Move::EnPassant { from, to }) => {
                self.write_path(ply, Role::Pawn, [from, to], true, mover, out);
                self.word(Knob::EnPassant).write(out);
            }
            Some(Move::Castle { king, rook }) => self.write_castling(king, rook, mover, out),
            Some(Move::Put { role, to }) => {
                if role == Role::Pawn { self.word(Knob::PawnDrop) } else { &pieces[role as usize - 1] }.write(out);
                out.push(b'@');
                out.extend_from_slice(&name(to));
            }
            None => self.word(Knob::Null).write(out),
        }
        match ply.check {
            Check::None => {}
            Check::Double if self.style.get(Knob::DoubleCheck) != 0 => self.word(Knob::DoubleCheck).write(out),
            Check::Single | Check::Double => self.word(Knob::Check).write(out),
            Check::Mate => self.word(Knob::Mate).write(out),
        }
    }

    #[inline(always)]
    fn write_path(
        &self,
        ply: Ply,
        role: Role,
        [from, to]: [Square; 2],
        captures: bool,
        mover: Color,
        out: &mut Vec<u8>,
    ) {
        let pawn = role == Role::Pawn;
        let (mut letter, mut file, mut rank, mut hyphen) =
            (true, ply.names_file | pawn & captures, ply.names_rank, false);
        match self.style.get(Knob::Form) {
            0 => file |= rank & (self.style.get(Knob::SameFile) != 0),
            form @ 1..=4 => (letter, file, rank, hyphen) = (form < 3, true, true, form == 1 || form == 4),
            form => (file, rank) = (file | (!pawn & (form != 6)), rank | (!pawn & (form != 5))),
        }
        if letter {
            self.pieces[usize::from(mover.is_black())][role as usize - 1].write(out);
        }
        push_if(file, name(from)[0], out);
        push_if(rank, name(from)[1], out);
        let mark = self.word(if pawn { Knob::PawnCapture } else { Knob::PieceCapture });
        let end = out.len() + if captures { mark.len() } else { 0 };
        mark.write(out);
        out.truncate(end);
        if hyphen && !captures {
            out.push(b'-');
        }
        out.extend_from_slice(&name(to));
    }

    fn write_castling(&self, king: Square, rook: Square, mover: Color, out: &mut Vec<u8>) {
        let side = CastlingSide::from_king_side(king < rook);
        match self.word(Knob::Castling).as_bytes() {
            word @ [b'e', ..] => {
                let to = if word == b"e1g1" { side.king_to(mover) } else { rook };
                let ply = Ply { names_file: true, names_rank: true, ..Ply::default() };
                self.write_path(ply, Role::King, [king, to], false, mover, out);
            }
            word => {
                out.extend_from_slice(word);
                if side.is_queen_side() {
                    out.extend_from_slice(&word[1..]);
                }
            }
        }
    }
}
