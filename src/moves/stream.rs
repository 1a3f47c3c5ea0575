//! Picks the codec for each move of a stream, and keeps track of the line being coded.

use shakmaty::variant::VariantPosition;
use shakmaty::{Chess, Move, Position};

use super::model::{self, Context, Hints};
use super::piece;
use crate::entropy::{BitDecoder, BitEncoder, Chooser, Coder, PROBABILITY_BITS, RangeDecoder, RangeEncoder};
use crate::game::Ply;
use crate::rules::{Legal, Listed};
use crate::simd::{self, Kernel, Portable, Task};

/// A stream of moves: the piece codec over whole bits, or the model over a range coder.
pub(crate) trait MoveCoder: Chooser + Sized {
    /// Codes a move of ordinary chess, which is `given` when encoding.
    fn chess(&mut self, position: &Chess, context: &Context, given: Option<Move>) -> Option<Move>;

    /// Codes a flag. `odds` is the chance that it is set, for coders that can use one.
    fn flag(&mut self, flag: bool, _odds: &mut u16) -> bool {
        self.choose(flag.into(), 2) == 1
    }
}

struct ByPiece<'a, C>(&'a mut C, &'a Chess, Option<Move>);

impl<C: Chooser> Task for ByPiece<'_, C> {
    type Output = Option<Move>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<Move> {
        piece::code(kernel, self.0, &Legal::new(self.1), self.2.filter(|_| !C::DECODES))
    }
}

struct ByModel<'a, C>(&'a mut C, &'a Chess, &'a Context, Option<Move>);

impl<C: Coder> Task for ByModel<'_, C> {
    type Output = Option<Move>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<Move> {
        model::code(kernel, self.0, self.1, self.2, self.3.filter(|_| !C::DECODES))
    }
}

impl MoveCoder for BitEncoder {
    #[inline]
    fn chess(&mut self, position: &Chess, _: &Context, given: Option<Move>) -> Option<Move> {
        simd::run(ByPiece(self, position, given))
    }
}

impl MoveCoder for BitDecoder<'_> {
    #[inline]
    fn chess(&mut self, position: &Chess, _: &Context, _: Option<Move>) -> Option<Move> {
        simd::run(ByPiece(self, position, None)).filter(|_| !self.ran_out())
    }
}

impl MoveCoder for RangeEncoder {
    #[inline]
    fn chess(&mut self, position: &Chess, context: &Context, given: Option<Move>) -> Option<Move> {
        simd::run(ByModel(self, position, context, given))
    }

    fn flag(&mut self, flag: bool, odds: &mut u16) -> bool {
        learned_flag(self, flag, odds)
    }
}

impl MoveCoder for RangeDecoder<'_> {
    #[inline]
    fn chess(&mut self, position: &Chess, context: &Context, _: Option<Move>) -> Option<Move> {
        simd::run(ByModel(self, position, context, None))
    }

    fn flag(&mut self, flag: bool, odds: &mut u16) -> bool {
        learned_flag(self, flag, odds)
    }
}

/// Moves the odds a 32nd of the way towards what happened, stopping short of certainty.
fn learned_flag(coder: &mut impl Coder, flag: bool, odds: &mut u16) -> bool {
    const MARGIN: i32 = 64;
    let flag = coder.bit(flag, u32::from(*odds));
    let goal = if flag { (1 << PROBABILITY_BITS) - MARGIN } else { MARGIN };
    *odds = (i32::from(*odds) + (goal - i32::from(*odds)) / 32) as u16;
    flag
}

/// A position, and the moves that led to it.
#[derive(Clone)]
pub(crate) struct Walker {
    pub(crate) position: VariantPosition,
    pub(crate) context: Context,
}

impl Walker {
    pub(crate) fn new(position: VariantPosition, hints: Hints) -> Self {
        Self { position, context: Context::new(hints) }
    }

    /// Codes the next move without playing it. `None` if there is no such legal move.
    #[inline]
    pub(crate) fn code<C: MoveCoder>(&self, coder: &mut C, given: Option<Move>) -> Option<Move> {
        match &self.position {
            VariantPosition::Chess(position) => coder.chess(position, &self.context, given),
            position => code_variant(coder, position, given.filter(|_| !C::DECODES)),
        }
    }

    /// Plays a legal move or a null move, and works out its SAN if it will be `written`.
    #[inline]
    pub(crate) fn play(&mut self, played: Option<Move>, written: bool) -> Option<Ply> {
        self.context.push(self.position.turn(), played);
        if written { Ply::play(&mut self.position, played) } else { Ply::play_unmarked(&mut self.position, played) }
    }

    /// Codes and plays a ply. A null move is known to both sides, and takes no bits.
    #[inline]
    pub(crate) fn advance<C: MoveCoder>(&mut self, coder: &mut C, ply: &mut Ply, written: bool) -> Option<()> {
        let played = if ply.played.is_some() { Some(self.code(coder, ply.played)?) } else { None };
        let marked = self.play(played, written && C::DECODES)?;
        if C::DECODES {
            *ply = marked;
        }
        Some(())
    }
}

#[inline(never)]
fn code_variant(coder: &mut impl Chooser, position: &VariantPosition, given: Option<Move>) -> Option<Move> {
    piece::code(Portable, coder, &Listed::new(position), given)
}
