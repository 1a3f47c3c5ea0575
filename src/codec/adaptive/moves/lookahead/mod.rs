//! The lookahead codec: model 1, which is the network of the model codec, proposes moves, and a second network scores
//! them by the positions that they lead to. `docs/model.md` describes it.

mod consequences;
mod forecast;
pub(crate) mod layout;
mod network;
pub(crate) mod proposal;
mod rows;
mod situation;
mod survey;
mod tactics;

pub(crate) use forecast::Forecast;
pub(crate) use network::Network;
#[cfg(feature = "train")]
pub(crate) use {consequences::Candidate, situation::Situation};

use super::{Context, MoveModel};
use crate::codec::adaptive::entropy::Coder;
use crate::codec::adaptive::simd::{self, Kernel, Task};
use crate::rules::{ChessPosition, ViewMove};

pub(crate) struct Lookahead;

impl MoveModel for Lookahead {
    const USES_CONTEXT: bool = true;

    #[inline(always)]
    fn code<C: Coder>(
        _: impl Kernel,
        coder: &mut C,
        position: &ChessPosition,
        context: &mut Context,
        given: Option<ViewMove>,
    ) -> Option<ViewMove> {
        let forecast = forecast(position, context)?;
        let step = forecast.code(coder, position, context, given)?;
        context.history.push(&position.view, &forecast.proposal, step);
        context.difficulty = forecast.difficulty(step);
        Some(step)
    }
}

/// The odds of a position's moves under the built-in network. `None` if there is no legal move.
pub(crate) fn forecast(position: &ChessPosition, context: &Context) -> Option<Forecast> {
    forecast_by(&Network::new(crate::codec::adaptive::models::lookahead()?)?, position, context)
}

/// As `forecast`, with a given network. Its code is large and is not inlined, so that one copy for each kernel serves
/// all coders.
#[inline(never)]
pub(crate) fn forecast_by(network: &Network, position: &ChessPosition, context: &Context) -> Option<Forecast> {
    struct Look<'a>(&'a Network<'a>, &'a ChessPosition, &'a Context);

    impl Task for Look<'_> {
        type Output = Option<Forecast>;

        #[inline(always)]
        fn run(self, kernel: impl Kernel) -> Option<Forecast> {
            Forecast::new(kernel, self.0, self.1, self.2)
        }
    }
    simd::run(Look(network, position, context))
}
