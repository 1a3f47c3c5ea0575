//! Decodes moves from their prefix codes. Each game has a run of bits of its own, so any subset of the games can be
//! decoded, and each can be abandoned at any ply.

use shakmaty::{Bitboard, Color};

use super::FailedOpenings;
use super::codes::{DECODING, PIECE, TARGET};
use crate::codec::columnar::entropy::bits::peek;
use crate::lanes::boards::{Boards, LANES};
use crate::lanes::driver::{LaneState, MoveChooser, play_all};
use crate::lanes::kernel::Kernel;

use crate::codec::{Screen, Verdict, Watch};
use crate::game::AnyPosition;
use crate::lanes::mainline::{Mainline, last_step};
use crate::lanes::step::{FROM, Step};
use crate::rules::ChessPosition;

/// Receives each decoded step, either to store it or to test its position for a search.
trait Sink {
    fn checks(&self) -> bool;

    /// Takes the step that has led to a lane's board. Gives whether to go on decoding that game.
    fn arrive(&mut self, lines: &mut [Mainline], state: &LaneState, step: Step, boards: &Boards, lane: usize) -> bool;
}

struct Decoder<'a, S> {
    bits: &'a [u8],
    tables: [&'a [u8]; 2],
    lines: &'a mut [Mainline],
    next: usize,
    place: usize,
    sink: S,
}

impl<S: Sink> MoveChooser for Decoder<'_, S> {
    #[inline(always)]
    fn checks(&self) -> bool {
        self.sink.checks()
    }

    #[inline(always)]
    fn piece_context(situation: u64, classes: [u64; 4]) -> u64 {
        PIECE.context(situation, classes)
    }

    #[inline(always)]
    fn target_context(situation: u64, classes: [u64; 3]) -> u64 {
        TARGET.context(situation, classes)
    }

    #[inline(always)]
    fn next_game(&mut self) -> Option<(LaneState, &ChessPosition)> {
        let line = self.lines.get(self.next)?;
        let state =
            LaneState { game: self.next, place: self.place, last: self.place + line.plies, bit: line.first_bit };
        self.next += 1;
        self.place = state.last + 1;
        Some((state, &line.position))
    }

    #[inline(always)]
    fn arrive(&mut self, state: &mut LaneState, step: Step, boards: &mut Boards, lane: usize) -> bool {
        state.bit += boards.window[lane].trailing_zeros() as usize;
        boards.window[lane] = peek(self.bits, state.bit) | 1;
        let goes_on = self.sink.arrive(self.lines, state, step, boards, lane);
        state.place += 1;
        goes_on
    }

    #[inline(always)]
    fn pieces(&mut self, kernel: impl Kernel, boards: &mut Boards, lanes: usize) {
        boards.read_codes(&PIECE, self.tables[0], lanes);
        for lane in 0..lanes.min(LANES) {
            let origin = boards.chosen(kernel, lane);
            boards.set_origin(lane, origin);
        }
    }

    #[inline(always)]
    fn prepare_targets(&mut self, boards: &mut Boards, lanes: usize) {
        boards.read_codes(&TARGET, self.tables[1], lanes);
    }

    #[inline(always)]
    fn target(&mut self, kernel: impl Kernel, boards: &mut Boards, lane: usize) -> u64 {
        boards.chosen(kernel, lane)
    }

    #[inline(always)]
    fn promotion(&mut self, boards: &mut Boards, lane: usize) -> u32 {
        2 + boards.take_bits(lane, 2)
    }
}

fn run<S: Sink>(bits: &[u8], lines: &mut [Mainline], sink: S) -> S {
    let mut decoder =
        Decoder { bits, tables: DECODING.each_ref().map(|table| table.as_flattened()), lines, next: 0, place: 0, sink };
    play_all(&mut decoder);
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
    fn arrive(&mut self, lines: &mut [Mainline], state: &LaneState, step: Step, boards: &Boards, lane: usize) -> bool {
        self.steps[state.place] = step;
        if state.place == state.last {
            let line = &mut lines[state.game];
            line.position = line.reached(boards, lane, line.plies);
            line.first_bit = state.bit;
            self.steps[state.place] = last_step(step, &line.position);
        }
        state.place < state.last
    }
}

