//! Writes one move in a style's notation.

use std::sync::LazyLock;

use shakmaty::{CastlingSide, Color, Move, Role, Square};

use super::pen::{Pen, Phrase};
use super::style::{Knob, Style};
use crate::game::{Check, Ply};

/// Writes a move in standard SAN.
pub(crate) fn write_move(ply: Ply, out: &mut Vec<u8>) {
    static STANDARD: LazyLock<Pen> = LazyLock::new(|| Pen::new(Style::default()));
    let mut phrase = Phrase::new();
    STANDARD.write_move(ply, Color::White, &mut phrase);
    phrase.write(out);
}

#[inline(always)]
fn name(square: Square) -> [u8; 2] {
    [b'a' + square.file() as u8, b'1' + square.rank() as u8]
}

impl Pen {
    #[inline(always)]
    pub(super) fn write_move(&self, ply: Ply, mover: Color, out: &mut Phrase) {
        let pieces = &self.pieces[usize::from(mover.is_black())];
        match ply.played {
            Some(Move::Normal { role, from, capture, to, promotion }) => {
                self.write_path(ply, role, [from, to], capture.is_some(), mover, out);
                if let Some(role) = promotion {
                    for &byte in self.word(Knob::Promotion).as_bytes() {
                        match byte {
                            b'Q' => out.word(&pieces[role as usize - 1]),
                            b'q' => out.put([role.char() as u8], 1),
                            _ => out.put([byte], 1),
                        }
                    }
                }
            }
            Some(Move::EnPassant { from, to }) => {
                self.write_path(ply, Role::Pawn, [from, to], true, mover, out);
                out.word(self.word(Knob::EnPassant));
            }
            Some(Move::Castle { king, rook }) => self.write_castling(king, rook, mover, out),
            Some(Move::Put { role, to }) => {
                out.word(if role == Role::Pawn { self.word(Knob::PawnDrop) } else { &pieces[role as usize - 1] });
                out.put([b'@'], 1);
                out.put(name(to), 2);
            }
            None => out.word(self.word(Knob::Null)),
        }
        match ply.check {
            Check::None => {}
            Check::Double if self.style.get(Knob::DoubleCheck) != 0 => out.word(self.word(Knob::DoubleCheck)),
            Check::Single | Check::Double => out.word(self.word(Knob::Check)),
            Check::Mate => out.word(self.word(Knob::Mate)),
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
        out: &mut Phrase,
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
            out.word(&self.pieces[usize::from(mover.is_black())][role as usize - 1]);
        }
        out.put([name(from)[0]], file.into());
        out.put([name(from)[1]], rank.into());
        out.word_if(captures, self.word(if pawn { Knob::PawnCapture } else { Knob::PieceCapture }));
        out.put([b'-'], usize::from(hyphen & !captures));
        out.put(name(to), 2);
    }

    fn write_castling(&self, king: Square, rook: Square, mover: Color, out: &mut Phrase) {
        let side = CastlingSide::from_king_side(king < rook);
        match self.word(Knob::Castling).as_bytes() {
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
