//! The features of a move: what it changes on the board, and what each side could do afterwards.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Role};

use super::history::position_hash;
use super::layout::{self, HASHED_CONTEXTS, WEIGHTS};
use super::proposal::{Proposal, Proposed, surprise};
use super::rows::{Rows, any, gain, offset, region, rough, signed_gain};
use super::situation::Situation;
use super::survey::{OURS, Survey, THEIRS};
use super::tactics::WORTHS;
use crate::codec::adaptive::entropy::mix;
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{Legal, ViewMove, open_lines, pawn_captures, reach};

/// All that makes the score of a candidate: a likely move, or the rest of the moves.
pub(crate) struct Candidate {
    pub(crate) rows: Rows<128>,
    pub(crate) weights: [u32; HASHED_CONTEXTS],
    /// Under model 1, in 32nds of a bit.
    pub(crate) surprise: i32,
}

impl Candidate {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { rows: Rows::new(), weights: [0; _], surprise: 0 }
    }
}

impl Situation<'_> {
    /// Describes the likely move of this `rank`, or after the last of them the rest.
    #[inline(always)]
    pub(crate) fn describe(&self, kernel: impl Kernel, proposal: &Proposal, rank: usize, candidate: &mut Candidate) {
        let proposed = proposal.likely.get(rank);
        let key = proposed.map_or(0, |proposed| u64::from(proposed.key()) << 3 | proposed.role as u64);
        for (weight, hash) in candidate.weights.iter_mut().zip(self.hashes) {
            *weight = (std::hint::black_box(mix(hash, key)) >> (64 - WEIGHTS.ilog2())) as u32;
        }
        let bits = surprise(proposed.map_or(proposal.rest, |proposed| proposed.odds));
        candidate.surprise = bits as i32;
        match proposed {
            Some(proposed) => self.describe_move(kernel, proposed, rank, bits, &mut candidate.rows),
            None => candidate.rows.start([layout::REST.row([(bits / 16).min(23), rank / 3])]),
        }
    }

    #[inline(always)]
    fn describe_move(&self, kernel: impl Kernel, proposed: &Proposed, rank: usize, bits: usize, rows: &mut Rows<128>) {
        let (before, [we_could, they_could], history) = (&self.survey, &self.prospects, &self.context.history);
        let (from, role, [their_last, our_last]) = (proposed.from, proposed.role as usize - 1, self.last_squares);
        let (board, becomes, to) = before.board.after(proposed);
        let after = Survey::new(kernel, board);
        let (ours, theirs) = (after.prospects(OURS), after.prospects(THEIRS));
        let ([pawns, _, bishops, rooks, queens, kings], [us, them]) = (board.roles, board.sides);
        let (occupied, taken_squares) = (board.occupied(), before.board.sides[THEIRS] & !them);

        let taken_role = taken_squares.first().map_or(0, |square| before.kind(square) - 5);
        let taken = [0, 1, 3, 3, 5, 9, 0, 0][taken_role % 8] + WORTHS[becomes as usize - 1] - WORTHS[role];
        let exchange = taken - if after.any[THEIRS].contains(to) { after.exchange(THEIRS, to) } else { 0 };
        let (sign, net) = ((exchange.signum() + 1) as usize, taken - theirs.captures.best);
        let check = usize::from(after.any[OURS].contains(after.kings[THEIRS]));
        let mate = usize::from(check == 1 && ours.assault.flights == 0 && self.mates(proposed, becomes));
        let sees = reach(to, becomes, occupied);

        let (victim, is_new) = (ours.captures.square, usize::from(ours.captures.best > we_could.captures.best));
        let victim_role = (after.kind(victim) + 6) % 12;
        let escapes = (reach(victim, Role::ALL[victim_role % 6], occupied) & !them & !after.any[OURS]).count().min(3);
        let mobility = |after: usize, before: usize| ((after + 9).saturating_sub(before) / 2).min(9);
        let (file, ahead) = (Bitboard::from(to.file()), Bitboard(0x0101_0101_0101_0100 << to as u32));
        let [left, right] = pawn_captures(ahead | to, true);
        let (pins, pinned) = (ours.shields & them, theirs.shields & us);
        let was_pinned = they_could.shields & before.board.sides[OURS];
        let landings = sees & !after.any[THEIRS] & !us;
        let next_checks = landings & reach(after.kings[THEIRS], becomes, occupied);
        let behind = reach(to, becomes, occupied & !sees) & !sees;
        let x_rays = [them & kings, them & queens, them & (rooks | !after.states[0] & !pawns)];
        let [diagonal, straight] = open_lines(to);
        let battery = any(sees & us & (diagonal & (bishops | queens) | straight & (rooks | queens)));
        let [plan_pieces, plan_targets] = self.their_plans;
        let castles = usize::from(before.board.sides[OURS].contains(proposed.to));
        rows.start([
            layout::ORIGIN.row([role, sign, from as usize]),
            layout::TARGET.row([role + castles, sign, to as usize]),
            layout::STEP.row([role, offset(from, to)]),
            layout::EXCHANGE.row([role, taken_role, signed_gain(exchange), (to == their_last).into()]),
            layout::NET_GAIN.row([signed_gain(net), gain(we_could.captures.best), gain(they_could.captures.best)]),
            layout::THREATS.row([
                gain(theirs.captures.best),
                theirs.captures.count.min(2),
                gain(ours.captures.best),
                check,
            ]),
            layout::VICTIM.row([victim_role, ours.captures.count.min(2), sign, role, is_new]),
            layout::TRAP.row([victim_role, escapes, sign, is_new]),
            layout::OUR_ASSAULT.row([check + mate, ours.assault.checks, ours.assault.flights.min(3), sign]),
            layout::THEIR_ASSAULT.row([
                theirs.assault.checks,
                theirs.assault.flights.min(3),
                (they_could.assault.checks.count_ones() as usize).min(2),
                they_could.assault.flights.min(3),
            ]),
            layout::MATE_THREATS.row([
                ours.assault.mates.into(),
                we_could.assault.mates.into(),
                theirs.assault.mates.into(),
                they_could.assault.mates.into(),
                sign,
                check,
            ]),
            layout::OUR_FORKS.row([ours.forks, we_could.forks, sign]),
            layout::THEIR_FORKS.row([theirs.forks, they_could.forks]),
            layout::OUR_PRESSURE.row([ours.assault.pressure.min(7), we_could.assault.pressure.min(7), role]),
            layout::THEIR_PRESSURE.row([theirs.assault.pressure.min(7), they_could.assault.pressure.min(7), role]),
            layout::MOBILITY.row([
                role,
                mobility(ours.mobility, we_could.mobility),
                mobility(theirs.mobility, they_could.mobility),
            ]),
            layout::ODDS.row([(bits / 11).min(23), rank.min(7)]),
            layout::PIECE_ODDS.row([role, usize::from(proposed.piece_bits).min(7), (bits / 32).min(7)]),
            layout::DECLINED.row([role, history.declined(proposed.key()), (bits / 56).min(3)]),
            layout::REPLY.row([
                role,
                any(self.harried & from),
                any(self.harried & to),
                any(sees & their_last),
                any(sees & plan_pieces),
                any((sees | to) & plan_targets),
            ]),
            layout::AGE.row([
                role,
                rough(history.age(self.position.view.mirror(from))).min(7),
                history.repetitions(position_hash(board.sides)).min(2),
                (self.context.trail[1].from == to as u8).into(),
            ]),
            layout::NEAR_THEIR_MOVE.row([role, offset(their_last, to)]),
            layout::NEAR_OUR_MOVE.row([role, offset(our_last, to)]),
            layout::NEAR_KING.row([role, offset(after.kings[THEIRS], to)]),
            layout::FILE.row([
                role,
                any((ahead | left | right) & pawns & them),
                any(file.without(to) & pawns & us),
                any(file & pawns & them),
                to.rank() as usize,
            ]),
            layout::PINS.row([
                role,
                any(pins & !we_could.shields),
                any(sees & pins),
                (pinned.count() + 1).saturating_sub(was_pinned.count()).min(2),
                any(was_pinned & from),
                any(ours.shields & us),
            ]),
            layout::OUTLOOK.row([
                role,
                landings.count().min(9),
                any(next_checks | landings & king_attacks(after.kings[THEIRS])),
                sign,
            ]),
            layout::X_RAYS.row([
                role,
                x_rays.into_iter().fold(battery, |bits, set| 2 * bits + any(set & behind)),
                sign,
            ]),
            layout::LAST_PLIES.row([
                self.outcome,
                rough(self.plies_left).min(5),
                check + mate,
                if theirs.assault.mates { 3 } else { (net.clamp(-2, 1) / 2 + 1 + i32::from(net > 0)) as usize },
            ]),
        ]);
        push_changes(kernel, before, &after, rows);
    }

    #[inline(never)]
    fn mates(&self, &Proposed { role, from, to, .. }: &Proposed, becomes: Role) -> bool {
        let mut position = *self.position;
        position.play(ViewMove { role, from, to, promotion: (becomes != role).then_some(becomes) });
        Legal::new(&position).is_stuck()
    }
}

