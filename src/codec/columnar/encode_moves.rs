//! Words of SAN to legal moves, and those to bits.

use std::hint::select_unpredictable;

use shakmaty::{Bitboard, CastlingMode, Role};

use super::boards::{Boards, LANES};
use super::codes::{Choice, ENCODING, PIECE, SYMBOLS, TARGET, overflow_width};
use super::decode_moves::{Mainline, last_step};
use super::kernel::Kernel;
use super::lanes::{Pilot, Run, Seat};
use super::simd;
use super::step::{CASTLES, ILLEGAL, MARKS, PROMOTION, Step};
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
    tables: [&'a [[u8; SYMBOLS]]; 2],
    lines: &'a mut [Mainline],
    next: usize,
    place: usize,
    out: &'a mut Encoded,
}

/// Of several pieces that reach a square, the only one that may go there.
#[inline(never)]
fn only_legal(position: &ChessPosition, pieces: u64, role: Role, target: u64) -> u64 {
    let to = rules::lowest(Bitboard(target));
    let legal: Bitboard =
        Bitboard(pieces).into_iter().filter(|&from| Legal::new(position).targets(from, role).contains(to)).collect();
    if legal.more_than_one() { 0 } else { legal.0 }
}

impl Encoder<'_> {
    /// Adds the code of `square`, which should be in `class`.
    #[inline(always)]
    fn put<const N: usize>(
        &mut self,
        choice: &Choice<N>,
        seat: &mut Seat,
        boards: &Boards,
        lane: usize,
        class: usize,
        square: u64,
    ) {
        let (options, cap, context) = (boards.classes[class][lane], choice.caps[class], boards.context[lane] as usize);
        let index = (options & square.wrapping_sub(1)).count_ones();
        let symbol = (choice.firsts[class] + index.min(cap - 1)) as usize % SYMBOLS;
        let code = u32::from(self.tables[4 - N].get(context).map_or(0, |table| table[symbol])).max(1);
        let bits = &mut seat.code;
        // The 1 before the code takes the place of the lowest bit so far.
        *bits = (bits.wrapping_sub(1) << code.ilog2()).wrapping_add(code);
        if (index + 1 >= cap) & (options.count_ones() > cap) {
            *bits = *bits << overflow_width(options, cap) | (index + 1 - cap);
        }
        if options & square == 0 {
            self.out.are_legal[seat.game] = false;
        } else if let Some(counts) = self.out.counts[4 - N].get_mut(context) {
            counts[symbol] += 1;
        }
    }

    /// The target of the next word, on its mover's board.
    #[inline(always)]
    fn aimed_at(word: Step, boards: &Boards, lane: usize) -> u64 {
        if word.has(CASTLES) {
            let (view, is_short) = (boards.view(lane), word.has(1));
            let below = (view.ours & view.all(Role::King)).0.wrapping_sub(1);
            return boards.castling[lane] & view.ours.0 & if is_short { !below } else { below };
        }
        1 << ((word.0 ^ boards.mirror[lane] as u32) % 64)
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
        let seat = Seat { game: self.next, place: self.place, last: self.place + line.plies, bit: self.place, code: 1 };
        (self.next, self.place) = (self.next + 1, seat.last + 1);
        Some((seat, &line.position))
    }

    #[inline(always)]
    fn arrive(&mut self, seat: &mut Seat, mut step: Step, boards: &Boards, lane: usize) -> bool {
        if seat.place == seat.last {
            let line = &mut self.lines[seat.game];
            line.position = line.reached(boards, lane, line.plies);
            step = last_step(step, &line.position);
        }
        (self.out.steps[seat.place], self.out.codes[seat.place]) = (step, seat.code);
        let word = self.words[seat.place];
        if (step.has(ILLEGAL) | Step(step.0 ^ word.0).has(31 << MARKS | 7 << PROMOTION)) && seat.place > seat.bit {
            self.out.are_usual[seat.game] = false;
            self.out.are_legal[seat.game] &= !step.has(ILLEGAL) && !Step(step.0 ^ word.0).has(7 << PROMOTION);
        }
        seat.place += 1;
        seat.place <= seat.last
    }

    #[inline(always)]
    fn pieces(&mut self, kernel: impl Kernel, seats: &mut [Seat], boards: &mut Boards) {
        seats.iter().zip(&mut boards.word).for_each(|(seat, word)| *word = self.words[seat.place].0.into());
        boards.resolve(kernel, seats.len());
        for (lane, seat) in (0..LANES).zip(seats) {
            if boards.is_playing[lane] == 0 {
                boards.set_origin(lane, 0, false);
                continue;
            }
            let (word, mut origin) = (Step(boards.word[lane] as u32), boards.origin[lane]);
            let target = 1 << ((boards.word[lane] ^ boards.mirror[lane]) % 64);
            if origin & origin.wrapping_sub(1) != 0 {
                origin = only_legal(&boards.position(lane, 1, CastlingMode::Chess960), origin, word.role(), target);
            }
            let takes_last =
                (target == boards.target[lane]) & (origin & boards.classes[0][lane] != 0) & !word.has(CASTLES);
            let own_class = select_unpredictable(
                origin & boards.pawns[lane] != 0,
                3,
                2 - usize::from(origin & boards.attacked[lane] != 0),
            );
            seat.code = 1;
            self.put(&PIECE, seat, boards, lane, select_unpredictable(takes_last, 0, own_class), origin);
            boards.set_origin(lane, origin, takes_last);
        }
    }

    #[inline(always)]
    fn target(&mut self, _: impl Kernel, seat: &mut Seat, boards: &Boards, lane: usize) -> u64 {
        if boards.is_playing[lane] == 0 {
            return 0;
        }
        let target = Self::aimed_at(Step(boards.word[lane] as u32), boards, lane);
        let class =
            usize::from(target & boards.classes[1][lane] != 0) + 2 * usize::from(target & boards.classes[2][lane] != 0);
        self.put(&TARGET, seat, boards, lane, class % 3, target);
        target & boards.classes[class % 3][lane]
    }

    #[inline(always)]
    fn promotion(&mut self, seat: &mut Seat) -> u32 {
        let role = self.words[seat.place].part(PROMOTION, 3).max(2);
        seat.code = seat.code << 2 | (role - 2);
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
        tables: ENCODING.each_ref().map(Vec::as_slice),
        lines,
        next: 0,
        place: 0,
        out,
    }));
}
