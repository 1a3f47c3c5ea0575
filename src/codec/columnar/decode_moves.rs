//! Bits to moves. Each game has a run of bits of its own, so any games can be decoded, and each can be left at any ply.

use shakmaty::{Bitboard, Color};

use super::bits::{peek, take};
use super::boards::{Boards, LANES};
use super::codes::{Choice, DECODING, LONGEST, PIECE, TARGET, overflow_width};
use super::dead_ends::DeadEnds;
use super::kernel::Kernel;
use super::lanes::{Pilot, Run, Seat};
use super::simd;
use super::step::{CHECKS, FROM, ILLEGAL, MATES, Step};
use crate::codec::{Screen, Verdict, Watch};
use crate::game::AnyPosition;
use crate::rules::{ChessPosition, Legal};

/// One game's moves.
pub(super) struct Mainline {
    /// The game's index in its block.
    pub(super) index: usize,
    /// After decoding, the bit after its last.
    pub(super) first_bit: usize,
    pub(super) plies: usize,
    /// Whether it is known to have the usual start.
    pub(super) is_usual: bool,
    /// The start, and after decoding the end.
    pub(super) position: ChessPosition,
}

impl Mainline {
    pub(super) fn new(index: usize, first_bit: usize, plies: usize, position: ChessPosition) -> Self {
        Self { index, first_bit, plies, is_usual: false, position }
    }

    /// The position of a lane, so many plies after the start.
    #[inline(always)]
    pub(super) fn reached(&self, boards: &Boards, lane: usize, plies: usize) -> ChessPosition {
        let start = &self.position;
        boards.position(
            lane,
            start.fullmoves.saturating_add((plies as u32 + u32::from(start.view.mover.is_black())) / 2),
            start.mode,
        )
    }
}

/// A check is a mate if it leaves no move.
#[inline(always)]
pub(super) fn last_step(step: Step, end: &ChessPosition) -> Step {
    if step.has(CHECKS) && Legal::new(end).is_stuck() { Step(step.0 ^ CHECKS | MATES) } else { step }
}

/// What becomes of each step.
trait Sink {
    fn checks(&self) -> bool;

    /// Gives whether the game goes on.
    fn arrive(&mut self, line: &mut Mainline, seat: &Seat, step: Step, boards: &Boards, lane: usize) -> bool;
}

struct Decoder<'a, S> {
    bits: &'a [u8],
    tables: [&'a [[u8; 1 << LONGEST]]; 2],
    lines: &'a mut [Mainline],
    next: usize,
    place: usize,
    sink: S,
}

impl<S> Decoder<'_, S> {
    /// Replaces each lane's context by its next entry. In a loop of their own, many lanes wait for the tables at once.
    #[inline(always)]
    fn look_up(&self, choice: usize, seats: &[Seat], boards: &mut Boards) {
        for ((seat, context), is_playing) in seats.iter().zip(&mut boards.context).zip(&boards.is_playing) {
            let next = (peek(self.bits, seat.bit) >> (64 - LONGEST)) as usize;
            *context =
                u64::from(self.tables[choice].get(*context as usize).map_or(0, |table| table[next])) & is_playing;
        }
    }

    /// The square that a lane's entry names, and its class.
    #[inline(always)]
    fn choose<const N: usize>(
        &self,
        kernel: impl Kernel,
        choice: &Choice<N>,
        seat: &mut Seat,
        boards: &Boards,
        lane: usize,
    ) -> (u64, usize) {
        let entry = boards.context[lane] as u8;
        seat.bit += usize::from(entry % 8);
        let symbol = u32::from(entry / 8);
        let class = if N == 4 { symbol / 8 } else { (symbol / 4).min(2) } as usize;
        let (options, cap, mut index) =
            (boards.classes[class][lane], choice.caps[class], symbol - choice.firsts[class]);
        if (index + 1 == cap) & (options.count_ones() > cap) {
            index = (index + take(self.bits, &mut seat.bit, overflow_width(options, cap)) as u32).min(63);
        }
        (kernel.select(options, index), class)
    }
}

