//! The kinds of decision in the columns. Each has its own mixing weights.

pub(crate) const SOURCE: usize = 0;
pub(crate) const DICTIONARY: usize = 1;
pub(crate) const MOVE_TO_FRONT: usize = 2;
pub(crate) const LETTER: usize = 3;
pub(crate) const TEMPLATE: usize = 4;
pub(crate) const TAG_FIELD: usize = 5;
pub(crate) const FORM: usize = 6;
pub(crate) const IS_NUMBER: usize = 7;
pub(crate) const KNOWN_RATING: usize = 8;
pub(crate) const NEW_RATING: usize = 9;
pub(crate) const RATING_CHANGE: usize = 10;
pub(crate) const COUNT: usize = 11;
pub(crate) const LENGTH: usize = 12;
pub(crate) const ENDING: usize = 13;
pub(crate) const ANNOTATION: usize = 14;
pub(crate) const ANNOTATION_DETAIL: usize = 15;
pub(crate) const CLOCK: usize = 16;
pub(crate) const SCORE: usize = 17;
pub(crate) const MATE: usize = 18;
pub(crate) const QUANTITY: usize = 19;
pub(crate) const FLAG: usize = 20;
pub(crate) const LAYOUT: usize = 21;
pub(crate) const SAME_TEMPLATE: usize = 22;
pub(crate) const RATING_HIT: usize = 23;
pub(crate) const SECOND_CHANGE: usize = 24;
