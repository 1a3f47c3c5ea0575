//! Resolves words of SAN to moves and checks that they are legal. An encoder may code each move as it is found.

use shakmaty::{Bitboard, CastlingMode, Role};

use super::boards::{Boards, LANES};
use super::driver::{self, LaneState, MoveChooser};
use super::kernel::Kernel;
use super::mainline::{Mainline, last_step};
use super::step::{ILLEGAL, MARKS, PROMOTION, Step};
use crate::rules::{self, ChessPosition, Legal, LegalMoves};

/// The result of checking the SAN of some games.
#[derive(Default)]
pub(crate) struct CheckedMoves {
    /// For each game a placeholder, and then its moves with the marks that their positions call for.
    pub(crate) steps: Vec<Step>,
    /// For each game, whether all its words are legal moves.
    pub(crate) are_legal: Vec<bool>,
    /// For each game, whether its words have exactly the disambiguation, capture and check marks of standard SAN.
    pub(crate) are_usual: Vec<bool>,
}

/// Sees each move as it is found. Its methods must be `#[inline(always)]`. The default methods code nothing.
pub(crate) trait MoveCoder {
    /// As [`MoveChooser::piece_context`].
    #[inline(always)]
    fn piece_context(_situation: u64, _classes: [u64; 4]) -> u64 {
        0
    }

    /// As [`MoveChooser::target_context`].
    #[inline(always)]
    fn target_context(_situation: u64, _classes: [u64; 3]) -> u64 {
        0
    }

    /// Called before the first move, with the number of entries that [`CheckedMoves::steps`] will have.
    fn begin(&mut self, _steps: usize) {}

    /// The piece to move is known in the first `lanes` lanes. This must set their `takes_last`.
    #[inline(always)]
    fn pieces(&mut self, boards: &mut Boards, lanes: usize) {
        boards.find_recaptures(lanes);
    }

    /// The squares that those pieces may go to are known. This must set each lane's target, to none if the word names
    /// another.
    #[inline(always)]
    fn targets(&mut self, boards: &mut Boards, lanes: usize) {
        boards.find_targets(lanes);
    }

    #[inline(always)]
    fn target(&mut self, _boards: &mut Boards, _lane: usize) {}

    /// `role` is from 2 for a knight to 5 for a queen.
    #[inline(always)]
    fn promotion(&mut self, _boards: &mut Boards, _lane: usize, _role: u32) {}

    /// The move of a lane is complete, and has this index in [`CheckedMoves::steps`].
    #[inline(always)]
    fn end_move(&mut self, _boards: &mut Boards, _lane: usize, _index: usize) {}
}

/// A coder that codes nothing, for a reader that wants only the moves.
#[derive(Default)]
pub(crate) struct NoCoder;

impl MoveCoder for NoCoder {}

struct Checker<'a, C> {
    words: &'a [Step],
    lines: &'a mut [Mainline],
    /// The next game to start, and the index of its first entry in `words`.
    next: usize,
    place: usize,
    out: &'a mut CheckedMoves,
    coder: &'a mut C,
}

/// Of several `pieces` that reach `target`, the only one that may legally go there. 0 if none or several may.
#[cold]
fn only_legal(position: &ChessPosition, pieces: u64, role: Role, target: u64) -> u64 {
    let to = rules::lowest(Bitboard(target));
    let legal: Bitboard =
        Bitboard(pieces).into_iter().filter(|&from| Legal::new(position).targets(from, role).contains(to)).collect();
    if legal.more_than_one() { 0 } else { legal.0 }
}

impl<C: MoveCoder> MoveChooser for Checker<'_, C> {
    #[inline(always)]
    fn checks(&self) -> bool {
        true
    }

    #[inline(always)]
    fn piece_context(situation: u64, classes: [u64; 4]) -> u64 {
        C::piece_context(situation, classes)
    }

    #[inline(always)]
    fn target_context(situation: u64, classes: [u64; 3]) -> u64 {
        C::target_context(situation, classes)
    }

    #[inline(always)]
    fn next_game(&mut self) -> Option<(LaneState, &ChessPosition)> {
        let line = self.lines.get(self.next)?;
        // No bits are read here, so `bit` keeps the index of the game's first entry.
        let state = LaneState { game: self.next, place: self.place, last: self.place + line.plies, bit: self.place };
        self.next += 1;
        self.place = state.last + 1;
        Some((state, &line.position))
    }

    #[inline(always)]
    fn arrive(&mut self, state: &mut LaneState, mut step: Step, boards: &mut Boards, lane: usize) -> bool {
        if state.place == state.last {
            let line = &mut self.lines[state.game];
            line.position = line.reached(boards, lane, line.plies);
            step = last_step(step, &line.position);
        }
        self.out.steps[state.place] = step;
        self.coder.end_move(boards, lane, state.place);
        let differences = Step(step.0 ^ boards.word[lane] as u32);
        if (step.has(ILLEGAL) | differences.has(31 << MARKS | 7 << PROMOTION)) && state.place > state.bit {
            self.out.are_usual[state.game] = false;
            self.out.are_legal[state.game] &= !step.has(ILLEGAL) && !differences.has(7 << PROMOTION);
        }
        state.place += 1;
        boards.word[lane] = self.words.get(state.place).map_or(0, |word| word.0.into());
        state.place <= state.last
    }

    #[inline(always)]
    fn pieces(&mut self, kernel: impl Kernel, boards: &mut Boards, lanes: usize) {
        boards.resolve(kernel, lanes);
        for lane in 0..lanes.min(LANES) {
            let mut origin = boards.origin[lane];
            if Bitboard(origin).more_than_one() {
                let position = boards.position(lane, 1, CastlingMode::Chess960);
                origin =
                    only_legal(&position, origin, Step(boards.word[lane] as u32).role(), boards.named_target(lane));
            }
            boards.set_origin(lane, origin);
        }
        self.coder.pieces(boards, lanes);
    }

    #[inline(always)]
    fn prepare_targets(&mut self, boards: &mut Boards, lanes: usize) {
        self.coder.targets(boards, lanes);
    }

    #[inline(always)]
    fn target(&mut self, _: impl Kernel, boards: &mut Boards, lane: usize) -> u64 {
        self.coder.target(boards, lane);
        boards.target[lane]
    }

    #[inline(always)]
    fn promotion(&mut self, boards: &mut Boards, lane: usize) -> u32 {
        let role = Step(boards.word[lane] as u32).part(PROMOTION, 3).max(2);
        self.coder.promotion(boards, lane, role);
        role
    }
}

/// Plays the words of all `lines`, and fills `out` with their moves and whether they are legal. `words` are as
/// [`Step::parse`] gives them, with a placeholder before the words of each line. Each line is left at its final
/// position.
pub(crate) fn check_san(words: &[Step], lines: &mut [Mainline], out: &mut CheckedMoves, coder: &mut impl MoveCoder) {
    out.steps.resize(words.len(), Step::default());
    out.are_legal = vec![true; lines.len()];
    out.are_usual = vec![true; lines.len()];
    coder.begin(words.len());
    driver::play_all(&mut Checker { words, lines, next: 0, place: 0, out, coder });
}
