//! What the columns know before they have seen a game.

use std::sync::LazyLock;

use super::streams::Stream;
use super::tags::Vocabulary;
use crate::codec::adaptive::entropy::{Coder, ContextModel, Predictor, Prior, ResidualPrior};

/// The most contexts that a column other than a tag's keeps counters for.
const SLOTS: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(crate) struct Priors {
    pub(crate) predictor: Predictor,
    pub(crate) counts: Prior,
    pub(crate) vocabulary: fn() -> &'static Vocabulary,
    /// For numbers that are predicted from the moves. `None` stands for the built-in one.
    pub(crate) residual: Option<ResidualPrior>,
}

impl Priors {
    pub(crate) fn built_in(predictor: Predictor) -> Self {
        static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(crate::codec::words::FILE));
        // No block is opened without the file.
        let counts = Prior::new(crate::codec::adaptive::models::counts().unwrap_or_default());
        Self { predictor, counts, vocabulary: || &VOCABULARY, residual: None }
    }

    pub(crate) fn model<C: Coder>(self, stream: Stream, coder: C) -> ContextModel<C> {
        ContextModel::new(coder, self.predictor, self.counts, stream as u64, SLOTS)
    }
}