/// Decodes `lines` into `steps`: for each line a placeholder, and then its moves. Each line is left at its final
/// position. With `checks`, a move that leaves its king in check or castles illegally is marked `ILLEGAL`.
pub(crate) fn decode(bits: &[u8], lines: &mut [Mainline], checks: bool, steps: &mut Vec<Step>) {
    steps.resize(lines.iter().map(|line| line.plies + 1).sum(), Step::default());
    run(bits, lines, Steps { steps, checks });
}

struct Sifting<'a> {
    watch: &'a mut dyn Watch,
    /// The search's screen for White to move and for Black to move, each with the mover's side first.
    screens: [Screen; 2],
    matches: Vec<[usize; 2]>,
    /// The openings known to fail, and the stream of moves. `None` if a verdict may depend on more than the positions.
    failed_openings: Option<(&'a mut FailedOpenings, &'a [u8])>,
}

impl Sink for Sifting<'_> {
    #[inline(always)]
    fn checks(&self) -> bool {
        false
    }

    #[inline(always)]
    fn arrive(&mut self, lines: &mut [Mainline], state: &LaneState, _: Step, boards: &Boards, lane: usize) -> bool {
        let screen = &self.screens[(boards.mirror[lane] >> FROM >> 3) as usize % 2];
        let is_last = state.place == state.last;
        let sides = [boards.ours[lane], boards.theirs[lane]].map(Bitboard);
        let pawns = Bitboard(boards.pawns[lane]);
        let line = &lines[state.game];
        let ply = line.plies - (state.last - state.place);
        let verdict = if screen.admits(sides, pawns) {
            self.watch.see(line.index, ply, Some(&AnyPosition::Chess(line.reached(boards, lane, ply))), is_last)
        } else if screen.may_admit_later(sides, pawns) {
            Verdict::Open
        } else {
            Verdict::NoMatch
        };
        match (verdict, &mut self.failed_openings) {
            (Verdict::Match, _) => self.matches.push([line.index, ply]),
            (Verdict::NoMatch, Some((failed_openings, bits))) if !is_last && line.is_usual => {
                failed_openings.add(bits, line.first_bit..state.bit, ply)
            }
            _ => {}
        }
        verdict == Verdict::Open && !is_last
    }
}

/// Decodes each line only until `watch` has a verdict on it. Gives the index of each game that matches and the ply at
/// which it does, in no order.
pub(crate) fn sift(
    bits: &[u8],
    lines: &mut [Mainline],
    watch: &mut dyn Watch,
    failed_openings: &mut FailedOpenings,
) -> Vec<[usize; 2]> {
    let screens = Color::ALL.map(|mover| watch.screen().seen_by(mover));
    let failed_openings = watch.judges_by_positions().then_some((failed_openings, bits));
    run(bits, lines, Sifting { watch, screens, matches: Vec::new(), failed_openings }).matches
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;

    use super::*;
    use crate::lanes::step::ILLEGAL;
    use crate::pgn::quick::games::start_position;
    use crate::pgn::quick::style::Origin;
    use crate::random::Random;

    #[test]
    fn any_bits_give_legal_moves_until_one_is_marked() {
        const GAMES: usize = 3000;
        const PLIES: usize = 40;
        let mut random = Random::new(1);
        let bits: Vec<u8> = (0..32 * GAMES).map(|_| random.below(256) as u8).collect();
        for (fen, is_chess960) in [
            // A rook that would castle onto a knight; three pieces that can take; castling, promotions and en passant.
            ("brknnqrb/pppppppp/8/8/8/8/PPPPPPPP/BRKNNQRB w KQkq - 0 1", true),
            ("7k/8/4p3/2R3R1/8/2N1N3/8/K7 b - - 0 1", false),
            ("r3k2r/1P1p1pP1/8/2P1P3/2p1p3/8/1p1P1Pp1/R3K2R w KQkq - 0 1", false),
        ] {
            let start = start_position(Origin { has_fen: true, is_chess960 }, fen.as_bytes()).unwrap();
            let line = |game| Mainline::new(game, 256 * game, PLIES, ChessPosition::new(&start));
            let mut lines = (0..GAMES).map(line).collect::<Vec<_>>();
            let mut steps = Vec::new();
            let mut played = 0;
            decode(&bits, &mut lines, true, &mut steps);
            for game in steps.chunks(PLIES + 1) {
                let mut position = start.clone();
                for step in game[1..].iter().take_while(|step| !step.has(ILLEGAL)) {
                    position = position.play(step.to_move()).unwrap();
                    played += 1;
                }
            }
            assert!((GAMES..GAMES * PLIES).contains(&played), "{fen}: {played}");
        }
    }
}
