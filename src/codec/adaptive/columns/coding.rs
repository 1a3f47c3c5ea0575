//! The IDs that say how a block's games are coded.

use crate::codec::adaptive::moves::MoveCodec;
use crate::game::MAX_ITEMS;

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
    /// Each game's opening is in the block's stream of openings, and the games of a page take turns with their
    /// remaining plies. This order goes with the lookahead codec, and the block's numbers are predicted from its moves.
    OpeningsFirst,
}

impl PageOrder {
    /// How many games of a page have their moves interleaved.
    pub(super) fn games_at_once(self) -> usize {
        match self {
            Self::GameByGame => 1,
            Self::PlyByPly | Self::OpeningsFirst => super::PAGE_GAMES,
        }
    }
}

/// How a block stores its streams: `Listed` in format 1, `Tagged` in format 2. Some details of the columns differ with
/// it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum StreamLayout {
    Listed,
    Tagged,
}

/// How a block is coded, and the choices of an encoder that writes it so.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    pub(crate) coding: Coding,
    /// A block ends early once its games have this many tags, moves, annotations and patches, which bounds memory.
    pub(crate) most_items: usize,
}

pub(crate) const DEFAULT: Method = Method {
    coding: Coding { move_codec: MoveCodec::Model, page_order: PageOrder::PlyByPly, layout: StreamLayout::Tagged },
    most_items: 2 * MAX_ITEMS,
};
pub(crate) const BEST: Method = Method {
    coding: Coding { move_codec: MoveCodec::Lookahead, page_order: PageOrder::OpeningsFirst, ..DEFAULT.coding },
    most_items: 4 * MAX_ITEMS,
};
pub(crate) const PIECE: Method =
    Method { coding: Coding { move_codec: MoveCodec::Piece, ..DEFAULT.coding }, ..DEFAULT };
/// The fast level of format 2, which is only decoded.
pub(crate) const FAST: Method =
    Method { coding: Coding { move_codec: MoveCodec::QuickPiece, ..DEFAULT.coding }, ..DEFAULT };

impl Method {
    pub(crate) const fn game_by_game(self) -> Self {
        Self { coding: Coding { page_order: PageOrder::GameByGame, ..self.coding }, ..self }
    }

    pub(crate) const fn in_format_1(self) -> Self {
        Self { coding: Coding { layout: StreamLayout::Listed, ..self.game_by_game().coding }, ..self }
    }
}
