//! The IDs that say how a block's games are coded.

use super::TextMethods;
use crate::entropy::Predictor;
use crate::moves::MoveCodec;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Coding {
    pub(crate) move_codec: MoveCodec,
    pub(crate) page_order: PageOrder,
    pub(crate) layout: StreamLayout,
}

/// The order of the mainlines' moves within a page.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum PageOrder {
    GameByGame,
    /// All first plies, then all second plies, and so on.
    PlyByPly,
    /// The same, but for the plies that are in the block's stream of openings. This order goes with
    /// the lookahead codec, and the block's numbers are predicted from its moves.
    OpeningsFirst,
}

impl PageOrder {
    /// How many games of a page take turns.
    pub(super) fn games_at_once(self) -> usize {
        match self {
            Self::GameByGame => 1,
            Self::PlyByPly | Self::OpeningsFirst => super::PAGE_GAMES,
        }
    }
}

/// The streams of a block, and with them the columns: those of format 1, or of format 2.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum StreamLayout {
    Listed,
    Tagged,
}

/// How an encoder writes a block.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    pub(crate) move_codec: MoveCodec,
    pub(crate) predictor: Predictor,
    pub(crate) text: TextMethods,
}

impl Method {
    pub(crate) fn coding(self) -> Coding {
        let page_order =
            if self.move_codec == MoveCodec::LOOKAHEAD { PageOrder::OpeningsFirst } else { PageOrder::PlyByPly };
        Coding { move_codec: self.move_codec, page_order, layout: StreamLayout::Tagged }
    }
}
