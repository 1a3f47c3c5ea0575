//! The piece codec: a piece among those that can move, a direction among those that are open,
//! and a distance among the legal stops.

use shakmaty::{Bitboard, Rank, Role, Square};

use super::{Context, MoveModel};
use crate::codec::adaptive::entropy::Coder;
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{ChessPosition, Legal, LegalMoves, PROMOTIONS, RAYS, View, ViewMove};

pub(crate) struct Piece;

impl MoveModel for Piece {
    const USES_CONTEXT: bool = false;

    #[inline(always)]
    fn code<C: Coder>(
        kernel: impl Kernel,
        coder: &mut C,
        position: &ChessPosition,
        _: &mut Context,
        given: Option<ViewMove>,
    ) -> Option<ViewMove> {
        code(kernel, coder, &Legal::new(position), given)
    }
}

/// Roles that move often come first, where the codes are short.
const ORDER: [Role; 6] = [Role::Knight, Role::Queen, Role::Bishop, Role::Rook, Role::King, Role::Pawn];

/// Codes one move, which is `given` when encoding. `None` if there is no such legal move.
#[inline(always)]
pub(crate) fn code<C: Coder>(
    kernel: impl Kernel,
    coder: &mut C,
    legal: &impl LegalMoves,
    given: Option<ViewMove>,
) -> Option<ViewMove> {
    let view = legal.view();
    let movable = legal.movable();
    let drops = legal.drops();
    let pieces = movable.count() as u32;
    let given_to = given.map(|given| given.to);
    let mut id = 0;
    if let Some(given) = given {
        id = match Some(given.from).filter(|&from| view.ours.contains(from)) {
            Some(from) => {
                let mut earlier = Bitboard::EMPTY;
                let mut before = [Bitboard::EMPTY; 6];
                for role in ORDER {
                    before[role as usize - 1] = earlier;
                    earlier |= view.all(role);
                }
                (movable & before[given.role as usize - 1]).count() as u32
                    + rank_from_top(movable & view.all(given.role), from)?
            }
            None => pieces + drops.iter().position(|&(role, _)| role == given.role)? as u32,
        };
    }
    let count = pieces + drops.len() as u32;
    if count == 0 {
        return None;
    }
    id = coder.choose(id, count);
    if id >= pieces {
        let (role, squares) = drops[(id - pieces) as usize];
        let to = code_square(kernel, coder, squares, given_to, true)?;
        return Some(ViewMove { role, from: to, to, promotion: None });
    }

    let (role, from) = match given {
        // Finding its ID has shown that such a piece stands there and can move.
        Some(given) => (given.role, given.from),
        None => piece_with(kernel, view, movable, id)?,
    };
    let targets = legal.targets(from, role);
    let to = match role {
        Role::Bishop | Role::Rook | Role::Queen => code_slide(kernel, coder, from, targets, given_to)?,
        _ => code_square(kernel, coder, targets, given_to, true)?,
    };
    let mut promotion = None;
    if (role == Role::Pawn) & (to.rank() == Rank::Eighth) {
        let allowed = &PROMOTIONS[..legal.promotions() as usize];
        let index = allowed.iter().position(|&role| Some(role) == given.and_then(|given| given.promotion));
        promotion = Some(allowed[coder.choose(index.unwrap_or(0) as u32, allowed.len() as u32) as usize]);
    }
    Some(ViewMove { role, from, to, promotion })
}

#[inline(always)]
fn piece_with(kernel: impl Kernel, view: &View, movable: Bitboard, id: u32) -> Option<(Role, Square)> {
    // Counting the roles that end at or before the ID finds its role without a branch.
    let mut passed = 0;
    let mut first = 0;
    let mut end = 0;
    for &role in &ORDER[..5] {
        end += (movable & view.all(role)).count() as u32;
        passed += usize::from(end <= id);
        first = if end <= id { end } else { first };
    }
    let role = *ORDER.get(passed)?;
    Some((role, nth(kernel, movable & view.all(role), id - first, true)?))
}

#[inline(always)]
fn code_slide<C: Coder>(
    kernel: impl Kernel,
    coder: &mut C,
    from: Square,
    targets: Bitboard,
    given: Option<Square>,
) -> Option<Square> {
    let rays = &RAYS[from as usize];
    // Directions are a set of the first eight squares, so that they are coded as squares are.
    let mut sets = [0; 8];
    for (set, ray) in sets.iter_mut().zip(rays) {
        *set = ray.0;
    }
    let open = kernel.intersection_mask(targets.0, &sets).into();
    let taken = kernel.intersection_mask(given.map_or(0, |to| 1 << to as u32), &sets).into();
    let direction = code_square(kernel, coder, Bitboard(open), Bitboard(taken).first(), false)? as usize;
    code_square(kernel, coder, rays[direction % 8] & targets, given, direction >= 4)
}

/// Codes one of a set of squares, counted from the highest or from the lowest.
#[inline(always)]
fn code_square<C: Coder>(
    kernel: impl Kernel,
    coder: &mut C,
    squares: Bitboard,
    given: Option<Square>,
    from_top: bool,
) -> Option<Square> {
    let last = (squares.count() as u32).checked_sub(1)?;
    if C::DECODES {
        return nth(kernel, squares, coder.choose(0, last + 1), from_top);
    }
    let index = rank_from_top(squares, given?)?;
    coder.choose(if from_top { index } else { last - index }, last + 1);
    given
}

#[inline(always)]
fn rank_from_top(squares: Bitboard, square: Square) -> Option<u32> {
    squares.contains(square).then(|| (squares.0 >> square as u32).count_ones() - 1)
}

#[inline(always)]
fn nth(kernel: impl Kernel, squares: Bitboard, index: u32, from_top: bool) -> Option<Square> {
    let skipped = if from_top { squares.count() as u32 - 1 - index } else { index };
    Some(Square::new(kernel.select(squares.0, skipped) % 64))
}
