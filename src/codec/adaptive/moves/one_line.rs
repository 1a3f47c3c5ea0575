//! Encodes and decodes a single line of moves, outside any archive.

use super::{Context, Hints, Line, Lookahead, Model, MoveModel, MoveStream, Piece, Stream, Walker, plain};
use crate::codec::Encoded;
use crate::codec::adaptive::entropy::{BitDecoder, BitEncoder, Coder, Encoder, RangeDecoder, RangeEncoder};
use crate::codec::adaptive::simd::Kernel;
use crate::error::{Error, Result};
use crate::game::Ply;
use crate::rules::{ChessPosition, Legal, ViewMove};
use shakmaty::{Chess, Move};

/// The plain codec as a move model. No archive uses it, so it is not in `MoveCodec`.
struct Plain;

impl MoveModel for Plain {
    const USES_CONTEXT: bool = false;

    fn code<C: Coder>(
        _: impl Kernel,
        coder: &mut C,
        position: &ChessPosition,
        _: &mut Context,
        given: Option<ViewMove>,
    ) -> Option<ViewMove> {
        plain::code(coder, position, given).filter(|&step| Legal::new(position).allows(position.view.to_move(step)))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum LineCodec {
    Plain,
    Piece,
    Model,
    Lookahead,
}

impl LineCodec {
    pub(crate) fn decode_line(self, start: &Chess, hints: Hints, bytes: &[u8], plies: usize) -> Result<Vec<Move>> {
        let walker = Walker::new(start.clone().into(), hints);
        match self {
            Self::Plain => decode::<Plain, _>(BitDecoder::new(bytes), BitDecoder::ran_out, walker, plies),
            Self::Piece => decode::<Piece, _>(BitDecoder::new(bytes), BitDecoder::ran_out, walker, plies),
            Self::Model => decode::<Model, _>(RangeDecoder::new(bytes), |_| false, walker, plies),
            Self::Lookahead => decode::<Lookahead, _>(RangeDecoder::new(bytes), |_| false, walker, plies),
        }
    }
}

fn decode<M: MoveModel, C: Coder>(
    coder: C,
    ran_out: fn(&C) -> bool,
    mut walker: Walker,
    plies: usize,
) -> Result<Vec<Move>> {
    let mut stream = Stream::<M, C>::new(coder);
    let mut moves = Vec::with_capacity(plies.min(1024));
    // In runs, so that memory follows what the bytes hold and not what `plies` claims.
    let mut run = [Ply::PENDING; 64];
    while moves.len() < plies {
        let length = run.len().min(plies - moves.len());
        let mut line = [Line { walker: &mut walker, plies: &mut run[..length], written: false }];
        if stream.advance_all(&mut line, length).is_none() || ran_out(&stream.coder) {
            let number = moves.len() + length - line[0].plies.len();
            return Err(Error::Damaged(format!("the bytes give no legal move at or before ply {number}")));
        }
        moves.extend(run[..length].iter().filter_map(|ply| ply.played));
    }
    Ok(moves)
}

/// Encodes a line, and tells `spent` the bits so far after each move.
pub(crate) fn encode_line(
    codec: LineCodec,
    start: &Chess,
    hints: Hints,
    moves: &[Move],
    spent: impl FnMut(u64),
) -> Result<Encoded> {
    let walker = Walker::new(start.clone().into(), hints);
    // `RangeEncoder::bits` counts only whole bits, so one more covers the bit that is partly used.
    let rounded_up = |encoded: Encoded| Encoded { bits: encoded.bits + u64::from(!moves.is_empty()), ..encoded };
    match codec {
        LineCodec::Plain => encode::<Plain, _>(BitEncoder::bits, walker, moves, spent),
        LineCodec::Piece => encode::<Piece, _>(BitEncoder::bits, walker, moves, spent),
        LineCodec::Model => encode::<Model, _>(RangeEncoder::bits, walker, moves, spent).map(rounded_up),
        LineCodec::Lookahead => encode::<Lookahead, _>(RangeEncoder::bits, walker, moves, spent).map(rounded_up),
    }
}

fn encode<M: MoveModel, C: Encoder>(
    bits: fn(&C) -> u64,
    mut walker: Walker,
    moves: &[Move],
    mut spent: impl FnMut(u64),
) -> Result<Encoded> {
    let mut stream = Stream::<M, C>::new(C::default());
    for (number, &given) in (1..).zip(moves) {
        let mut ply = [Ply::unmarked(Some(given))];
        if stream.advance(&mut walker, &mut ply, false).and(ply[0].played) != Some(given) {
            return Err(Error::IllegalMove(format!("illegal move {given} at ply {number}")));
        }
        spent(bits(&stream.coder));
    }
    Ok(Encoded { bits: bits(&stream.coder), bytes: stream.coder.finish() })
}
