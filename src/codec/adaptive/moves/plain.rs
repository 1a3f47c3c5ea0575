//! The plain codec: a piece ID and that piece's own fields, each of a fixed width.

use arrayvec::ArrayVec;
use shakmaty::attacks::pawn_attacks;
use shakmaty::{Bitboard, CastlingSide, Color, File, Rank, Role, Square};

use crate::codec::adaptive::entropy::Coder;
use crate::rules::{ChessPosition, PROMOTIONS, RAYS, View, ViewMove};

/// File and rank steps, clockwise from straight ahead.
const JUMPS: [(i32, i32); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const STEPS: [(i32, i32); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
/// The lines of each slider, as directions of [`RAYS`].
const DIAGONALS: [[usize; 2]; 2] = [[2, 5], [1, 6]];
const RANK_AND_FILE: [[usize; 2]; 2] = [[3, 4], [0, 7]];

/// Codes one move, which is `given` when encoding. A decoded move need not be legal.
pub(crate) fn code<C: Coder>(coder: &mut C, position: &ChessPosition, given: Option<ViewMove>) -> Option<ViewMove> {
    let view = position.view;
    let from = square_field(coder, view.ours, given.map(|given| given.from))?;
    let role = view.role_at(from)?;
    let given_to = given.map(|given| given.to);
    let rays = RAYS[from as usize];
    let lines = |pairs: [[usize; 2]; 2]| pairs.map(|[one, other]| rays[one] | rays[other]);
    let to = match role {
        Role::Pawn => field(coder, &pawn_moves(position, &view, from), |&to| Some(to) == given_to)?,
        Role::Knight => field(coder, &JUMPS.map(|jump| shifted(from, jump)), |&to| to == given_to)??,
        Role::Bishop => slide(coder, &lines(DIAGONALS), given_to)?,
        Role::Rook => slide(coder, &lines(RANK_AND_FILE), given_to)?,
        Role::Queen => slide(coder, &rays, given_to)?,
        Role::King => {
            let castles =
                given_to.filter(|&to| view.ours.contains(to)).map(|rook| CastlingSide::from_king_side(from < rook));
            let step = field(coder, &STEPS, |&step| match castles {
                Some(side) => step == castling_step(side),
                None => shifted(from, step) == given_to,
            })?;
            shifted(from, step).or_else(|| {
                let side = CastlingSide::ALL.into_iter().find(|&side| castling_step(side) == step)?;
                (position.castling & view.ours).into_iter().find(|&rook| side.is_king_side() == (from < rook))
            })?
        }
    };
    let mut promotion = None;
    if role == Role::Pawn && to.rank() == Rank::Eighth {
        promotion =
            Some(field(coder, &PROMOTIONS[..4], |&role| Some(role) == given.and_then(|given| given.promotion))?);
    }
    Some(ViewMove { role, from, to, promotion })
}

/// Castling is a step backwards off the board, towards the rook.
fn castling_step(side: CastlingSide) -> (i32, i32) {
    (if side.is_king_side() { 1 } else { -1 }, -1)
}

fn shifted(from: Square, (right, up): (i32, i32)) -> Option<Square> {
    Some(Square::from_coords(File::offset(from.file(), right)?, from.rank().offset(up)?))
}

/// One step, two steps, capture left, capture right: those that the board leaves open.
fn pawn_moves(position: &ChessPosition, view: &View, from: Square) -> ArrayVec<Square, 4> {
    let ahead = |square| shifted(square, (0, 1)).filter(|&to| !view.occupied().contains(to));
    let one = ahead(from);
    let two = one.filter(|_| from.rank() == Rank::Second).and_then(ahead);

    one.into_iter().chain(two).chain(pawn_attacks(Color::White, from) & (view.theirs | position.passed)).collect()
}

fn slide<C: Coder>(coder: &mut C, lines: &[Bitboard], given: Option<Square>) -> Option<Square> {
    let line = field(coder, lines, |line| given.is_some_and(|to| line.contains(to)))?;
    square_field(coder, line, given)
}

fn square_field<C: Coder>(coder: &mut C, squares: Bitboard, given: Option<Square>) -> Option<Square> {
    field(coder, &squares.into_iter().collect::<ArrayVec<Square, 64>>(), |&square| Some(square) == given)
}

/// Codes one of `values` in as many bits as the last of them needs.
fn field<C: Coder, T: Copy>(coder: &mut C, values: &[T], is_given: impl Fn(&T) -> bool) -> Option<T> {
    let index = if C::DECODES { 0 } else { values.iter().position(is_given)? };
    values.get(coder.choose(index as u32, values.len().next_power_of_two() as u32) as usize).copied()
}
