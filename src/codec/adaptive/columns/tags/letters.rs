//! Spells a short text letter by letter.

use crate::codec::adaptive::columns::budget::Budget;
use crate::codec::adaptive::columns::selector::LETTER;
use crate::codec::adaptive::entropy::{Coder, ContextModel, mix};

/// Ends a text. No tag holds one, since a tag stays on its line.
const END: u8 = b'\r';

/// Codes `given`, or decodes a text, and appends it to `out`. `like` predicts the letters for as long as the text
/// starts as it does.
pub(super) fn code<C: Coder>(
    model: &mut ContextModel<C>,
    given: &[u8],
    like: &[u8],
    out: &mut Vec<u8>,
    budget: &mut Budget,
) -> Option<()> {
    let mut history = 0u64;
    let mut alike = true;
    for index in 0.. {
        budget.spend(1)?;
        let expected = like.get(index).copied().unwrap_or(END);
        let shape = if alike && !like.is_empty() {
            mix(u64::from(expected), index.min(3) as u64)
        } else {
            // How far in it is, and whether the last letters were capitals, digits or small.
            mix(256 + index.min(20) as u64, history & 0x60_60_60)
        };
        let contexts = [history & 0xff, shape, history & 0xff_ff, history & 0xff_ff_ff];
        let letter = model.byte(LETTER, contexts, given.get(index).copied().unwrap_or(END));
        if letter == END {
            break;
        }
        out.push(letter);
        alike &= letter == expected;
        history = history << 8 | u64::from(letter);
    }
    Some(())
}