impl<S: Sink> Pilot for Decoder<'_, S> {
    #[inline(always)]
    fn checks(&self) -> bool {
        self.sink.checks()
    }

    #[inline(always)]
    fn next_game(&mut self) -> Option<(Seat, &ChessPosition)> {
        let line = self.lines.get(self.next)?;
        let seat =
            Seat { game: self.next, place: self.place, last: self.place + line.plies, bit: line.first_bit, code: 0 };
        (self.next, self.place) = (self.next + 1, seat.last + 1);
        Some((seat, &line.position))
    }

    #[inline(always)]
    fn arrive(&mut self, seat: &mut Seat, step: Step, boards: &Boards, lane: usize) -> bool {
        let goes_on = self.sink.arrive(&mut self.lines[seat.game], seat, step, boards, lane);
        seat.place += 1;
        goes_on
    }

    #[inline(always)]
    fn pieces(&mut self, kernel: impl Kernel, seats: &mut [Seat], boards: &mut Boards) {
        self.look_up(0, seats, boards);
        for (lane, seat) in (0..LANES).zip(seats) {
            let (origin, class) = self.choose(kernel, &PIECE, seat, boards, lane);
            boards.set_origin(lane, origin & boards.is_playing[lane], class == 0);
        }
    }

    #[inline(always)]
    fn prepare_targets(&mut self, seats: &[Seat], boards: &mut Boards) {
        self.look_up(1, seats, boards);
    }

    #[inline(always)]
    fn target(&mut self, kernel: impl Kernel, seat: &mut Seat, boards: &Boards, lane: usize) -> u64 {
        self.choose(kernel, &TARGET, seat, boards, lane).0 & boards.is_playing[lane]
    }

    #[inline(always)]
    fn promotion(&mut self, seat: &mut Seat) -> u32 {
        2 + take(self.bits, &mut seat.bit, 2) as u32
    }
}

fn run<S: Sink>(bits: &[u8], lines: &mut [Mainline], sink: S) -> S {
    let mut decoder = Decoder { bits, tables: DECODING.each_ref().map(Vec::as_slice), lines, next: 0, place: 0, sink };
    simd::run(Run(&mut decoder));
    decoder.sink
}

struct Steps<'a> {
    steps: &'a mut [Step],
    checks: bool,
}

impl Sink for Steps<'_> {
    #[inline(always)]
    fn checks(&self) -> bool {
        self.checks
    }

    #[inline(always)]
    fn arrive(&mut self, line: &mut Mainline, seat: &Seat, step: Step, boards: &Boards, lane: usize) -> bool {
        // Bits that name no option leave a lane without a target.
        self.steps[seat.place] = Step(step.0 | if boards.target[lane] == 0 { ILLEGAL } else { 0 });
        if seat.place == seat.last {
            (line.position, line.first_bit) = (line.reached(boards, lane, line.plies), seat.bit);
            self.steps[seat.place] = last_step(self.steps[seat.place], &line.position);
        }
        seat.place < seat.last
    }
}

/// Fills `steps` with a meaningless one for each line and then its own. With `checks`, those that are illegal say so.
pub(super) fn decode(bits: &[u8], lines: &mut [Mainline], checks: bool, steps: &mut Vec<Step>) {
    steps.resize(lines.iter().map(|line| line.plies + 1).sum(), Step::default());
    run(bits, lines, Steps { steps, checks });
}

struct Sifting<'a> {
    watch: &'a mut dyn Watch,
    /// As White sees it and as Black does, each with the mover's side first.
    screens: [Screen; 2],
    matches: Vec<[usize; 2]>,
    /// With the bits of the moves. None if a verdict may depend on more than the positions.
    dead_ends: Option<(&'a mut DeadEnds, &'a [u8])>,
}

impl Sink for Sifting<'_> {
    #[inline(always)]
    fn checks(&self) -> bool {
        false
    }

    #[inline(always)]
    fn arrive(&mut self, line: &mut Mainline, seat: &Seat, _: Step, boards: &Boards, lane: usize) -> bool {
        let (screen, is_last) =
            (&self.screens[(boards.mirror[lane] >> FROM >> 3) as usize % 2], seat.place == seat.last);
        let (sides, pawns) = ([boards.ours[lane], boards.theirs[lane]].map(Bitboard), Bitboard(boards.pawns[lane]));
        let ply = line.plies - (seat.last - seat.place);
        let verdict = if screen.admits(sides, pawns) {
            self.watch.see(line.index, ply, Some(&AnyPosition::Chess(line.reached(boards, lane, ply))), is_last)
        } else if screen.may_admit_later(sides, pawns) {
            Verdict::Open
        } else {
            Verdict::NoMatch
        };
        match (verdict, &mut self.dead_ends) {
            (Verdict::Match, _) => self.matches.push([line.index, ply]),
            (Verdict::NoMatch, Some((dead_ends, bits))) if !is_last && line.is_usual => {
                dead_ends.add(bits, line.first_bit..seat.bit, ply)
            }
            _ => {}
        }
        verdict == Verdict::Open && !is_last
    }
}

/// The indices of the games that the watch finds to match, each with the ply, in no order.
pub(super) fn sift(
    bits: &[u8],
    lines: &mut [Mainline],
    watch: &mut dyn Watch,
    dead_ends: &mut DeadEnds,
) -> Vec<[usize; 2]> {
    let screens = Color::ALL.map(|mover| watch.screen().seen_by(mover));
    let dead_ends = watch.judges_by_positions().then_some((dead_ends, bits));
    run(bits, lines, Sifting { watch, screens, matches: Vec::new(), dead_ends }).matches
}
