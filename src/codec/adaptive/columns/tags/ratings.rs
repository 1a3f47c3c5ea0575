//! Codes ratings and their changes by the Elo formula. A player's next rating is the last one plus its change. A change
//! is the player's K-factor times how far the result was from the expected score.

use super::known::Known;
use super::values::TagValues;
use crate::bytes::digits;
use crate::codec::adaptive::columns::selector::{KNOWN_RATING, NEW_RATING, RATING_CHANGE, RATING_HIT, SECOND_CHANGE};
use crate::codec::adaptive::entropy::{Coder, ContextModel, magnitude, mix};

/// Larger numbers are coded as any other text is.
const LARGEST: i64 = 9999;
/// The expected score, in 256ths, of a player who is 0, 50, 100 … points ahead.
const EXPECTED: [i64; 17] = [128, 146, 164, 180, 194, 207, 217, 226, 233, 238, 242, 246, 248, 250, 252, 253, 253];

/// The number in a rating, or with `signed` in a change, if it is written the usual way.
pub(super) fn parse(text: &[u8], signed: bool) -> Option<i64> {
    let (negative, number) = match text {
        [sign @ (b'+' | b'-'), number @ ..] if signed => (*sign == b'-', number),
        _ => (false, Some(text).filter(|_| !signed)?),
    };
    let (value, _) = digits::read(number).filter(|&(value, length)| length == number.len() && value <= LARGEST)?;
    (number[0] != b'0' || number.len() == 1 && !negative).then_some(if negative { -value } else { value })
}

pub(super) fn write(value: i64, signed: bool, out: &mut Vec<u8>) {
    if signed {
        out.push(if value < 0 { b'-' } else { b'+' });
    }
    digits::write(value.unsigned_abs(), 1, out);
}

#[derive(Clone, Copy, Default)]
struct Player {
    /// The rating that is expected next at each speed, or 0.
    next: [i16; 6],
    latest: i16,
    /// At each speed, sixteen times the estimated K-factor, or 0 if there is no estimate. The K-factor is the change
    /// that a result wholly against the odds would bring.
    factor: [i16; 6],
    /// A bit for each recent game in which the expected rating was wrong, and whether the last game had no rating
    /// change.
    misses: u8,
    unchanged: bool,
}

#[derive(Default)]
pub(super) struct Ratings {
    players: Vec<Player>,
    /// The indices in `players` of this game's players, and the game's speed.
    seated: [usize; 2],
    speed: usize,
    last_rating: i64,
    last_gap: u64,
    /// White's factor in this game, and whether White's rating was a surprise.
    white: (i64, u64),
}

/// A side's score less its expected score, in 256ths of a point.
fn surprise(tag_values: &TagValues, side: usize) -> i64 {
    let lead = tag_values.ratings[side].zip(tag_values.ratings[1 - side]).map_or(0, |(own, other)| own - other);
    let step = (lead.abs() / 50).min(15) as usize;
    let part = lead.abs() % 50;
    let ahead = EXPECTED[step] + (EXPECTED[step + 1] - EXPECTED[step]) * part / 50;
    let score = match tag_values.text(Known::Result) {
        Some(b"1-0") => [256, 0][side],
        Some(b"0-1") => [0, 256][side],
        _ => 128,
    };
    score - if lead < 0 { 256 - ahead } else { ahead }
}

