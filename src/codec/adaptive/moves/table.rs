//! The move codecs that an archive may name. Each is a move model and a coder.

use super::piece::Piece;
use super::quick_piece::QuickPiece;
use super::stream::{MoveEncoder, MoveStream, Stream};
use super::{Lookahead, Model};
use crate::codec::adaptive::entropy::{BitDecoder, BitEncoder, RangeDecoder, RangeEncoder};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum MoveCodec {
    Piece,
    Model,
    QuickPiece,
    Lookahead,
}

impl MoveCodec {
    pub(crate) fn encoder(self) -> Box<dyn MoveEncoder> {
        match self {
            // `QuickPiece` is only ever decoded: no level writes it.
            Self::Piece | Self::QuickPiece => Box::new(Stream::<Piece, _>::new(BitEncoder::default())),
            Self::Model => Box::new(Stream::<Model, _>::new(RangeEncoder::default())),

            Self::Lookahead => Box::new(Stream::<Lookahead, _>::new(RangeEncoder::default())),
        }
    }

    pub(crate) fn decoder(self, bytes: &[u8]) -> Box<dyn MoveStream + '_> {
        match self {
            Self::Piece => Box::new(Stream::<Piece, _>::new(BitDecoder::new(bytes))),
            Self::Model => Box::new(Stream::<Model, _>::new(RangeDecoder::new(bytes))),
            Self::QuickPiece => Box::new(Stream::<QuickPiece, _>::new(BitDecoder::new(bytes))),
            Self::Lookahead => Box::new(Stream::<Lookahead, _>::new(RangeDecoder::new(bytes))),
        }
    }
}
