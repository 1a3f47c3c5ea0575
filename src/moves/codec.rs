//! The codecs as the library offers them: a line of moves to bits, and back.

use shakmaty::{Chess, Move, Position};

use super::walker::One;
use super::{Context, Hints, plain};
use crate::entropy::{BitDecoder, BitEncoder, RangeDecoder, RangeEncoder};
use crate::{Error, Result, simd};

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
    /// `plain`, `piece` or `model`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Piece => "piece",
            Self::Model => "model",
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
        let (mut bits, mut range) = (BitDecoder::new(bytes), RangeDecoder::new(bytes));
        let mut moves = Vec::with_capacity(plies.min(1024));
        let decode = |position: &Chess, context: &Context, _| {
            let played = match self {
                Self::Plain => plain::code(&mut bits, position, None)
                    .filter(|&played| !bits.ran_out() && position.is_legal(played)),
                Self::Piece => simd::run(One(&mut bits, position, context, None)).filter(|_| !bits.ran_out()),
                Self::Model => simd::run(One(&mut range, position, context, None)),
            };
            played.inspect(|&played| moves.push(played))
        };
        walk(start, hints, plies, decode)
            .map_err(|ply| Error::Damaged(format!("the bytes give no legal move at ply {ply}")))?;
        Ok(moves)
    }
}

/// Encodes a line, and tells `spent` the bits so far after each move.
pub(crate) fn encode_line(
    codec: Codec,
    start: &Chess,
    hints: Hints,
    moves: &[Move],
    mut spent: impl FnMut(u64),
) -> Result<Encoded> {
    let (mut bits, mut range) = (BitEncoder::default(), RangeEncoder::default());
    let encode = |position: &Chess, context: &Context, index: usize| {
        let given = moves[index];
        let coded = match codec {
            Codec::Plain => plain::code(&mut bits, position, Some(given)).filter(|_| position.is_legal(given)),
            Codec::Piece => simd::run(One(&mut bits, position, context, Some(given))),
            Codec::Model => simd::run(One(&mut range, position, context, Some(given))),
        };
        spent(bits.bits() + range.bits());
        coded.filter(|&coded| coded == given)
    };
    walk(start, hints, moves.len(), encode)
        .map_err(|ply| Error::IllegalMove(format!("illegal move {} at ply {ply}", moves[ply - 1])))?;
    Ok(match codec {
        // The range coder is part of the way into its next bit.
        Codec::Model => Encoded { bits: range.bits() + u64::from(!moves.is_empty()), bytes: range.finish() },
        _ => Encoded { bits: bits.bits(), bytes: bits.finish()? },
    })
}

/// Plays the moves that `next` gives. The error is the ply at which it gave none.
fn walk(
    start: &Chess,
    hints: Hints,
    plies: usize,
    mut next: impl FnMut(&Chess, &Context, usize) -> Option<Move>,
) -> Result<(), usize> {
    let (mut position, mut context) = (start.clone(), Context::new(hints));
    for index in 0..plies {
        let played = next(&position, &context, index).ok_or(index + 1)?;
        context.push(position.turn(), Some(played));
        position.play_unchecked(played);
    }
    Ok(())
}
