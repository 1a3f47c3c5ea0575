//! The features of a move: what it changes on the board, and what each side could do afterwards.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Role, Square};

use super::layout::{self, HASHED_CONTEXTS, WEIGHTS};
use super::proposal::{Proposal, Proposed, surprise};
use super::rows::{Rows, any, gain, offset, region, rough, signed_gain};
use super::situation::Situation;
use super::survey::{OURS, Survey, THEIRS};
use super::tactics::{Prospects, WORTHS};
use crate::codec::adaptive::entropy::mix;
use crate::codec::adaptive::moves::history::position_hash;
use crate::codec::adaptive::simd::Kernel;
use crate::rules::{Legal, ViewMove, open_lines, pawn_captures, reach};

/// All that makes the score of a candidate: a likely move, or the rest of the moves.
pub(crate) struct Candidate {
    pub(crate) rows: Rows<128>,
    pub(crate) weights: [u32; HASHED_CONTEXTS],
    /// Its surprise under model 1, in 32nds of a bit.
    pub(crate) surprise: i32,
}

impl Candidate {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { rows: Rows::new(), weights: [0; _], surprise: 0 }
    }
}

/// A proposed move that has been played, with what several of its features share.
struct Played<'a> {
    proposed: &'a Proposed,
    after: &'a Survey,
    /// The piece's role from 0, what it is after any promotion, where it lands, and what it attacks from there.
    role: usize,
    becomes: Role,
    to: Square,
    sees: Bitboard,
    /// 0 for no capture, and otherwise the role of the piece that is taken, from 1.
    taken_role: usize,
    /// The static exchange evaluation on its target in pawns, and 0, 1 or 2 for a loss, neither or a gain.
    exchange: i32,
    sign: usize,
    /// The material that the move gains, less the best capture that the other side has afterwards, in pawns.
    net: i32,
    /// 1 if it gives check, and 1 if it mates.
    check: usize,
    mate: usize,
    /// What the mover and the other side could do next.
    ours: Prospects,
    theirs: Prospects,
}

