//! Encodes and decodes bare lines of moves, without a block around them, for `Codec::Columnar`.

use shakmaty::{Chess, Move};

use super::decode::decode;
use super::encode::PrefixCoder;
use crate::codec::Encoded;
use crate::codec::columnar::entropy::bits::BitWriter;
use crate::error::{Error, Result};
use crate::lanes::check_san::{CheckedMoves, check_san};
use crate::lanes::mainline::Mainline;
use crate::lanes::step::{ILLEGAL, Step};
use crate::rules::ChessPosition;

/// A bound against forged ply counts: no line has this many plies per byte, even where most moves are forced.
const MOST_PLIES_PER_BYTE: usize = 256;

/// Encodes lines, each a start position and its moves. After each move, calls `spent` with the line's bits so far.
pub(crate) fn encode_lines(lines: &[(&Chess, &[Move])], mut spent: impl FnMut(u64)) -> Result<Vec<Encoded>> {
    let words: Vec<Step> = lines
        .iter()
        .flat_map(|(_, moves)| [Step::default()].into_iter().chain(moves.iter().map(|&played| Step::naming(played))))
        .collect();
    let mainline = |&(start, moves): &(&Chess, &[Move])| Mainline::new(0, 0, moves.len(), ChessPosition::new(start));
    let mut out = CheckedMoves::default();
    let mut coder = PrefixCoder::default();
    check_san(&words, &mut lines.iter().map(mainline).collect::<Vec<_>>(), &mut out, &mut coder);
    let mut places = out.steps.iter().zip(&coder.codes);
    let join = |(&(_, moves), &is_legal): (&(&Chess, &[Move]), &bool)| {
        let mut bits = BitWriter::default();
        for ((number, &given), (step, &code)) in (1..).zip(moves).zip(places.by_ref().take(moves.len() + 1).skip(1)) {
            if step.has(ILLEGAL) || step.to_move() != given || number == moves.len() && !is_legal {
                return Err(Error::IllegalMove(format!("illegal move {given} at ply {number}")));
            }
            bits.put_code(code);
            spent(bits.length as u64);
        }
        places.by_ref().take(moves.is_empty().into()).for_each(drop);
        Ok(Encoded { bits: bits.length as u64, bytes: bits.finish() })
    };
    lines.iter().zip(&out.are_legal).map(join).collect()
}

/// Decodes lines, each given as its start position, its bytes and its number of plies.
pub(crate) fn decode_lines(lines: &[(&Chess, &[u8], usize)]) -> Result<Vec<Vec<Move>>> {
    let damaged = || Error::damaged("the bytes do not give so many legal moves");
    let mut bits = Vec::new();
    let mut mainlines = Vec::new();
    let mut ends = Vec::new();
    let mut steps = Vec::new();
    for &(start, bytes, plies) in lines {
        (plies / MOST_PLIES_PER_BYTE <= bytes.len()).then_some(()).ok_or_else(damaged)?;
        mainlines.push(Mainline::new(0, 8 * bits.len(), plies, ChessPosition::new(start)));
        bits.extend_from_slice(bytes);
        ends.push(8 * bits.len());
    }
    decode(&bits, &mut mainlines, true, &mut steps);
    let mut rest = steps.as_slice();
    let moves = |(line, end): (&Mainline, usize)| {
        let steps = &rest.split_off(..line.plies + 1)?[1..];
        (line.first_bit <= end && !steps.iter().any(|step| step.has(ILLEGAL)))
            .then(|| steps.iter().map(|step| step.to_move()).collect())
    };
    mainlines.iter().zip(ends).map(moves).collect::<Option<_>>().ok_or_else(damaged)
}
