//! The trained data that the columns start from: counts, mixing weights, a vocabulary and the residual network.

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
    /// The starting weights of the network that predicts numbers from the moves. `None` stands for the built-in
    /// weights.
    pub(crate) residual: Option<ResidualPrior>,
}

impl Priors {
    pub(crate) fn built_in(predictor: Predictor) -> Self {
        static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(crate::codec::words::FILE));
        // `Columns::new` opens no block if the file of counts is missing.
        let counts = Prior::new(crate::codec::adaptive::models::counts().unwrap_or_default());
        Self { predictor, counts, vocabulary: || &VOCABULARY, residual: None }
    }

    pub(crate) fn model<C: Coder>(self, stream: Stream, coder: C) -> ContextModel<C> {
        ContextModel::new(coder, self.predictor, self.counts, stream as u64, SLOTS)
    }
}
