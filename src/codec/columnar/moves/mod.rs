//! Mainlines to bits, and back. A move is two choices, a piece and its target, and each choice is a static prefix code.

mod choices;
pub(crate) mod codes;
mod decode;
mod encode;
mod failed_openings;
mod runs;
mod without_block;

pub(super) use decode::{decode, sift};
pub(super) use encode::PrefixCoder;
pub(super) use failed_openings::{FailedOpenings, OPENING_BITS, opening_bits, sharing_bits};
pub(super) use runs::{StepRun, have_runs};
pub(in crate::codec) use without_block::{decode_lines, encode_lines};
