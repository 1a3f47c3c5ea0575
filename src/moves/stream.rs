//! A stream of moves: any move model over any coder. Variants use the piece codec.

use std::marker::PhantomData;

use shakmaty::variant::VariantPosition;
use shakmaty::{Move, Position};

use super::{MoveModel, Walker, piece};
use crate::entropy::{Coder, Encoder};
use crate::game::Ply;
use crate::rules::Listed;
use crate::simd::{self, Kernel, Portable, Task};

/// Its methods give `None` if there is no such legal move.
pub(crate) trait MoveStream {
    fn decodes(&self) -> bool;

    /// Codes and plays some plies. Null moves are known to both sides, and take no bits. A decoder
    /// works out the SAN of those that will be `written`.
    fn advance(&mut self, walker: &mut Walker, plies: &mut [Ply], written: bool) -> Option<()>;

    /// Codes a flag that is set with this probability, of 2^16.
    fn flag(&mut self, flag: bool, probability: u16) -> bool;
}

pub(crate) trait MoveEncoder: MoveStream {
    fn finish(self: Box<Self>) -> Vec<u8>;
}

pub(crate) struct Stream<M, C> {
    pub(crate) coder: C,
    model: PhantomData<M>,
}

impl<M, C> Stream<M, C> {
    pub(crate) fn new(coder: C) -> Self {
        Self { coder, model: PhantomData }
    }
}

impl<M: MoveModel, C: Coder> MoveStream for Stream<M, C> {
    fn decodes(&self) -> bool {
        C::DECODES
    }

    fn advance(&mut self, walker: &mut Walker, plies: &mut [Ply], written: bool) -> Option<()> {
        simd::run(Advance { stream: self, walker, plies, written: written && C::DECODES })
    }

    fn flag(&mut self, flag: bool, probability: u16) -> bool {
        self.coder.bit(flag, probability.into())
    }
}

impl<M: MoveModel, C: Encoder> MoveEncoder for Stream<M, C> {
    fn finish(self: Box<Self>) -> Vec<u8> {
        self.coder.finish()
    }
}

/// The loop over moves, which is compiled for each kernel.
struct Advance<'a, M, C> {
    stream: &'a mut Stream<M, C>,
    walker: &'a mut Walker,
    plies: &'a mut [Ply],
    written: bool,
}

impl<M: MoveModel, C: Coder> Task for Advance<'_, M, C> {
    type Output = Option<()>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<()> {
        let Self { stream: Stream { coder, .. }, walker, plies, written } = self;
        for ply in plies {
            let given = ply.played.filter(|_| !C::DECODES);
            let VariantPosition::Chess(position) = &mut walker.position else {
                let played =
                    if ply.played.is_some() { Some(code_variant(coder, &walker.position, given)?) } else { None };
                let marked = walker.play(played, written)?;
                *ply = if C::DECODES { marked } else { *ply };
                continue;
            };
            if ply.played.is_none() {
                walker.play(None, false)?;
                continue;
            }
            let played = M::code(kernel, coder, position, &walker.context, given)?;
            if M::USES_CONTEXT {
                walker.context.push(position.turn(), Some(played));
            }
            if written {
                *ply = Ply::play_chess(position, played);
            } else {
                position.play_unchecked(played);
                ply.played = Some(played);
            }
        }
        Some(())
    }
}

#[inline(never)]
fn code_variant(coder: &mut impl Coder, position: &VariantPosition, given: Option<Move>) -> Option<Move> {
    piece::code(Portable, coder, &Listed::new(position), given)
}
