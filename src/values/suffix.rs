//! The clocks and scores in a suffix, which is all that stands between two moves.

use super::Remark;
use crate::pgn::quick::suffix::comments;

pub(crate) fn remark(suffix: &[u8]) -> Remark {
    let mut remark = Remark::default();
    comments(suffix).for_each(|comment| remark.add(Remark::read(comment)));
    remark
}

/// If the text before a game's first move has a `%evp` list of scores, adds them to the remarks of the game's plies.
pub(crate) fn add_list(first_suffix: &[u8], plies: &mut [Remark]) {
    comments(first_suffix).for_each(|comment| Remark::add_list(comment, plies));
}
