//! The loop that plays many games side by side, one phase of a move at a time, for encoding and decoding alike. When a
//! game ends, the next takes its lane.

use super::boards::{Boards, LANES};
use super::kernel::{Kernel, Task};
use super::step::{ILLEGAL, Step};
use crate::rules::{ChessPosition, Legal};

/// What a chooser keeps for the game in a lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct LaneState {
    pub(crate) game: usize,
    /// The index of the current step, and of the game's last step, among the steps of all games. Each game's start
    /// position takes an index too.
    pub(crate) place: usize,
    pub(crate) last: usize,
    /// For a decoder, the offset of the next bit of the game's moves.
    pub(crate) bit: usize,
}

/// Supplies the games and their moves, from coded bits or from words of SAN. Its methods must be `#[inline(always)]`.
pub(crate) trait MoveChooser {
    /// Whether illegal steps are to be marked.
    fn checks(&self) -> bool;

    /// What a coder keeps in [`Boards::context`] for the choice of a piece among these classes. `situation` is 2 if the
    /// last move was a capture, plus 1 in check.
    fn piece_context(situation: u64, classes: [u64; 4]) -> u64;

    /// The context for the choice of a target. `situation` is twice the piece's role, counted from 0, plus 1 if the
    /// piece is under attack.
    fn target_context(situation: u64, classes: [u64; 3]) -> u64;

    fn next_game(&mut self) -> Option<(LaneState, &ChessPosition)>;

    /// Takes the step that has led to a lane's board, or a meaningless one at the start. Gives whether the game goes
    /// on.
    fn arrive(&mut self, state: &mut LaneState, step: Step, boards: &mut Boards, lane: usize) -> bool;

    /// Chooses the piece to move in the first `lanes` lanes. A lane whose game has not begun gets no piece.
    fn pieces(&mut self, kernel: impl Kernel, boards: &mut Boards, lanes: usize);

    /// Does what is quicker for all lanes at once, before their targets are asked for.
    fn prepare_targets(&mut self, boards: &mut Boards, lanes: usize);

    /// Chooses the square that a lane's piece goes to, as a bitboard. It is 0 for a lane without a piece.
    fn target(&mut self, kernel: impl Kernel, boards: &mut Boards, lane: usize) -> u64;

    /// Chooses what a lane's pawn becomes, from 2 for a knight to 5 for a queen.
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
