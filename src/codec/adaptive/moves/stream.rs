//! A stream of moves: any move model over any coder. Variants use the piece codec.

use std::marker::PhantomData;

use shakmaty::Move;

use super::{MoveModel, Walker, piece};
use crate::codec::adaptive::entropy::{Coder, Encoder};
use crate::codec::adaptive::simd::{self, Kernel, Portable, Task};
use crate::game::{AnyPosition, Ply};
use crate::rules::{LegalMoves, Listed};

/// Some plies to code and play. Null moves are known to both sides, and take no bits.
pub(crate) struct Line<'a> {
    pub(crate) walker: &'a mut Walker,
    /// The plies that are still to be coded.
    pub(crate) plies: &'a mut [Ply],
    /// Whether a decoder works out their SAN.
    pub(crate) written: bool,
}

/// Encodes or decodes moves, and plays them. The methods give `None` if a move is not legal.
pub(crate) trait MoveStream {
    fn decodes(&self) -> bool;

    /// Codes the next ply of each line in turn, and does so `rounds` times or until all lines end. There are at most 64
    /// lines.
    fn advance_all(&mut self, lines: &mut [Line], rounds: usize) -> Option<()>;

    fn advance(&mut self, walker: &mut Walker, plies: &mut [Ply], written: bool) -> Option<()> {
        self.advance_all(&mut [Line { walker, plies, written }], usize::MAX)
    }

    /// Codes a flag that is set with `probability`, in units of 2^-16.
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

    fn advance_all(&mut self, lines: &mut [Line], rounds: usize) -> Option<()> {
        simd::run(Advance { stream: self, lines, rounds })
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
struct Advance<'a, 'l, M, C> {
    stream: &'a mut Stream<M, C>,
    lines: &'a mut [Line<'l>],
    rounds: usize,
}

impl<M: MoveModel, C: Coder> Task for Advance<'_, '_, M, C> {
    type Output = Option<()>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<()> {
        let Self { stream: Stream { coder, .. }, lines, mut rounds } = self;
        // `going` has a bit for each line with plies left, and `waiting` for each that this round has yet to reach.
        let mut going = lines.iter().rev().fold(0u64, |going, line| going << 1 | u64::from(!line.plies.is_empty()));
        while going != 0 && rounds > 0 {
            let mut waiting = going;
            while waiting != 0 {
                let Line { walker, plies, written } = &mut lines[waiting.trailing_zeros() as usize];
                let ply = plies.split_off_first_mut()?;
                going ^= waiting & waiting.wrapping_neg() & u64::from(plies.is_empty()).wrapping_neg();
                waiting &= waiting - 1;
                let (AnyPosition::Chess(position), Some(given)) = (&mut walker.position, ply.played) else {
                    code_unusual(coder, walker, ply, *written)?;
                    continue;
                };
                let given = (!C::DECODES).then(|| position.view.of_move(given));
                let step = M::code(kernel, coder, position, &mut walker.context, given)?;
                if M::USES_CONTEXT {
                    walker.context.push(&position.view, step);
                }
                if C::DECODES && *written {
                    *ply = Ply::play_step(position, step, plies.is_empty());
                } else {
                    ply.played = Some(position.play(step));
                }
            }
            rounds -= 1;
        }
        Some(())
    }
}

/// Codes and plays a ply that the move models do not handle: a null move, or a move of a variant.
#[inline(never)]
fn code_unusual<C: Coder>(coder: &mut C, walker: &mut Walker, ply: &mut Ply, written: bool) -> Option<()> {
    let mut played = None;
    if let (AnyPosition::Variant(position), Some(given)) = (&walker.position, ply.played) {
        let legal = Listed::new(position);
        let view = legal.view();
        let step = piece::code(Portable, coder, &legal, (!C::DECODES).then(|| view.of_move(given)))?;
        let is_drop = !view.ours.contains(step.from);
        played =
            Some(if is_drop { Move::Put { role: step.role, to: view.mirror(step.to) } } else { view.to_move(step) });
    }
    let marked = walker.play(played, written && C::DECODES)?;
    if C::DECODES {
        *ply = marked;
    }
    Some(())
}
