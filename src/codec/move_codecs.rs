//! The move codecs as the library offers them: lines of moves to bits, and back.

use shakmaty::{Chess, Move};

use super::adaptive::moves::{Hints, LineCodec, encode_line};
use super::{Encoded, columnar};
use crate::error::Result;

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
    /// The fields of `Plain`, narrowed to what is legal.
    Piece,
    /// The choices of `Piece`, range coded with odds from the built-in model.
    Model,
    /// As `Model`, with odds from a second network that looks at where the likely moves lead.
    Lookahead,
    /// The piece and then its target, each in a built-in prefix code. The fast level uses it.
    Columnar,
}

impl Codec {
    /// `plain`, `piece`, `model`, `lookahead` or `columnar`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Piece => "piece",
            Self::Model => "model",
            Self::Lookahead => "lookahead",
            Self::Columnar => "columnar",
        }
    }

    /// Encodes `moves`, played in turn from `start`.
    ///
    /// # Errors
    /// [`Error::IllegalMove`](crate::Error::IllegalMove) if one of them is not legal.
    pub fn encode(self, start: &Chess, moves: &[Move]) -> Result<Encoded> {
        Ok(self.encode_all(&[(start, Hints::default(), moves)], |_| ())?.swap_remove(0))
    }

    /// Decodes `plies` moves.
    ///
    /// # Errors
    /// [`Error::Damaged`](crate::Error::Damaged) if the bytes do not spell that many legal moves.
    pub fn decode(self, start: &Chess, bytes: &[u8], plies: usize) -> Result<Vec<Move>> {
        Ok(self.decode_all(&[(start, Hints::default(), bytes, plies)])?.swap_remove(0))
    }

    fn adaptive(self) -> Option<LineCodec> {
        match self {
            Self::Plain => Some(LineCodec::Plain),
            Self::Piece => Some(LineCodec::Piece),
            Self::Model => Some(LineCodec::Model),
            Self::Lookahead => Some(LineCodec::Lookahead),
            Self::Columnar => None,
        }
    }

    /// Encodes lines, each with its start, and tells `spent` a line's bits so far after each move.
    pub(crate) fn encode_all(
        self,
        lines: &[(&Chess, Hints, &[Move])],
        mut spent: impl FnMut(u64),
    ) -> Result<Vec<Encoded>> {
        match self.adaptive() {
            Some(codec) => {
                lines.iter().map(|&(start, hints, moves)| encode_line(codec, start, hints, moves, &mut spent)).collect()
            }
            None => columnar::encode_lines(
                &lines.iter().map(|&(start, _, moves)| (start, moves)).collect::<Vec<_>>(),
                spent,
            ),
        }
    }

    /// Decodes lines, each with its start, its bytes and its number of plies.
    pub(crate) fn decode_all(self, lines: &[(&Chess, Hints, &[u8], usize)]) -> Result<Vec<Vec<Move>>> {
        match self.adaptive() {
            Some(codec) => lines
                .iter()
                .map(|&(start, hints, bytes, plies)| codec.decode_line(start, hints, bytes, plies))
                .collect(),
            None => columnar::decode_lines(
                &lines.iter().map(|&(start, _, bytes, plies)| (start, bytes, plies)).collect::<Vec<_>>(),
            ),
        }
    }
}
