//! The columns that have a value for each ply: their names and types, and how much of a game must be decoded for each.

use super::TIME_TAGS;
use crate::game::Depth;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlyColumn {
    Number,
    Move,
    San,
    FromSquare,
    ToSquare,
    Piece,
    Captured,
    Promotion,
    Fen,
    FenAfter,
    Board,
    Turn,
    Castling,
    EnPassant,
    Check,
    HalfmoveClock,
    Repetitions,
    Hash,
    Legal,
    Elo,
    OpponentElo,
    Clock,
    ClockBefore,
    Spent,
    Centipawns,
    Mate,
    CentipawnsBefore,
    MateBefore,
    Depth,
    Nags,
    Comment,
    History,
    CentipawnLoss,
}

/// What one value of a column is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlyKind {
    Flag,
    Byte,
    Integer,
    Seconds,
    Key,
    Text,
    /// A list of bytes of any length.
    Bytes,
    /// A byte for each of the 64 squares, of so many boards.
    Boards(usize),
    /// A bitboard for each of the 64 squares.
    Targets,
}

impl PlyColumn {
    /// How many earlier boards `History` has.
    pub(crate) const HISTORY_BOARDS: usize = 7;

    pub(crate) const ALL: [(&str, Self); 33] = [
        ("ply", Self::Number),
        ("move", Self::Move),
        ("san", Self::San),
        ("from_square", Self::FromSquare),
        ("to_square", Self::ToSquare),
        ("piece", Self::Piece),
        ("captured", Self::Captured),
        ("promotion", Self::Promotion),
        ("fen", Self::Fen),
        ("fen_after", Self::FenAfter),
        ("board", Self::Board),
        ("turn", Self::Turn),
        ("castling", Self::Castling),
        ("en_passant", Self::EnPassant),
        ("check", Self::Check),
        ("halfmove_clock", Self::HalfmoveClock),
        ("repetitions", Self::Repetitions),
        ("hash", Self::Hash),
        ("legal", Self::Legal),
        ("elo", Self::Elo),
        ("opponent_elo", Self::OpponentElo),
        ("clock", Self::Clock),
        ("clock_before", Self::ClockBefore),
        ("spent", Self::Spent),
        ("centipawns", Self::Centipawns),
        ("mate", Self::Mate),
        ("centipawns_before", Self::CentipawnsBefore),
        ("mate_before", Self::MateBefore),
        ("depth", Self::Depth),
        ("nags", Self::Nags),
        ("comment", Self::Comment),
        ("history", Self::History),
        ("centipawn_loss", Self::CentipawnLoss),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|(known, _)| *known == name).map(|(_, column)| column)
    }

    pub(crate) fn kind(self) -> PlyKind {
        match self {
            Self::Turn | Self::Check => PlyKind::Flag,
            Self::FromSquare
            | Self::ToSquare
            | Self::Piece
            | Self::Captured
            | Self::Promotion
            | Self::Castling
            | Self::EnPassant => PlyKind::Byte,
            Self::Clock | Self::ClockBefore | Self::Spent => PlyKind::Seconds,
            Self::Hash => PlyKind::Key,
            Self::Move | Self::San | Self::Fen | Self::FenAfter | Self::Comment => PlyKind::Text,
            Self::Nags => PlyKind::Bytes,
            Self::Board => PlyKind::Boards(1),
            Self::History => PlyKind::Boards(Self::HISTORY_BOARDS),
            Self::Legal => PlyKind::Targets,
            _ => PlyKind::Integer,
        }
    }

    #[cfg(feature = "arrow")]
    pub(crate) fn is_always_known(self) -> bool {
        use PlyColumn::*;
        matches!(
            self,
            Number
                | Piece
                | Captured
                | Promotion
                | Board
                | History
                | Turn
                | Castling
                | Check
                | HalfmoveClock
                | Repetitions
                | Hash
                | Legal
                | Nags
        )
    }

    pub(crate) fn depth(self) -> Depth {
        use PlyColumn::{CentipawnLoss, Centipawns, CentipawnsBefore, Clock, ClockBefore, Mate, MateBefore, Spent};
        match self {
            Self::Number | Self::Turn | Self::Elo | Self::OpponentElo => Depth::Shapes,
            Clock | ClockBefore | Spent | Centipawns | Mate | CentipawnsBefore | MateBefore | CentipawnLoss => {
                Depth::Remarks
            }
            Self::Depth | Self::Nags | Self::Comment => Depth::Annotations,
            _ => Depth::Mainline,
        }
    }

    /// The tags that this column is computed from.
    pub(crate) fn tags(self) -> Vec<&'static str> {
        match self {
            Self::Elo | Self::OpponentElo => vec!["WhiteElo", "BlackElo"],
            Self::Clock => TIME_TAGS.to_vec(),
            // A `ScaleFactor` tag marks an engine match, in which a bare number in a comment is an evaluation.
            _ if self.depth() == Depth::Remarks => [TIME_TAGS, &["ScaleFactor", "Result"]].concat(),
            _ => Vec::new(),
        }
    }
}