/// Adds the pieces and the attacks that a move ends, and those that it begins.
#[inline(always)]
fn push_changes(kernel: impl Kernel, before: &Survey, after: &Survey, rows: &mut Rows<128>) {
    let differing = |before: &[Bitboard], after: &[Bitboard]| {
        before.iter().zip(after).fold(Bitboard::EMPTY, |set, (&old, &new)| set | old ^ new)
    };
    let moved = differing(&before.board.sides, &after.board.sides);
    let changed = moved | differing(&before.states, &after.states);
    let (was_occupied, occupied) = (before.board.occupied(), after.board.occupied());
    for square in changed & was_occupied {
        rows.push(layout::OLD_PIECE.row([before.code(square), square as usize / 2]));
    }
    for square in changed & occupied {
        rows.push(layout::NEW_PIECE.row([after.code(square), square as usize]));
    }
    let (mut ended, mut begun) = (before.attacks, after.attacks);
    for (old, new) in ended.as_flattened_mut().iter_mut().zip(begun.as_flattened_mut()) {
        let differ = *old ^ *new | moved.0;
        (*old, *new) = (*old & differ & was_occupied.0, *new & differ & occupied.0);
    }
    rows.push_attacks(kernel, before, ended, layout::OLD_ATTACK, region);
    rows.push_attacks(kernel, after, begun, layout::NEW_ATTACK, |square| square as usize / 2);
}
