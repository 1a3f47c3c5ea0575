//! The codecs as the library offers them: a line of moves to bits, and back.

use super::{Context, Hints, Line, Lookahead, Model, MoveModel, MoveStream, Piece, Stream, Walker, plain};
use crate::codec::adaptive::entropy::{BitDecoder, BitEncoder, Coder, Encoder, RangeDecoder, RangeEncoder};
use crate::codec::adaptive::simd::Kernel;
use crate::game::Ply;
use crate::rules::{ChessPosition, Legal, ViewMove};
use crate::{Error, Result};
use shakmaty::{Chess, Move};

/// In no archive, so it is not in the table of codecs.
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

/// A way to spell the moves of ordinary chess and Chess960 as bits.
///
/// ```
/// use plypack::Codec;
/// use plypack::shakmaty::{Chess, san::San};
///
/// let start = Chess::default();
/// let e4 = "e4".parse::<San>()?.to_move(&start)?;
/// let encoded = Codec::Plain.encode(&start, &[e4])?;
/// assert_eq!(encoded.bits, 5); // 4 for the pawn's ID, 1 for one step or two
/// assert_eq!(Codec::Plain.decode(&start, &encoded.bytes, 1)?, [e4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// A piece ID and that piece's own fields, each of a fixed width.
    Plain,
    /// The same fields, narrowed to what is legal.
    Piece,
    /// The same choices, range coded with odds from the built-in model.
    Model,
    /// The same, with odds from a second network that looks at where the likely moves lead.
    Lookahead,
}

/// Encoded moves. They hold neither their number nor their start position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoded {
    /// The bits, padded to whole bytes.
    pub bytes: Vec<u8>,
    /// How many bits the moves take, without padding.
    pub bits: u64,
}

impl Codec {
    /// `plain`, `piece`, `model` or `lookahead`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Piece => "piece",
            Self::Model => "model",
            Self::Lookahead => "lookahead",
        }
    }

    /// Encodes `moves`, played in turn from `start`.
    ///
    /// # Errors
    /// [`Error::IllegalMove`] if one of them is not legal.
    pub fn encode(self, start: &Chess, moves: &[Move]) -> Result<Encoded> {
        encode_line(self, start, Hints::default(), moves, |_| ())
    }

    /// Decodes `plies` moves.
    ///
    /// # Errors
    /// [`Error::Damaged`] if the bytes do not spell that many legal moves.
    pub fn decode(self, start: &Chess, bytes: &[u8], plies: usize) -> Result<Vec<Move>> {
        self.decode_line(start, Hints::default(), bytes, plies)
    }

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
    let (mut stream, mut moves) = (Stream::<M, C>::new(coder), Vec::with_capacity(plies.min(1024)));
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
    codec: Codec,
    start: &Chess,
    hints: Hints,
    moves: &[Move],
    spent: impl FnMut(u64),
) -> Result<Encoded> {
    let walker = Walker::new(start.clone().into(), hints);
    // The range coder is part of the way into its next bit.
    let rounded_up = |encoded: Encoded| Encoded { bits: encoded.bits + u64::from(!moves.is_empty()), ..encoded };
    match codec {
        Codec::Plain => encode::<Plain, _>(BitEncoder::bits, walker, moves, spent),
        Codec::Piece => encode::<Piece, _>(BitEncoder::bits, walker, moves, spent),
        Codec::Model => encode::<Model, _>(RangeEncoder::bits, walker, moves, spent).map(rounded_up),
        Codec::Lookahead => encode::<Lookahead, _>(RangeEncoder::bits, walker, moves, spent).map(rounded_up),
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
