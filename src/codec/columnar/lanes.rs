//! Takes games through their moves side by side, a step of the work at a time, in either direction. When a game ends, the
//! next takes its lane.

use super::boards::{Boards, LANES};
use super::kernel::{Kernel, Task};
use super::step::{ILLEGAL, Step};
use crate::rules::{ChessPosition, Legal};

/// What a pilot keeps for the game in a lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub(super) game: usize,
    /// The place of the last step so far, and of the game's last. The start has a place too.
    pub(super) place: usize,
    pub(super) last: usize,
    /// The next bit of its moves.
    pub(super) bit: usize,
}

/// Chooses the moves. Its methods must be `#[inline(always)]`.
pub(super) trait Pilot {
    /// Whether illegal steps are to be marked.
    fn checks(&self) -> bool;

    fn next_game(&mut self) -> Option<(Seat, &ChessPosition)>;

    /// Takes the step that has led to a lane's board, or a meaningless one at the start. Gives whether the game goes on.
    fn arrive(&mut self, seat: &mut Seat, step: Step, boards: &mut Boards, lane: usize) -> bool;

    /// Sets the origin of so many lanes, to none where the game is about to start.
    fn pieces(&mut self, kernel: impl Kernel, boards: &mut Boards, lanes: usize);

    /// Does what is quicker for all lanes at once, before their targets are asked for.
    fn prepare_targets(&mut self, boards: &mut Boards, lanes: usize);

    /// None for a lane without an origin.
    fn target(&mut self, kernel: impl Kernel, boards: &mut Boards, lane: usize) -> u64;

    /// A role from 2 to 5.
    fn promotion(&mut self, boards: &mut Boards, lane: usize) -> u32;
}

pub(super) struct Run<'a, P>(pub(super) &'a mut P);

impl<P: Pilot> Task for Run<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let (Self(pilot), mut boards, mut seats, mut lanes) = (self, Boards::new(), [Seat::default(); LANES], 0);
        while lanes < LANES
            && let Some((seat, start)) = pilot.next_game()
        {
            seats[lanes] = seat;
            boards.load(lanes, start);
            lanes += 1;
        }
        while lanes > 0 {
            boards.play(lanes);
            boards.survey(kernel, lanes);
            if pilot.checks() {
                boards.check_kings(kernel, lanes);
            }
            // From the top down, so that a lane which takes the place of an idle one has had its turn.
            for lane in (0..lanes.min(LANES)).rev() {
                if pilot.arrive(&mut seats[lane], Step(boards.step[lane] as u32), &mut boards, lane) {
                    continue;
                }
                std::hint::cold_path();
                if let Some((seat, start)) = pilot.next_game() {
                    seats[lane] = seat;
                    boards.load(lane, start);
                } else {
                    lanes -= 1;
                    seats[lane] = seats[lanes];
                    boards.copy_lane(lanes, lane);
                }
            }
            pilot.pieces(kernel, &mut boards, lanes);
            boards.aim(kernel, lanes);
            pilot.prepare_targets(&mut boards, lanes);
            for lane in 0..lanes.min(LANES) {
                let target = pilot.target(kernel, &mut boards, lane);
                if !boards.set_target(lane, target) {
                    continue;
                }
                std::hint::cold_path();
                if !boards.castles(lane) {
                    let role = pilot.promotion(&mut boards, lane);
                    boards.promote(lane, role);
                    continue;
                }
                if pilot.checks()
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