impl Ratings {
    pub(super) fn code_rating<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        tag_values: &TagValues,
        side: usize,
        given: i64,
    ) -> Option<i64> {
        // A player's serial number grows by two from 2, and is 0 where the tag is missing.
        self.seated[side] = tag_values.hash([Known::White, Known::Black][side]) as usize / 2;
        self.players.resize(self.players.len().max(self.seated[side] + 1), Player::default());
        self.speed = tag_values.speed().into();
        let player = &mut self.players[self.seated[side]];
        let expected = i64::from(player.next[self.speed]);
        let dialect = mix(tag_values.dialect, side as u64);
        let state = mix(u64::from(player.misses & 3), u64::from(player.unchanged));
        let white_missed = if side == 0 { 2 } else { self.white.1 };
        let hit = expected != 0
            && model.flag(RATING_HIT, [mix(mix(state, tag_values.dialect), white_missed)], given == expected);
        let rating = if hit {
            expected
        } else if player.latest != 0 {
            let near = if expected != 0 { expected } else { player.latest.into() };
            let factor = magnitude(player.factor[self.speed] as u64 / 16);
            let known = u64::from(expected != 0);
            near.checked_add(model.signed(
                KNOWN_RATING,
                [mix(mix(known, tag_values.dialect), factor / 2)],
                given - near,
                3,
            ))?
        } else {
            let near = tag_values.ratings[0].filter(|_| side == 1).unwrap_or(self.last_rating);
            let contexts = [mix(dialect, near as u64 / 100), mix(mix(dialect, self.last_gap), self.speed as u64)];
            near.checked_add(model.signed(NEW_RATING, contexts, given - near, 3))?
        };
        if !(0..=LARGEST).contains(&rating) {
            return None;
        }
        if expected != 0 {
            player.misses = player.misses << 1 | u8::from(!hit);
        }
        player.next[self.speed] = rating as i16;
        player.latest = rating as i16;
        player.unchanged = true;
        if side == 0 {
            self.white.1 = u64::from(!hit);
        } else {
            self.last_gap = magnitude(rating.abs_diff(self.last_rating)) / 2;
        }
        self.last_rating = rating;
        Some(rating)
    }

    pub(super) fn code_change<C: Coder>(
        &mut self,
        model: &mut ContextModel<C>,
        tag_values: &TagValues,
        side: usize,
        given: i64,
    ) -> Option<i64> {
        let surprise = surprise(tag_values, side);
        let mut nobody = Player::default();
        let player = self
            .players
            .get_mut(self.seated[side])
            .filter(|_| tag_values.ratings[side].is_some())
            .unwrap_or(&mut nobody);
        // Counted in the direction of the surprise, a change is seldom negative.
        let direction = if surprise < 0 { -1 } else { 1 };
        let size = surprise.abs();
        let predict = |factor: i64| (factor * size / 2048 + 1) as u64;
        let own = i64::from(player.factor[self.speed]);
        let newcomer = u64::from(tag_values.ratings[side] == Some(1500));
        let base = if own > 0 { predict(own) as i64 / 2 } else { 0 };
        let basis = mix(mix(tag_values.dialect, u64::from(own > 0)), newcomer);
        let rough = if own > 0 { mix(magnitude(predict(own)), predict(own) & 1) } else { size as u64 / 6 };
        let difference = given * direction - base;
        let difference = if side == 0 || own > 0 {
            model.signed(RATING_CHANGE, [mix(basis, rough)], difference, 2)
        } else {
            let contexts = [
                mix(basis, rough),
                mix(basis, predict(self.white.0).min(80)),
                mix(mix(basis, magnitude(self.white.0 as u64)), size as u64 / 16),
            ];
            model.signed(SECOND_CHANGE, contexts, difference, 2)
        };
        let gained = difference.checked_add(base).filter(|gained| gained.unsigned_abs() <= LARGEST as u64)?;
        let factor = (gained.abs() * 4096 / size.max(8)).clamp(1, i16::MAX.into());
        if side == 0 {
            self.white.0 = factor;
        }
        // A small surprise says little about the factor, and a large factor shrinks quickly.
        let trust = if own == 0 { 256 } else { (size * if own > 640 { 3 } else { 1 }).min(256) };
        player.factor[self.speed] = (own + (factor - own) * trust / 256) as i16;
        player.next[self.speed] = (i64::from(player.next[self.speed]) + gained * direction).clamp(0, LARGEST) as i16;
        player.unchanged = false;
        Some(gained * direction)
    }
}
