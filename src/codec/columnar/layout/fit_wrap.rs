//! Finds the rule by which a game's lines are broken. This is the encoder's choice alone: exceptions make any rule
//! right.

use crate::pgn::quick::style::{WIDEST, Wrap, kind_of};

/// Fills `out` with the index and the length of each line that `wrap` would break elsewhere than `lengths` says. Stops
/// once there are more than `most`.
fn misses(wrap: Wrap, mut text: &[u8], lengths: &[usize], most: usize, out: &mut Vec<[u32; 2]>) {
    out.clear();
    for (line, &length) in (0..).zip(lengths) {
        out.extend((wrap.line_length(text) != length).then_some([line, length as u32]));
        text = text.get(length + 1..).unwrap_or_default();
        if out.len() > most {
            break;
        }
    }
}

/// Sets `wrap` to the rule, of a few candidates, that best predicts the line `lengths` of `text`. On a tie it stays as
/// it is. Gives the index and the length of each line that the rule gets wrong.
pub(crate) fn fit(wrap: &mut Wrap, text: &[u8], lengths: &[usize]) -> Vec<[u32; 2]> {
    let mut best = Vec::new();
    let mut tried = Vec::new();
    misses(*wrap, text, lengths, usize::MAX, &mut best);
    if best.is_empty() {
        return best;
    }
    let broken = &lengths[..lengths.len() - 1];
    let ends = broken.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length + 1) + length));
    let kinds = ends.fold(0, |kinds, end| kinds | kind_of(text[end]));
    let width = |length: Option<&usize>| length.map_or(0, |&length| length.min(WIDEST) as u8);
    let longest = width(lengths.iter().filter(|&&length| length <= WIDEST).max());
    let shortest = width(broken.iter().min());
    let both = wrap.kinds | kinds;
    let others = [
        Wrap { kinds: both, ..*wrap },
        Wrap {
            width: if wrap.overflows { wrap.width.min(shortest) } else { wrap.width.max(longest) },
            kinds: both,
            ..*wrap
        },
        Wrap { width: longest, overflows: false, kinds },
        Wrap { width: shortest, overflows: true, kinds },
        Wrap::default(),
    ];
    for other in others {
        misses(other, text, lengths, best.len(), &mut tried);
        if tried.len() < best.len() {
            *wrap = other;
            std::mem::swap(&mut best, &mut tried);
        }
    }
    best
}
