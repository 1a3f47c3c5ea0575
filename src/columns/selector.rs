//! The kinds of decision in the columns. Each has its own mixing weights.

pub(super) const SOURCE: usize = 0;
pub(super) const DICTIONARY: usize = 1;
pub(super) const MOVE_TO_FRONT: usize = 2;
pub(super) const LETTER: usize = 3;
pub(super) const TEMPLATE: usize = 4;
pub(super) const TAG_FIELD: usize = 5;
pub(super) const FORM: usize = 6;
pub(super) const IS_NUMBER: usize = 7;
pub(super) const KNOWN_RATING: usize = 8;
pub(super) const NEW_RATING: usize = 9;
pub(super) const RATING_CHANGE: usize = 10;
pub(super) const COUNT: usize = 11;
pub(super) const LENGTH: usize = 12;
pub(super) const ENDING: usize = 13;
pub(super) const ANNOTATION: usize = 14;
pub(super) const ANNOTATION_DETAIL: usize = 15;
pub(super) const CLOCK: usize = 16;
pub(super) const SCORE: usize = 17;
pub(super) const MATE: usize = 18;
pub(super) const QUANTITY: usize = 19;
pub(super) const FLAG: usize = 20;
pub(super) const LAYOUT: usize = 21;
pub(super) const SAME_TEMPLATE: usize = 22;
pub(super) const RATING_HIT: usize = 23;
pub(super) const SECOND_CHANGE: usize = 24;
