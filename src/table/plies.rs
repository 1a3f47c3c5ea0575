//! Fills a column with a value for each ply of a game.

use arrow_array::ArrowPrimitiveType;
use arrow_array::builder::{
    ArrayBuilder, BooleanBuilder, FixedSizeListBuilder, PrimitiveBuilder, StringBuilder, UInt8Builder,
};
use arrow_array::types::{Float64Type, Int32Type, UInt8Type};
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, EnPassantMode};

use super::fields::PlyField;
use crate::game::{AnyPosition, GameRef, Ply};
use crate::rules::View;
use crate::values::{Row, seconds};

/// What `look` sees in the position before each move.
fn before_each<T>(game: GameRef, look: impl Fn(&AnyPosition) -> T) -> impl Iterator<Item = T> {
    let mut now = AnyPosition::at(game.start);
    game.moves().map(move |played| {
        let seen = look(&now);
        now.play(played, false);
        seen
    })
}

fn board(view: &View) -> [u8; 64] {
    let [one, two, four] = view.role_bits();
    let sets = [(one, 1), (two, 2), (four, 4), (view.mover.fold_wb(view.theirs, view.ours), 6)];
    crate::rules::expand(sets.map(|(squares, value)| (view.mirror_all(squares).0, value)))
}

fn castling(now: &AnyPosition) -> u8 {
    let view = now.view();
    let rooks = view.mirror_all(now.castling_rights());
    let rights = |side: Bitboard| {
        let below = (view.all(shakmaty::Role::King) & side).0.wrapping_sub(1);
        u8::from((rooks & side).0 & !below != 0) + 2 * u8::from((rooks & side).0 & below != 0)
    };
    view.mover.fold_wb(rights(view.ours) + 4 * rights(view.theirs), rights(view.theirs) + 4 * rights(view.ours))
}

fn put_ascii(
    column: &mut dyn ArrayBuilder,
    count: usize,
    mut write: impl FnMut(usize, &mut Vec<u8>) -> Option<()>,
) -> Option<()> {
    let (column, mut text) = (as_builder::<StringBuilder>(column)?, Vec::with_capacity(100));
    (0..count).try_for_each(|index| {
        text.clear();
        write(index, &mut text)?;
        str::from_utf8(&text).ok().map(|text| column.append_value(text))
    })
}

pub(super) fn fill(field: PlyField, row: &Row, column: &mut dyn ArrayBuilder) -> Option<()> {
    let (game, count) = (row.game, row.game.plies.len());
    let (mode, evaluations) =
        (game.start.castling_mode(), || row.readings().0.iter().map(|reading| reading.evaluation));
    let before = || [None].into_iter().chain(evaluations()).take(count);
    let uci = |ply: usize| game.plies[ply].played.map_or(UciMove::Null, |played| played.to_uci(mode));
    match field {
        PlyField::Number => put::<Int32Type>(column, (1..).take(count).map(Some)),
        PlyField::Move => put_ascii(column, count, |ply, text| {
            uci(ply).append_ascii_to(text);
            Some(())
        }),
        PlyField::San => {
            let mut sans = game.san();
            put_ascii(column, count, |_, text| sans.next().map(|san| san.append_ascii_to(text)))
        }
        PlyField::Fen => {
            let mut position = game.start.position().unwrap_or_default();
            put_ascii(column, count, |ply, text| {
                Fen::from_position(&position, EnPassantMode::Legal).append_ascii_to(text);
                Ply::play_unmarked(&mut position, game.plies[ply].played).map(drop)
            })
        }
        PlyField::FromSquare => put::<UInt8Type>(column, (0..count).map(|ply| uci(ply).from().map(u8::from))),
        PlyField::ToSquare => put::<UInt8Type>(column, (0..count).map(|ply| uci(ply).to().map(u8::from))),
        PlyField::Board => {
            let boards = as_builder::<FixedSizeListBuilder<Box<dyn ArrayBuilder>>>(column)?;
            let squares = as_builder::<UInt8Builder>(boards.values().as_mut())?;
            before_each(game, |now| board(&now.view())).for_each(|board| squares.append_slice(&board));
            (0..count).for_each(|_| boards.append(true));
            Some(())
        }
        PlyField::Turn => as_builder::<BooleanBuilder>(column)
            .map(|turns| (0..count).for_each(|ply| turns.append_value(game.start.mover(ply).is_white()))),
        PlyField::Castling => put::<UInt8Type>(column, before_each(game, castling).map(Some)),
        PlyField::EnPassant => put::<UInt8Type>(column, before_each(game, |now| now.en_passant().map(u8::from))),
        PlyField::Clock => put::<Float64Type>(column, row.times().iter().map(|reading| reading.clock.map(seconds))),
        PlyField::Spent => put::<Float64Type>(column, row.times_spent().into_iter().map(|spent| spent.map(seconds))),
        PlyField::Centipawns => put::<Int32Type>(column, evaluations().map(|found| found?.centipawns())),
        PlyField::CentipawnsBefore => put::<Int32Type>(column, before().map(|found| found?.centipawns())),
        PlyField::MateBefore => put::<Int32Type>(column, before().map(|found| found?.mate())),
        PlyField::Mate => put::<Int32Type>(column, evaluations().map(|found| found?.mate())),
    }
}

pub(super) fn as_builder<B: ArrayBuilder>(column: &mut dyn ArrayBuilder) -> Option<&mut B> {
    column.as_any_mut().downcast_mut()
}

pub(super) fn put<T: ArrowPrimitiveType>(
    column: &mut dyn ArrayBuilder,
    values: impl Iterator<Item = Option<T::Native>>,
) -> Option<()> {
    as_builder::<PrimitiveBuilder<T>>(column).map(|column| column.extend(values))
}
