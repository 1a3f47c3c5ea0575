//! The index of a block's games, after Scid's: two signatures that rule out most games at once, and
//! moves of one byte that replay without a move generator. It is a cache, and no format.
//!
//! It holds the games of ordinary chess from the usual start that have no null move and are not cut short.
//! Others are decoded.

mod replay;

use shakmaty::{Color, Move, Position};

use super::PositionPattern;
use super::board::BoardTest;
use super::material::Counts;
use crate::GameResult;
use crate::game::{Game, Start};
use replay::Replay;
pub(super) use replay::Visit;

/// What comes before a game's moves.
const HEAD_BYTES: usize = 22;
// Where its fields lie.
const LENGTH: usize = 0;
const RATINGS: usize = 2;
const RESULT: usize = 6;
const FLAGS: usize = 7;
/// The final material, in four bits for each kind of piece.
const MATERIAL: usize = 8;
/// The pawns in the order that they left their first squares, in four bits each.
const DEPARTURES: usize = 14;

/// The low bits of the flags count those pawns.
const PROMOTES: u8 = 1 << 5;
const ABSENT: u8 = 1 << 6;
const RESULTS: [GameResult; 4] =
    [GameResult::Unfinished, GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins];

/// Appends a game's record.
pub(crate) fn write_record(game: &Game, out: &mut Vec<u8>) {
    let (start, mut replay, mut departures, mut flags) = (out.len(), Replay::new(&[]), 0u64, 0);
    out.resize(start + HEAD_BYTES, 0);
    let is_usual = |start: &shakmaty::variant::VariantPosition| {
        *start == Default::default() && start.castles().mode().is_standard()
    };
    let mut record = |played: Option<Move>| {
        let (played, before) = (played?, replay.home_pawns());
        replay.encode(played, out)?;
        // A pawn may leave its square, and take one that had not, in one move.
        for pawn in shakmaty::Bitboard((before & !replay.home_pawns()).into()) {
            departures |= (pawn as u64) << (4 * (flags & 31));
            flags += 1;
        }
        flags |= if played.is_promotion() { PROMOTES } else { 0 };
        Some(())
    };
    let fits = (matches!(&game.start, Start::Usual) || matches!(&game.start, Start::Own(start) if is_usual(start)))
        && !game.is_cut_short()
        && game.moves().all(|played| record(played).is_some());
    let Some(length) = u16::try_from(out.len() - start - HEAD_BYTES).ok().filter(|_| fits) else {
        out.truncate(start + HEAD_BYTES);
        out[start + FLAGS] = ABSENT;
        return;
    };
    let head = &mut out[start..];
    head[LENGTH..][..2].copy_from_slice(&length.to_le_bytes());
    head[RATINGS..][..4].copy_from_slice(
        [Color::White, Color::Black].map(|side| (game.rating(side).unwrap_or(0) as u16).to_le_bytes()).as_flattened(),
    );
    (head[RESULT], head[FLAGS]) =
        (RESULTS.iter().position(|&result| result == game.outcome()).unwrap_or(0) as u8, flags);
    (0..6).for_each(|pair| head[MATERIAL + pair] = replay.counts[2 * pair] | replay.counts[2 * pair + 1] << 4);
    head[DEPARTURES..][..8].copy_from_slice(&departures.to_le_bytes());
}

pub(crate) struct IndexPart {
    bytes: Vec<u8>,
    starts: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Record<'a> {
    head: &'a [u8; HEAD_BYTES],
    moves: &'a [u8],
}

impl Record<'_> {
    /// Whether the game ends with no more material than `most`, as it must if it ever has that.
    #[inline]
    fn ends_within(self, most: &Counts) -> bool {
        let fits = |kind: usize| self.head[MATERIAL + kind / 2] >> (kind % 2 * 4) & 15 <= most[kind];
        fits(0) & fits(6) && (self.head[FLAGS] & PROMOTES != 0 || (0..12).fold(true, |all, kind| all & fits(kind)))
    }

    /// Whether at some time the pawns that have left their first squares are just `gone`.
    #[inline]
    fn passes(self, gone: u16) -> bool {
        let departures = self.head[DEPARTURES..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
        gone.count_ones() <= u32::from(self.head[FLAGS] & 31)
            && (0..gone.count_ones()).all(|place| gone >> (departures >> (4 * place) & 15) & 1 == 1)
    }
}

impl IndexPart {
    pub(super) fn new(bytes: Vec<u8>) -> Option<Self> {
        let (mut starts, mut end) = (Vec::new(), 0);
        while let Some(length) = bytes.get(end + LENGTH..).and_then(<[u8]>::first_chunk) {
            starts.push(end);
            end += HEAD_BYTES + usize::from(u16::from_le_bytes(*length));
        }
        (end == bytes.len()).then_some(Self { bytes, starts })
    }

    #[inline]
    fn record(&self, game: usize) -> Option<Record<'_>> {
        let (head, rest) = self.bytes[*self.starts.get(game)?..].split_first_chunk::<HEAD_BYTES>()?;
        (head[FLAGS] & ABSENT == 0)
            .then(|| Record { head, moves: &rest[..usize::from(u16::from_le_bytes([head[LENGTH], head[LENGTH + 1]]))] })
    }

    pub(super) fn has(&self, game: usize) -> bool {
        self.record(game).is_some()
    }

    /// A game at its first visit to a position.
    #[inline]
    pub(super) fn find(&self, game: usize, position: &PositionPattern) -> Option<Replay<'_>> {
        let (record, sought) = (self.record(game)?, &position.sought);
        (record.passes(!sought.home_pawns) && record.ends_within(&sought.counts)).then_some(())?;
        let mut replay = Replay::new(record.moves);
        replay.ratings =
            [0, 2].map(|side| u16::from_le_bytes([record.head[RATINGS + side], record.head[RATINGS + side + 1]]));
        replay.result = RESULTS[usize::from(record.head[RESULT] % 4)];
        replay.find_position(position).then_some(replay)
    }

    /// `None` for a game that it does not hold.
    #[inline]
    pub(super) fn test(&self, game: usize, test: &BoardTest) -> Option<bool> {
        let record = self.record(game)?;
        Some(match test {
            BoardTest::Moves(moves) => Replay::new(record.moves).begins_with(&moves.moves),
            BoardTest::Position(position) => self.find(game, position).is_some(),
            BoardTest::Material(material) => {
                record.ends_within(&material.most) && Replay::new(record.moves).find_material(material)
            }
            BoardTest::Pieces(pieces) => {
                pieces.is_board_only().then(|| Replay::new(record.moves).find_pieces(&pieces.board))?
            }
        })
    }
}
