//! The move codecs. Each spells a move as which piece, then what that piece does.

mod codec;
mod stream;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod v1;
pub(crate) mod v2;
mod walker;

pub(crate) use codec::encode_line;
pub use codec::{Codec, Encoded};

pub(crate) use stream::{Line, MoveStream, Stream};
pub(crate) use table::MoveCodec;
pub(crate) use v1::model::{Context, Hints, Model};
use v1::piece::{self, Piece};
pub(crate) use v2::lookahead::{Difficulty, Ending, Finish, Forecast, Lookahead, forecast};
pub(crate) use walker::{AnyPosition, Walker};

use crate::entropy::Coder;
use crate::rules::{ChessPosition, ViewMove};
use crate::simd::Kernel;

/// Spells the moves of ordinary chess and Chess960 as choices, for any coder.
pub(crate) trait MoveModel: 'static {
    /// Whether it looks at the tags and at the moves before.
    const USES_CONTEXT: bool;

    /// Codes one move, which is `given` when encoding. `None` if there is no such legal move.
    fn code<C: Coder>(
        kernel: impl Kernel,
        coder: &mut C,
        position: &ChessPosition,
        context: &mut Context,
        given: Option<ViewMove>,
    ) -> Option<ViewMove>;
}
