//! Frozen with format 1: this folder may be made quicker, but none of its results may change.
//!
//! The order of squares, directions and promotions, and which setups count as positions.

pub(super) mod start;
pub(super) mod view;

use shakmaty::Role;

/// What a pawn may become, likeliest first. Only Antichess allows the last.
pub(crate) const PROMOTIONS: [Role; 5] = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop, Role::King];