impl Situation<'_> {
    /// Fills `candidate` with the features of the likely move at `rank`. One rank past the last stands for all the
    /// remaining moves together.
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
        let (board, becomes, to) = self.survey.board.after(proposed);
        let after = Survey::new(kernel, board);
        let played = self.play(proposed, &after, becomes, to);
        let [exchange, net_gain, threats, victim, trap, our_forks, their_forks] = self.material_rows(&played);
        let [our_assault, their_assault, mate_threats, our_pressure, their_pressure, near_king, last_plies] =
            self.king_safety_rows(&played);
        let [odds, piece_odds, declined, reply, age, near_their_move, near_our_move] =
            self.history_rows(&played, rank, bits);
        let [origin, target, step, mobility, file, pins, outlook, x_rays] = self.placement_rows(&played);
        // On a crowded board later rows replace the first of these, so their order is part of the format.
        rows.start([
            origin,
            target,
            step,
            exchange,
            net_gain,
            threats,
            victim,
            trap,
            our_assault,
            their_assault,
            mate_threats,
            our_forks,
            their_forks,
            our_pressure,
            their_pressure,
            mobility,
            odds,
            piece_odds,
            declined,
            reply,
            age,
            near_their_move,
            near_our_move,
            near_king,
            file,
            pins,
            outlook,
            x_rays,
            last_plies,
        ]);
        push_changes(kernel, &self.survey, &after, rows);
    }

    #[inline(always)]
    fn play<'p>(&self, proposed: &'p Proposed, after: &'p Survey, becomes: Role, to: Square) -> Played<'p> {
        let before = &self.survey;
        let role = proposed.role as usize - 1;
        let ours = after.prospects(OURS);
        let theirs = after.prospects(THEIRS);
        let taken_squares = before.board.sides[THEIRS] & !after.board.sides[THEIRS];
        let taken_role = taken_squares.first().map_or(0, |square| before.kind(square) - 5);
        let taken = [0, 1, 3, 3, 5, 9, 0, 0][taken_role % 8] + WORTHS[becomes as usize - 1] - WORTHS[role];
        let exchange = taken - if after.any[THEIRS].contains(to) { after.exchange(THEIRS, to) } else { 0 };
        let check = usize::from(after.any[OURS].contains(after.kings[THEIRS]));
        Played {
            proposed,
            after,
            role,
            becomes,
            to,
            sees: reach(to, becomes, after.board.occupied()),
            taken_role,
            exchange,
            sign: (exchange.signum() + 1) as usize,
            net: taken - theirs.captures.best,
            check,
            mate: usize::from(check == 1 && ours.assault.flights == 0 && self.mates(proposed, becomes)),
            ours,
            theirs,
        }
    }

    /// What the move wins, risks and threatens to take.
    #[inline(always)]
    fn material_rows(&self, played: &Played) -> [u16; 7] {
        let &Played { after, role, to, taken_role, exchange, sign, net, check, ref ours, ref theirs, .. } = played;
        let [we_could, they_could] = &self.prospects;
        let their_last = self.last_squares[0];
        let victim = ours.captures.square;
        let is_new = usize::from(ours.captures.best > we_could.captures.best);
        let victim_role = (after.kind(victim) + 6) % 12;
        let victim_reach = reach(victim, Role::ALL[victim_role % 6], after.board.occupied());
        let escapes = (victim_reach & !after.board.sides[THEIRS] & !after.any[OURS]).count().min(3);
        [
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
            layout::OUR_FORKS.row([ours.forks, we_could.forks, sign]),
            layout::THEIR_FORKS.row([theirs.forks, they_could.forks]),
        ]
    }

    /// What the move changes for the two kings, and how that fits the way in which the game is known to end.
    #[inline(always)]
    fn king_safety_rows(&self, played: &Played) -> [u16; 7] {
        let &Played { after, role, to, sign, net, check, mate, ref ours, ref theirs, .. } = played;
        let [we_could, they_could] = &self.prospects;
        [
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
            layout::OUR_PRESSURE.row([ours.assault.pressure.min(7), we_could.assault.pressure.min(7), role]),
            layout::THEIR_PRESSURE.row([theirs.assault.pressure.min(7), they_could.assault.pressure.min(7), role]),
            layout::NEAR_KING.row([role, offset(after.kings[THEIRS], to)]),
            layout::LAST_PLIES.row([
                self.outcome,
                rough(self.plies_left).min(5),
                check + mate,
                if theirs.assault.mates { 3 } else { (net.clamp(-2, 1) / 2 + 1 + i32::from(net > 0)) as usize },
            ]),
        ]
    }

    /// How likely the first model finds the move, and how it relates to the moves before.
    #[inline(always)]
    fn history_rows(&self, played: &Played, rank: usize, bits: usize) -> [u16; 7] {
        let &Played { proposed, after, role, to, sees, .. } = played;
        let from = proposed.from;
        let board = after.board;
        let history = &self.context.history;
        let [their_last, our_last] = self.last_squares;
        let [plan_pieces, plan_targets] = self.their_plans;
        [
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
        ]
    }

    /// Where the piece stands afterwards: its squares, its file, its pins, and what it sees.
    #[inline(always)]
    fn placement_rows(&self, played: &Played) -> [u16; 8] {
        let &Played { proposed, after, role, becomes, to, sees, sign, ref ours, ref theirs, .. } = played;
        let [we_could, they_could] = &self.prospects;
        let from = proposed.from;
        let were_ours = self.survey.board.sides[OURS];
        let [pawns, _, bishops, rooks, queens, kings] = after.board.roles;
        let [us, them] = after.board.sides;
        let occupied = after.board.occupied();

        let castles = usize::from(were_ours.contains(proposed.to));
        let mobility = |after: usize, before: usize| ((after + 9).saturating_sub(before) / 2).min(9);
        let file = Bitboard::from(to.file());
        let ahead = Bitboard(0x0101_0101_0101_0100 << to as u32);
        let [left, right] = pawn_captures(ahead | to, true);
        let pins = ours.shields & them;
        let pinned = theirs.shields & us;
        let was_pinned = they_could.shields & were_ours;
        let landings = sees & !after.any[THEIRS] & !us;
        let next_checks = landings & reach(after.kings[THEIRS], becomes, occupied);
        let behind = reach(to, becomes, occupied & !sees) & !sees;
        let x_rays = [them & kings, them & queens, them & (rooks | !after.states[0] & !pawns)];
        let [diagonal, straight] = open_lines(to);
        let battery = any(sees & us & (diagonal & (bishops | queens) | straight & (rooks | queens)));
        [
            layout::ORIGIN.row([role, sign, from as usize]),
            layout::TARGET.row([role + castles, sign, to as usize]),
            layout::STEP.row([role, offset(from, to)]),
            layout::MOBILITY.row([
                role,
                mobility(ours.mobility, we_could.mobility),
                mobility(theirs.mobility, they_could.mobility),
            ]),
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
        ]
    }

    #[inline(never)]
    fn mates(&self, &Proposed { role, from, to, .. }: &Proposed, becomes: Role) -> bool {
        let mut position = *self.position;
        position.play(ViewMove { role, from, to, promotion: (becomes != role).then_some(becomes) });
        Legal::new(&position).is_stuck()
    }
}

/// Adds rows for the pieces and the attacks that a move removes or changes, and for those that it creates.
#[inline(always)]
fn push_changes(kernel: impl Kernel, before: &Survey, after: &Survey, rows: &mut Rows<128>) {
    let differing = |before: &[Bitboard], after: &[Bitboard]| {
        before.iter().zip(after).fold(Bitboard::EMPTY, |set, (&old, &new)| set | old ^ new)
    };
    let moved = differing(&before.board.sides, &after.board.sides);
    let changed = moved | differing(&before.states, &after.states);
    let was_occupied = before.board.occupied();
    let occupied = after.board.occupied();
    for square in changed & was_occupied {
        rows.push(layout::OLD_PIECE.row([before.code(square), square as usize / 2]));
    }
    for square in changed & occupied {
        rows.push(layout::NEW_PIECE.row([after.code(square), square as usize]));
    }
    let mut ended = before.attacks;
    let mut begun = after.attacks;
    for (old, new) in ended.as_flattened_mut().iter_mut().zip(begun.as_flattened_mut()) {
        let differ = *old ^ *new | moved.0;
        *old = *old & differ & was_occupied.0;
        *new = *new & differ & occupied.0;
    }
    rows.push_attacks(kernel, before, ended, layout::OLD_ATTACK, region);
    rows.push_attacks(kernel, after, begun, layout::NEW_ATTACK, |square| square as usize / 2);
}
