//! The move codecs. Each spells a move as which piece, then what that piece does.

mod ending;
mod history;
pub(crate) mod lookahead;
pub(crate) mod model;
mod one_line;
mod piece;
mod plain;
mod quick_piece;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod walker;

pub(crate) use one_line::{LineCodec, encode_line};

pub(crate) use ending::{Ending, Finish};
pub(crate) use history::Difficulty;
pub(crate) use lookahead::{Forecast, Lookahead, forecast};
pub(crate) use model::{Context, Hints, Model};
use piece::Piece;
pub(crate) use stream::{Line, MoveStream, Stream};
pub(crate) use table::MoveCodec;
pub(crate) use walker::Walker;

use super::entropy::Coder;
use super::simd::Kernel;
use crate::rules::{ChessPosition, ViewMove};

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
