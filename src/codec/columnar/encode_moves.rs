//! Words of SAN to legal moves, and those to bits.

use shakmaty::{Bitboard, CastlingMode, Role};

use super::boards::{Boards, LANES};
use super::codes::{ENCODING, SYMBOLS};
use super::decode_moves::{Mainline, last_step};
use super::kernel::Kernel;
use super::lanes::{Pilot, Run, Seat};
use super::simd;
use super::step::{ILLEGAL, MARKS, PROMOTION, Step};
use crate::rules::{self, ChessPosition, Legal, LegalMoves};

/// What has become of some games' words. The first two have a meaningless entry for each game and then its own.
#[derive(Default)]
pub(super) struct Encoded {
    /// With the marks that a decoder works out.
    pub(super) steps: Vec<Step>,
    /// The bits of each step after a 1.
    pub(super) codes: Vec<u32>,
    /// For each game, whether its words are all legal moves, and whether their marks are those of its steps.
    pub(super) are_legal: Vec<bool>,
    pub(super) are_usual: Vec<bool>,
    /// For the trainer, unless it is empty: how often each symbol of each context of the two choices has come.
    pub(super) counts: [Vec<[u32; SYMBOLS]>; 2],
}

struct Encoder<'a> {
    words: &'a [Step],
    tables: [&'a [u8]; 2],
    lines: &'a mut [Mainline],
    next: usize,
    place: usize,
    out: &'a mut Encoded,
}

/// Of several pieces that reach a square, the only one that may go there.
#[cold]
fn only_legal(position: &ChessPosition, pieces: u64, role: Role, target: u64) -> u64 {
    let to = rules::lowest(Bitboard(target));
    let legal: Bitboard =
        Bitboard(pieces).into_iter().filter(|&from| Legal::new(position).targets(from, role).contains(to)).collect();
    if legal.more_than_one() { 0 } else { legal.0 }
}

impl Encoder<'_> {
    /// For the trainer: counts the entries of the lanes that have an option.
    #[inline(always)]
    fn count(&mut self, choice: usize, boards: &Boards, lanes: usize) {
        let counts = self.out.counts[choice].as_flattened_mut();
        if !counts.is_empty() {
            let chosen = boards.entry.iter().zip(&boards.options).take(lanes).filter(|&(_, &options)| options != 0);
            chosen.for_each(|(&entry, _)| counts[entry as usize] += 1);
        }
    }
}

impl Pilot for Encoder<'_> {
    #[inline(always)]
    fn checks(&self) -> bool {
        true
    }

    #[inline(always)]
    fn next_game(&mut self) -> Option<(Seat, &ChessPosition)> {
        let line = self.lines.get(self.next)?;
        // `bit` is where the game's places start.
        let seat = Seat { game: self.next, place: self.place, last: self.place + line.plies, bit: self.place };
        (self.next, self.place) = (self.next + 1, seat.last + 1);
        Some((seat, &line.position))
    }

    #[inline(always)]
    fn arrive(&mut self, seat: &mut Seat, mut step: Step, boards: &mut Boards, lane: usize) -> bool {
        if seat.place == seat.last {
            let line = &mut self.lines[seat.game];
            line.position = line.reached(boards, lane, line.plies);
            step = last_step(step, &line.position);
        }
        (self.out.steps[seat.place], self.out.codes[seat.place]) = (step, boards.window[lane] as u32);
        let word = Step(boards.word[lane] as u32);
        if (step.has(ILLEGAL) | Step(step.0 ^ word.0).has(31 << MARKS | 7 << PROMOTION)) && seat.place > seat.bit {
            self.out.are_usual[seat.game] = false;
            self.out.are_legal[seat.game] &= !step.has(ILLEGAL) && !Step(step.0 ^ word.0).has(7 << PROMOTION);
        }
        seat.place += 1;
        (boards.word[lane], boards.window[lane]) = (self.words.get(seat.place).map_or(0, |word| word.0.into()), 1);
        seat.place <= seat.last
    }

    #[inline(always)]
    fn pieces(&mut self, kernel: impl Kernel, boards: &mut Boards, lanes: usize) {
        boards.resolve(kernel, lanes);
        for lane in 0..lanes.min(LANES) {
            let mut origin = boards.origin[lane];
            if Bitboard(origin).more_than_one() {
                let (word, position) = (boards.word[lane], boards.position(lane, 1, CastlingMode::Chess960));
                origin = only_legal(&position, origin, Step(word as u32).role(), boards.named_target(lane));
            }
            boards.set_origin(lane, origin);
        }
        boards.place_origins(lanes);
        self.count(0, boards, lanes);
        for lane in 0..lanes.min(LANES) {
            boards.put_code(self.tables[0], lane);
        }
    }

    #[inline(always)]
    fn prepare_targets(&mut self, boards: &mut Boards, lanes: usize) {
        boards.place_targets(lanes);
        self.count(1, boards, lanes);
    }

    #[inline(always)]
    fn target(&mut self, _: impl Kernel, boards: &mut Boards, lane: usize) -> u64 {
        boards.put_code(self.tables[1], lane);
        boards.target[lane]
    }

    #[inline(always)]
    fn promotion(&mut self, boards: &mut Boards, lane: usize) -> u32 {
        let role = Step(boards.word[lane] as u32).part(PROMOTION, 3).max(2);
        boards.put_bits(lane, (role - 2).into(), 2);
        role
    }
}

/// `words` are as [`Step::parse`] gives them, with a meaningless one before those of each line.
pub(super) fn encode(words: &[Step], lines: &mut [Mainline], out: &mut Encoded) {
    out.steps.resize(words.len(), Step::default());
    out.codes.resize(words.len(), 0);
    (out.are_legal, out.are_usual) = (vec![true; lines.len()], vec![true; lines.len()]);
    simd::run(Run(&mut Encoder {
        words,
        tables: ENCODING.each_ref().map(|table| table.as_flattened()),
        lines,
        next: 0,
        place: 0,
        out,
    }));
}
