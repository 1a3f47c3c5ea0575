//! A signature for each game, after Scid's, that rules most games out of a search for a position or for material.

use shakmaty::{Board, Move, Role, Square};

use crate::game::{GameRef, Start};
use crate::query::board::BoardTest;
use crate::query::material::{Counts, Sought};

/// The size of a game's signature: a byte of flags; from `MATERIAL` on, the fewest pieces of each kind that the game
/// ever has; and from `DEPARTURES` on, its pawns in the order that they left their starting squares. A count or a pawn
/// takes four bits.
const SIGNATURE_BYTES: usize = 15;
const MATERIAL: usize = 1;
const DEPARTURES: usize = 7;
/// The flag for a game that has another start or could not be read in full, so that its signature rules nothing out.
/// The low bits of the same byte count the pawns that left their starting squares.
const UNKNOWN: u8 = 1 << 6;

type Signature = [u8; SIGNATURE_BYTES];

pub(super) fn signature(game: GameRef) -> Signature {
    let mut counts = Sought::of(&Board::default()).counts;
    let mut departures = 0u64;
    let mut flags = 0;
    if !matches!(game.start, Start::Usual) || game.is_cut_short() {
        return [UNKNOWN; _];
    }
    let mut fewest = counts;
    for (ply, played) in game.moves().enumerate() {
        let Some(played @ (Move::Normal { from, to, .. } | Move::EnPassant { from, to })) = played else { continue };
        let own = ply % 2;
        let other = 1 - ply % 2;
        let mut leave = |role: Option<Role>, side: usize, square: Square| {
            if role == Some(Role::Pawn) && square.rank() as usize == 1 + 5 * side {
                departures |= (8 * side as u64 + square.file() as u64) << (4 * (flags % 16));
                flags += 1;
            }
        };
        leave(Some(played.role()), own, from);
        leave(played.capture(), other, to);
        played.capture().into_iter().for_each(|role| counts[6 * other + role as usize - 1] -= 1);
        if let Some(role) = played.promotion() {
            counts[6 * own] -= 1;
            counts[6 * own + role as usize - 1] += 1;
        }
        fewest = std::array::from_fn(|kind| fewest[kind].min(counts[kind]));
    }
    std::array::from_fn(|place| match place {
        0 => flags,
        MATERIAL..DEPARTURES => fewest[2 * place - 2] | fewest[2 * place - 1] << 4,
        _ => departures.to_le_bytes()[place - DEPARTURES],
    })
}

/// Whether the count of each kind of piece is at some time no more than in `most`, as it must be if the game ever has
/// that material.
#[inline]
fn comes_down_to(game: &Signature, most: &Counts) -> bool {
    let fits = |kind: usize| game[MATERIAL + kind / 2] >> (kind % 2 * 4) & 15 <= most[kind];
    (0..12).fold(true, |all, kind| all & fits(kind))
}

/// Whether at some time in the game, the pawns that have left their starting squares are exactly those in the mask
/// `gone`.
#[inline]
fn passes(game: &Signature, gone: u16) -> bool {
    let departures = game.last_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
    gone.count_ones() <= u32::from(game[0] & 31)
        && (0..gone.count_ones()).all(|place| gone >> (departures >> (4 * place) & 15) & 1 == 1)
}

/// The signatures of a block's games. The default rules nothing out.
#[derive(Default)]
pub(in crate::query) struct Signatures(pub(super) Vec<u8>);

impl Signatures {
    pub(in crate::query) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(in crate::query) fn rules_out(&self, game: usize, test: &BoardTest) -> bool {
        let Some(game) = self.0.as_chunks().0.get(game).filter(|game: &&Signature| game[0] & UNKNOWN == 0) else {
            return false;
        };
        match test {
            BoardTest::Position(position) => {
                !(passes(game, position.sought.gone) && comes_down_to(game, &position.sought.counts))
            }
            BoardTest::Material(material) => !comes_down_to(game, &material.most),
            BoardTest::Moves(_) | BoardTest::Pieces(_) => false,
        }
    }
}
