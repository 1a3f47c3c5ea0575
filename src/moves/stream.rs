//! A stream of moves: the piece codec over whole bits, or the model over a range coder.

use shakmaty::{Chess, Move};

use super::model::{self, Context};
use super::piece;
use crate::entropy::{BitDecoder, BitEncoder, Chooser, Coder, PROBABILITY_BITS, RangeDecoder, RangeEncoder};
use crate::rules::Legal;
use crate::simd::Kernel;

pub(crate) trait MoveCoder: Chooser + Sized {
    /// Whether it looks at the moves before.
    const USES_CONTEXT: bool = false;

    /// Codes a move of ordinary chess, which is `given` when encoding.
    #[inline(always)]
    fn chess(&mut self, kernel: impl Kernel, position: &Chess, _: &Context, given: Option<Move>) -> Option<Move> {
        piece::code(kernel, self, &Legal::new(position), given.filter(|_| !Self::DECODES))
    }

    /// Codes a flag. `odds` is the chance that it is set, for coders that can use one.
    fn flag(&mut self, flag: bool, _odds: &mut u16) -> bool {
        self.choose(flag.into(), 2) == 1
    }
}

impl MoveCoder for BitEncoder {}
impl MoveCoder for BitDecoder<'_> {}

/// The range coders.
trait Modelled: Coder {}
impl Modelled for RangeEncoder {}
impl Modelled for RangeDecoder<'_> {}

impl<C: Modelled> MoveCoder for C {
    const USES_CONTEXT: bool = true;

    #[inline(always)]
    fn chess(&mut self, kernel: impl Kernel, position: &Chess, context: &Context, given: Option<Move>) -> Option<Move> {
        model::code(kernel, self, position, context, given.filter(|_| !C::DECODES))
    }

    /// Moves the odds a 32nd of the way towards what happened, stopping short of certainty.
    fn flag(&mut self, flag: bool, odds: &mut u16) -> bool {
        const MARGIN: i32 = 64;
        let flag = self.bit(flag, u32::from(*odds));
        let goal = if flag { (1 << PROBABILITY_BITS) - MARGIN } else { MARGIN };
        *odds = (i32::from(*odds) + (goal - i32::from(*odds)) / 32) as u16;
        flag
    }
}
