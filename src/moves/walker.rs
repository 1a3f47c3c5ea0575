//! Codes and plays the moves of a line, in any variant.

use shakmaty::variant::VariantPosition;
use shakmaty::{Chess, Move, Position};

use super::model::{Context, Hints};
use super::{MoveCoder, piece};
use crate::entropy::Chooser;
use crate::game::Ply;
use crate::rules::Listed;
use crate::simd::{self, Kernel, Portable, Task};

/// A position, and the moves that led to it.
#[derive(Clone)]
pub(crate) struct Walker {
    pub(crate) position: VariantPosition,
    pub(crate) context: Context,
}

/// One move of ordinary chess, which is not played.
pub(super) struct One<'a, C>(
    pub(super) &'a mut C,
    pub(super) &'a Chess,
    pub(super) &'a Context,
    pub(super) Option<Move>,
);

impl<C: MoveCoder> Task for One<'_, C> {
    type Output = Option<Move>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<Move> {
        self.0.chess(kernel, self.1, self.2, self.3)
    }
}

/// A run of ordinary chess without null moves. As one task, its moves stay in registers.
struct Run<'a, C> {
    coder: &'a mut C,
    position: &'a mut Chess,
    context: &'a mut Context,
    plies: &'a mut [Ply],
    written: bool,
}

impl<C: MoveCoder> Task for Run<'_, C> {
    type Output = Option<()>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<()> {
        let Self { coder, position, context, plies, written } = self;
        for ply in plies {
            let played = coder.chess(kernel, position, context, ply.played)?;
            if C::USES_CONTEXT {
                context.push(position.turn(), Some(played));
            }
            if C::DECODES && written {
                *ply = Ply::play_chess(position, played);
            } else {
                position.play_unchecked(played);
                ply.played = Some(played);
            }
        }
        Some(())
    }
}

impl Walker {
    pub(crate) fn new(position: VariantPosition, hints: Hints) -> Self {
        Self { position, context: Context::new(hints) }
    }

    /// Codes the next move without playing it. `None` if there is no such legal move.
    pub(crate) fn code<C: MoveCoder>(&self, coder: &mut C, given: Option<Move>) -> Option<Move> {
        match &self.position {
            VariantPosition::Chess(position) => simd::run(One(coder, position, &self.context, given)),
            position => code_variant(coder, position, given.filter(|_| !C::DECODES)),
        }
    }

    /// Plays a legal move or a null move, and works out its SAN if it will be `written`.
    #[inline]
    pub(crate) fn play(&mut self, played: Option<Move>, written: bool) -> Option<Ply> {
        self.context.push(self.position.turn(), played);
        if written { Ply::play(&mut self.position, played) } else { Ply::play_unmarked(&mut self.position, played) }
    }

    /// Codes and plays some plies. Null moves are known to both sides, and take no bits.
    pub(crate) fn advance<C: MoveCoder>(&mut self, coder: &mut C, plies: &mut [Ply], written: bool) -> Option<()> {
        if let VariantPosition::Chess(position) = &mut self.position
            && plies.iter().all(|ply| ply.played.is_some())
        {
            return simd::run(Run { coder, position, context: &mut self.context, plies, written });
        }
        for ply in plies {
            let played = if ply.played.is_some() { Some(self.code(coder, ply.played)?) } else { None };
            let marked = self.play(played, written && C::DECODES)?;
            if C::DECODES {
                *ply = marked;
            }
        }
        Some(())
    }
}

#[inline(never)]
fn code_variant(coder: &mut impl Chooser, position: &VariantPosition, given: Option<Move>) -> Option<Move> {
    piece::code(Portable, coder, &Listed::new(position), given)
}
