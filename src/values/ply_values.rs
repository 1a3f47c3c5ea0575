//! Works out the values of a column of plies. A table and a filter of plies both take them from here.

use std::time::Duration;

use rustc_hash::FxHashMap;
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;

use shakmaty::{CastlingMode, EnPassantMode, Move, Position, Role, Square};

use super::mailbox::{Mailbox, code};
use super::notes::{self, Note};
use super::ply_column::{PlyColumn, PlyKind};
use super::reading::centipawn_loss;
use super::{Row, Value, seconds};
use crate::encoding::Encoding;
use crate::game::{AnyPosition, GameRef};
use crate::rules::{Legal, LegalMoves};

/// The values of one column as flat arrays. The column's `PlyKind` decides which of the arrays are used.
#[derive(Default)]
pub(crate) struct PlyValues {
    /// For each row, whether its value is known. Empty for a column that is always known.
    pub(crate) known: Vec<bool>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) integers: Vec<i32>,
    pub(crate) seconds: Vec<f64>,
    pub(crate) words: Vec<u64>,
    /// Where each text or list ends in `bytes`.
    pub(crate) ends: Vec<i32>,
}

#[inline(always)]
fn put<T: Default>(known: &mut Vec<bool>, all: &mut Vec<T>, values: impl ExactSizeIterator<Item = Option<T>>) {
    let first = known.len();
    known.resize(first + values.len(), true);
    all.extend(
        values.zip(&mut known[first..]).map(|(value, known)| (*known = value.is_some(), value.unwrap_or_default()).1),
    );
}

/// Fills `targets` with a bitboard of legal target squares for each origin square. The target of castling is the one
/// that UCI writes in `mode`.
#[inline]
fn legal_targets(now: &AnyPosition, mode: CastlingMode, targets: &mut [u64]) {
    match now {
        AnyPosition::Chess(position) => {
            let legal = Legal::new(position);
            let view = &position.view;
            for role in Role::ALL {
                for from in view.all(role) & view.ours {
                    let mut own = legal.targets(from, role);
                    for rook in (own & view.ours).into_iter().filter(|_| mode.is_standard()) {
                        own = own.without(rook).with(if from < rook { Square::G1 } else { Square::C1 });
                    }
                    targets[view.mirror(from) as usize] = view.mirror_all(own).0;
                }
            }
        }
        AnyPosition::Variant(position) => {
            for played in position.legal_moves() {
                if let UciMove::Normal { from, to, .. } = played.to_uci(mode) {
                    targets[from as usize] |= 1 << to as u32;
                }
            }
        }
    }
}

/// For each ply, how often its position has been there before.
fn repetitions(game: GameRef) -> Vec<i32> {
    let mut visits = FxHashMap::default();
    let mut counts = Vec::new();
    game.each_position(0..game.plies.len(), |now| {
        if matches!(now, AnyPosition::Chess(position) if position.halfmoves == 0) {
            visits.clear();
        }
        counts.push(*visits.entry(now.key()).and_modify(|count| *count += 1).or_default());
    });
    counts
}

fn write_fen(now: &AnyPosition, out: &mut Vec<u8>) {
    let setup = match now {
        AnyPosition::Chess(position) => {
            position.to_setup().map(|setup| shakmaty::Setup { ep_square: now.en_passant(), ..setup })
        }
        AnyPosition::Variant(position) => Some(position.to_setup(EnPassantMode::Legal)),
    };
    setup
        .into_iter()
        .for_each(|setup| Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).append_ascii_to(out));
}

