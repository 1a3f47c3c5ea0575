//! Collects, from all threads, what a search's warnings are made of.

use std::sync::{Arc, Mutex};

use super::{Condition, Query};
use crate::encoding::Encoding;
use crate::game::GameNumber;
use crate::parallel::locked;
use crate::values::{DoubtTally, Row};
use crate::warning::{Warning, WarningKind};

#[derive(Default)]
pub(crate) struct Notes {
    /// The name of the source that is being searched.
    source: Mutex<Option<Arc<str>>>,
    /// The conditions whose tag no game has had so far.
    unmet: Mutex<Vec<Condition>>,
    /// The games whose moves were used although not all of them could be read. One may be there twice.
    cut: Mutex<Vec<GameNumber>>,
    doubts: Mutex<DoubtTally>,
    /// The first game whose text is not valid in the encoding that it was read in, and that encoding.
    misfit: Mutex<Option<(GameNumber, Encoding)>>,
}

impl Notes {
    pub(super) fn new(query: &Query) -> Self {
        let unmet = query
            .conditions()
            .iter()
            .chain(&query.later_tests)
            .filter(|condition| condition.names_a_tag())
            .cloned()
            .collect();
        Self { unmet: Mutex::new(unmet), ..Self::default() }
    }

    pub(super) fn source(&self) -> Option<Arc<str>> {
        locked(&self.source).clone()
    }

    pub(super) fn begin_source(&self, name: &str) {
        *locked(&self.source) = Some(name.into());
    }

    pub(super) fn seeks_tags(&self) -> bool {
        !locked(&self.unmet).is_empty()
    }

    pub(super) fn meet<'a>(&self, names: impl Iterator<Item = &'a [u8]> + Clone) {
        locked(&self.unmet).retain(|condition| !names.clone().any(|name| condition.concerns(name)));
    }

    /// Records that a game's moves were used, for a warning if not all of them could be read.
    #[inline]
    pub(super) fn used(&self, row: &Row) {
        if row.game.is_cut_short() {
            locked(&self.cut).extend(row.number);
        }
    }

    /// Says that an index has answered for these games, which are cut short.
    pub(super) fn used_from_index(&self, games: impl Iterator<Item = GameNumber>) {
        locked(&self.cut).extend(games);
    }

    /// Records the doubts and the errors of encoding that came up while a game's values were read.
    #[inline]
    pub(crate) fn after(&self, row: &Row) {
        if !row.doubts.get().is_empty() {
            locked(&self.doubts).add(row.doubts.get(), row.number);
        }
        if let Some(misfit) = row.number.zip(row.misfit.get()) {
            let mut first = locked(&self.misfit);
            *first = first.filter(|(first, _)| *first < misfit.0).or(Some(misfit));
        }
    }

    /// The warnings so far. Those about tags that no game has are given only if the search `is_finished`.
    pub(crate) fn warnings(&self, is_finished: bool) -> Vec<Warning> {
        let unmet = locked(&self.unmet);
        let mut cut = locked(&self.cut);
        let doubts = locked(&self.doubts);
        cut.sort_unstable();
        cut.dedup();
        let unmet =
            unmet.iter().filter(|_| is_finished).map(|condition| WarningKind::NoSuchTag(condition.tag().to_owned()));
        let cut = cut.first().map(|&first| WarningKind::CutShort(cut.len() as u64, first));
        let doubts = doubts.iter().map(|(doubt, count, first)| WarningKind::Doubt(doubt, count, first));
        let misfit = locked(&self.misfit).map(|(game, encoding)| WarningKind::Misfit(game, encoding));
        unmet.chain(cut).chain(doubts).chain(misfit).map(Warning::new).collect()
    }
}
