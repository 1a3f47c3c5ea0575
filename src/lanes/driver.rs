//! Takes games through their moves side by side, a step of the work at a time, in either direction. When a game ends, the
//! next takes its lane.

use super::boards::{Boards, LANES};
use super::kernel::{Kernel, Task};
use super::step::{ILLEGAL, Step};
use crate::rules::{ChessPosition, Legal};

/// What a chooser keeps for the game in a lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct LaneState {
    pub(crate) game: usize,
    /// The place of the last step so far, and of the game's last. The start has a place too.
    pub(crate) place: usize,
    pub(crate) last: usize,
    /// The next bit of its moves.
    pub(crate) bit: usize,
}

/// Chooses the moves. Its methods must be `#[inline(always)]`.
pub(crate) trait MoveChooser {
    /// Whether illegal steps are to be marked.
    fn checks(&self) -> bool;

    /// What a coder keeps in [`Boards::context`] for the choice of a piece among these classes. `situation` is 2 if the
    /// last move was a capture, plus 1 in check.
    fn piece_context(situation: u64, classes: [u64; 4]) -> u64;

    /// The same for the choice of a target. `situation` is twice the piece's role from 0, plus 1 if it is under attack.
    fn target_context(situation: u64, classes: [u64; 3]) -> u64;

    fn next_game(&mut self) -> Option<(LaneState, &ChessPosition)>;

    /// Takes the step that has led to a lane's board, or a meaningless one at the start. Gives whether the game goes on.
    fn arrive(&mut self, state: &mut LaneState, step: Step, boards: &mut Boards, lane: usize) -> bool;

    /// Sets the origin of so many lanes, to none where the game is about to start.
    fn pieces(&mut self, kernel: impl Kernel, boards: &mut Boards, lanes: usize);

    /// Does what is quicker for all lanes at once, before their targets are asked for.
    fn prepare_targets(&mut self, boards: &mut Boards, lanes: usize);

    /// None for a lane without an origin.
    fn target(&mut self, kernel: impl Kernel, boards: &mut Boards, lane: usize) -> u64;

    /// A role from 2 to 5.
    fn promotion(&mut self, boards: &mut Boards, lane: usize) -> u32;
}

/// Plays all of a chooser's games, with the best kernel that the processor has.
pub(crate) fn play_all(chooser: &mut impl MoveChooser) {
    super::simd::run(AllGames(chooser));
}

struct AllGames<'a, C>(&'a mut C);

impl<C: MoveChooser> Task for AllGames<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Self(chooser) = self;
        let mut boards = Boards::new();
        let mut states = [LaneState::default(); LANES];
        let mut lanes = 0;
        while lanes < LANES
            && let Some((state, start)) = chooser.next_game()
        {
            states[lanes] = state;
            boards.load(lanes, start);
            lanes += 1;
        }
        while lanes > 0 {
            boards.play(lanes);
            boards.survey(kernel, lanes, C::piece_context);
            if chooser.checks() {
                boards.check_kings(kernel, lanes);
            }
            // From the top down, so that a lane which takes the place of an idle one has had its turn.
            for lane in (0..lanes.min(LANES)).rev() {
                if chooser.arrive(&mut states[lane], Step(boards.step[lane] as u32), &mut boards, lane) {
                    continue;
                }
                std::hint::cold_path();
                if let Some((state, start)) = chooser.next_game() {
                    states[lane] = state;
                    boards.load(lane, start);
                } else {
                    lanes -= 1;
                    states[lane] = states[lanes];
                    boards.copy_lane(lanes, lane);
                }
            }
            chooser.pieces(kernel, &mut boards, lanes);
            boards.aim(kernel, lanes, C::target_context);
            chooser.prepare_targets(&mut boards, lanes);
            for lane in 0..lanes.min(LANES) {
                let target = chooser.target(kernel, &mut boards, lane);
                if !boards.set_target(lane, target) {
                    continue;
                }
                std::hint::cold_path();
                if !boards.castles(lane) {
                    let role = chooser.promotion(&mut boards, lane);
                    boards.promote(lane, role);
                    continue;
                }
                if chooser.checks()
                    && Legal::new(&boards.position(lane, 1, shakmaty::CastlingMode::Chess960)).castling().0 & target
                        == 0
                {
                    boards.step[lane] |= u64::from(ILLEGAL);
                }
                boards.castle(lane);
            }
        }
    }
}