impl PlyValues {
    /// Appends a column's values for the plies of a game in `plies`, which are ascending indices from 0.
    pub(crate) fn add(&mut self, column: PlyColumn, row: &Row, plies: &[usize], encoding: Encoding) {
        let Self { known, bytes, integers, seconds: times, words, ends } = self;
        let game = row.game;
        let each = plies.iter().copied();
        let mode = game.start.castling_mode();
        let first_mover = game.start.mover(0);
        let played = |ply: usize| game.plies[ply].played;
        let mover = |ply: usize| first_mover ^ (ply % 2 == 1);
        let uci = |ply: usize| played(ply).map_or(UciMove::Null, |played| played.to_uci(mode));
        let piece = |role: fn(Move) -> Option<Role>, is_own: bool| {
            each.clone().map(move |ply| played(ply).and_then(role).map_or(0, |role| code(role, mover(ply) ^ !is_own)))
        };
        let readings = || each.clone().map(|ply| row.readings()[ply]);
        let mut put_text = |write: &mut dyn FnMut(&mut Vec<u8>)| {
            let start = bytes.len();
            write(bytes);
            known.push(bytes.len() > start);
            ends.push(bytes.len() as i32);
        };
        match column {
            PlyColumn::Number => integers.extend(each.map(|ply| ply as i32 + 1)),
            PlyColumn::Move => each.for_each(|ply| put_text(&mut |out| uci(ply).append_ascii_to(out))),
            PlyColumn::San if plies.len() == game.plies.len() => {
                game.san().for_each(|san| put_text(&mut |out| san.append_ascii_to(out)))
            }
            PlyColumn::San => {
                let mut moves = each.clone().map(played);
                game.each_position(each, |now| {
                    let ply = moves.next().and_then(|played| now.clone().play(played, true));
                    put_text(&mut |out| ply.into_iter().for_each(|ply| ply.san().append_ascii_to(out)));
                });
            }
            PlyColumn::FromSquare => put(known, bytes, each.map(|ply| played(ply)?.from().map(u8::from))),
            PlyColumn::ToSquare => put(known, bytes, each.map(|ply| uci(ply).to().map(u8::from))),
            PlyColumn::Piece => bytes.extend(piece(|played| Some(played.role()), true)),
            PlyColumn::Captured => bytes.extend(piece(Move::capture, false)),
            PlyColumn::Promotion => bytes.extend(piece(Move::promotion, true)),
            PlyColumn::Fen => game.each_position(each, |now| put_text(&mut |out| write_fen(now, out))),
            PlyColumn::FenAfter => {
                game.each_position(each.map(|ply| ply + 1), |now| put_text(&mut |out| write_fen(now, out)))
            }
            PlyColumn::Board => Mailbox::each(game, each, |board| bytes.extend_from_slice(&board.squares)),
            PlyColumn::History => {
                let mut boards = vec![[0; 64]; PlyColumn::HISTORY_BOARDS];
                Mailbox::each(game, 0..plies.last().copied().unwrap_or(0), |board| boards.push(board.squares));
                for ply in each {
                    let earlier = boards[ply..ply + PlyColumn::HISTORY_BOARDS].iter().rev();
                    earlier.for_each(|board| bytes.extend_from_slice(board));
                }
            }
            PlyColumn::Castling => Mailbox::each(game, each, |board| bytes.push(board.castling)),
            PlyColumn::Hash => Mailbox::each(game, each, |board| words.push(board.key())),
            PlyColumn::Turn => bytes.extend(each.map(|ply| u8::from(mover(ply).is_white()))),
            PlyColumn::EnPassant => {
                game.each_position(each, |now| put(known, bytes, [now.en_passant().map(u8::from)].into_iter()))
            }
            PlyColumn::Check => game.each_position(each, |now| bytes.push(now.is_check().into())),
            PlyColumn::HalfmoveClock => {
                game.each_position(each, |now| integers.push(now.halfmoves().try_into().unwrap_or(i32::MAX)))
            }
            PlyColumn::Repetitions => {
                let counts = repetitions(game);
                integers.extend(each.map(|ply| counts[ply]));
            }
            PlyColumn::Legal => game.each_position(each, |now| {
                let first = words.len();
                words.resize(first + 64, 0);
                legal_targets(now, mode, &mut words[first..]);
            }),
            PlyColumn::Elo | PlyColumn::OpponentElo => {
                let ratings = shakmaty::ByColor::new_with(|side| row.rating(side ^ (column == PlyColumn::OpponentElo)));
                put(known, integers, each.map(|ply| ratings.get(mover(ply)).map(|rating| rating as i32)));
            }
            PlyColumn::Clock => {
                let readings = row.times();
                put(known, times, each.map(|ply| readings[ply].clock.map(seconds)));
            }
            PlyColumn::ClockBefore => {
                let readings = row.times();
                let before = |ply: usize| {
                    ply.checked_sub(2).map_or_else(|| row.base_time(mover(ply)), |own| readings[own].clock)
                };
                put(known, times, each.map(|ply| before(ply).map(seconds)));
            }
            PlyColumn::Spent => {
                let spent: Vec<Option<Duration>> = row.times_spent();
                put(known, times, each.map(|ply| spent[ply].map(seconds)));
            }
            PlyColumn::Centipawns => put(known, integers, readings().map(|own| own.evaluation?.centipawns())),
            PlyColumn::Mate => put(known, integers, readings().map(|own| own.evaluation?.mate())),
            PlyColumn::CentipawnsBefore => {
                put(known, integers, readings().map(|own| own.evaluation_before?.centipawns()))
            }
            PlyColumn::MateBefore => put(known, integers, readings().map(|own| own.evaluation_before?.mate())),
            PlyColumn::CentipawnLoss => {
                put(known, integers, each.map(|ply| centipawn_loss(&row.readings()[ply..], mover(ply))))
            }
            PlyColumn::Depth => {
                notes::each(game, plies, |own| put(known, integers, [own.iter().find_map(Note::depth)].into_iter()))
            }
            PlyColumn::Nags => notes::each(game, plies, |own| {
                bytes.extend(own.iter().filter_map(Note::nag));
                ends.push(bytes.len() as i32);
            }),
            PlyColumn::Comment => notes::each(game, plies, |own| {
                put_text(&mut |out| out.extend(row.decode(&notes::prose(own), encoding).bytes()));
            }),
        }
    }

    /// Whether `fits` holds for the value in a row, or for any item of its list.
    pub(crate) fn fits(&self, column: PlyColumn, row: usize, fits: impl Fn(Value) -> bool) -> bool {
        let bytes =
            || &self.bytes[row.checked_sub(1).map_or(0, |last| self.ends[last] as usize)..self.ends[row] as usize];
        self.known.get(row) != Some(&false)
            && match column.kind() {
                PlyKind::Flag => fits(Value::Flag(self.bytes[row] == 1)),
                PlyKind::Byte => fits(Value::Integer(self.bytes[row].into())),
                PlyKind::Integer => fits(Value::Integer(self.integers[row].into())),
                PlyKind::Seconds => fits(Value::Float(self.seconds[row])),
                PlyKind::Key => fits(Value::Text(itoa::Buffer::new().format(self.words[row]).into())),
                PlyKind::Text => fits(Value::Text(String::from_utf8_lossy(bytes()))),
                PlyKind::Bytes => bytes().iter().any(|&byte| fits(Value::Integer(byte.into()))),
                PlyKind::Boards(_) | PlyKind::Targets => false,
            }
    }
}
