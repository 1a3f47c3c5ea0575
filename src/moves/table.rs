//! The move codecs that an archive may name. Each is a move model and a coder.

use super::stream::{MoveEncoder, MoveStream, Stream};
use super::v2::quick_piece::QuickPiece;
use super::{Lookahead, Model, MoveModel, Piece};
use crate::entropy::{Bits, CoderPair, Range};

/// A codec's ID is its place here, counted from 1. New ones go at the end.
static CODECS: &[Openers] = &[
    Openers::of::<Piece, Bits>(),
    Openers::of::<Model, Range>(),
    Openers::of::<QuickPiece, Bits>(),
    Openers::of::<Lookahead, Range>(),
];

struct Openers {
    encoder: fn() -> Box<dyn MoveEncoder>,
    decoder: for<'a> fn(&'a [u8]) -> Box<dyn MoveStream + 'a>,
}

impl Openers {
    const fn of<M: MoveModel, P: CoderPair>() -> Self {
        Self {
            encoder: || Box::new(Stream::<M, _>::new(P::Encoder::default())),
            decoder: |bytes| Box::new(Stream::<M, _>::new(P::decoder(bytes))),
        }
    }
}

/// The ID of a codec that this version knows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct MoveCodec(usize);

impl MoveCodec {
    pub(crate) const PIECE: Self = Self(1);
    pub(crate) const MODEL: Self = Self(2);
    pub(crate) const QUICK_PIECE: Self = Self(3);
    pub(crate) const LOOKAHEAD: Self = Self(4);

    pub(crate) fn with_id(id: u64) -> Option<Self> {
        (1..=CODECS.len() as u64).contains(&id).then_some(Self(id as usize))
    }

    pub(crate) fn id(self) -> u64 {
        self.0 as u64
    }

    pub(crate) fn encoder(self) -> Box<dyn MoveEncoder> {
        (CODECS[self.0 - 1].encoder)()
    }

    pub(crate) fn decoder(self, bytes: &[u8]) -> Box<dyn MoveStream + '_> {
        (CODECS[self.0 - 1].decoder)(bytes)
    }
}
