//! The numbers of comments. Those under one label, such as all clocks, are a series that goes game by game.

use crate::codec::columnar::entropy::series::{Coder, Decoder, Encoder};

/// The prediction of a number. Only the difference from it is coded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Forecast {
    Zero,
    Last,
    /// The last but one, which is mostly the same player's.
    Own,
    /// The negative of the last, as for a score from the mover's side.
    Opposite,
    /// The last but one plus the game's increment. A clock is seldom more than that.
    Clock,
}

const FORECASTS: [Forecast; 5] = [Forecast::Zero, Forecast::Last, Forecast::Own, Forecast::Opposite, Forecast::Clock];
/// How many distinct first numbers of games are remembered. A game that starts with one of them codes only its index.
const MOST_FIRSTS: usize = 64;
/// The bits of the hash that indexes the table of echoes. See `Rule::echoes`.
const ECHO_BITS: u32 = 16;
/// About how many numbers the encoder tries each forecast on.
const SAMPLE: usize = 3000;

// The contexts.
const FIRST: usize = 0;
const NEW_FIRST: usize = 1;
const SECOND: usize = 2;
const GAIN: usize = 3;
/// The first of four contexts for a game's increment, chosen by the index of its first number.
const INCREMENT: usize = 4;
/// The first of four contexts for whether an echo is right, chosen by whether the last two were.
const ECHO: usize = 8;
const USUAL: usize = 12;

#[derive(Clone, Copy)]
struct Rule {
    forecast: Forecast,
    /// Whether a number is first guessed by an echo: the number that last followed the same two numbers. Engines repeat
    /// their games.
    echoes: bool,
    /// How many times the contexts are halved, from 0 to 2. Fewer contexts suit a short series.
    coarseness: u32,
}

/// Estimates a game's increment as the most that a clock gains in a move. A gain far above all others is ignored.
fn increment(clocks: &[i64]) -> i64 {
    let [most, next] = clocks
        .windows(3)
        .fold([0; 2], |[most, next], three| [most.max(three[2] - three[0]), next.max(most.min(three[2] - three[0]))]);
    if most <= 2 * next + 2 { most } else { next }
}

impl Rule {
    fn to_byte(self) -> u8 {
        self.forecast as u8 + 8 * u8::from(self.echoes) + 16 * self.coarseness as u8
    }

    fn from_byte(byte: u8) -> Option<Self> {
        Some(Self {
            forecast: *FORECASTS.get(usize::from(byte % 8))?,
            echoes: byte & 8 != 0,
            coarseness: u32::from(byte / 16 % 4),
        })
    }

    /// The context of a symbol, from the logarithms of `pace`, which is 16 times a running mean of recent symbols, and
    /// of the `last` symbol.
    #[inline(always)]
    fn context(self, pace: u64, last: u64) -> usize {
        // Twice the index of a number's top bit, plus its next bit. A float's exponent and first mantissa bit are just
        // that, and converting is quicker than counting zeros.
        let half_octaves = |number: u64| ((number as i32 as f32).to_bits() >> 22) - 2 * 127;
        let level = half_octaves((pace + 4).min((1 << 17) - 1)) - 4;
        let last = half_octaves(last.min(31) + 1) / 2;
        USUAL
            + ((level >> self.coarseness.min(1)) * (6 >> (self.coarseness / 2)) + (last >> (self.coarseness / 2)))
                as usize
    }

    /// Codes a series game by game. `counts` says how many of the numbers each game has.
    #[inline(always)]
    fn code<C: Coder>(self, coder: &mut C, mut numbers: &mut [i64], counts: &[u32]) {
        let mut firsts = Vec::new();
        let mut echoes = vec![None; usize::from(self.echoes) << ECHO_BITS];
        for &count in counts {
            let Some(game @ [_, ..]) = numbers.split_off_mut(..count as usize) else { continue };
            let place = coder.code(
                FIRST,
                firsts.iter().position(|&first| !C::DECODES && first == game[0]).map_or(0, |place| place as u64 + 1),
            );
            game[0] = firsts
                .get((place as usize).wrapping_sub(1))
                .copied()
                .unwrap_or_else(|| coder.signed(NEW_FIRST, game[0]).0);
            firsts.extend((place == 0 && firsts.len() < MOST_FIRSTS).then_some(game[0]));
            if self.forecast == Forecast::Clock {
                self.code_clocks(coder, game, place.min(3) as usize);
            } else {
                self.code_others(coder, game, &mut echoes);
            }
        }
    }

    #[inline(always)]
    fn code_clocks<C: Coder>(self, coder: &mut C, clocks: &mut [i64], place: usize) {
        let increment = if C::DECODES { 0 } else { increment(clocks) };
        let [first, second, rest @ ..] = clocks else { return };
        *second = first.wrapping_add(coder.signed(SECOND, second.wrapping_sub(*first)).0);
        let increment = coder.code(INCREMENT + place, increment as u64) as i64;
        // In each pair, the mover's value comes first and the other side's second.
        let mut left = [*first, *second];
        let mut paces = [16u64; 2];
        let mut spent = [0u64; 2];
        // The other side's pace before its last move. A context that needed that move would have to wait for it.
        let mut older = 16;
        for clock in rest {
            let most = left[0].wrapping_add(increment);
            // 0 says that the clock has gained more than the increment.
            let symbol = coder.code(
                self.context((3 * paces[0] + older) / 4, spent[0]),
                most.wrapping_sub(*clock).saturating_add(1).max(0) as u64,
            );
            let gain = if symbol == 0 { coder.code(GAIN, clock.wrapping_sub(most) as u64) as i64 - 1 } else { 0 };
            *clock = most.wrapping_sub(symbol as i64 - 1).wrapping_add(gain);
            let symbol = symbol.saturating_sub(1).min(1 << 20);
            older = paces[0];
            left = [left[1], *clock];
            paces = [paces[1], paces[0] - paces[0] / 4 + 4 * symbol];
            spent = [spent[1], symbol];
        }
    }

    #[inline(always)]
    fn code_others<C: Coder>(self, coder: &mut C, numbers: &mut [i64], echoes: &mut [Option<i32>]) {
        let [first, rest @ ..] = numbers else { return };
        let factors: [i64; 2] = [[0, 0], [0, 1], [1, 0], [0, -1]][self.forecast as usize % 4];
        let mut before = [*first; 2];
        let mut pace = 16u64;
        let mut last = 0;
        let mut hits = 0;
        for number in rest {
            let hash = (before[0].wrapping_mul(65_599).wrapping_add(before[1]) as u32).wrapping_mul(0x9e37_79b1)
                >> (32 - ECHO_BITS);
            let echo = echoes.get_mut(hash as usize);
            let guess = echo.as_ref().and_then(|echo| **echo).map(i64::from);
            let is_hit = guess.is_some_and(|guess| coder.code(ECHO + hits, (guess == *number).into()) != 0);
            hits = 2 * (hits % 2) + usize::from(is_hit);
            if let Some(guess) = guess.filter(|_| is_hit) {
                *number = guess;
            } else {
                let base = before[0].wrapping_mul(factors[0]).wrapping_add(before[1].wrapping_mul(factors[1]));
                let (miss, symbol) = coder.signed(self.context(pace, last), number.wrapping_sub(base));
                *number = base.wrapping_add(miss);
                last = symbol.min(1 << 20);
                pace = pace - pace / 4 + 4 * last;
            }
            echo.into_iter().for_each(|echo| *echo = Some(*number as i32));
            before = [before[1], *number];
        }
    }
}

/// Adds to each clock `factor` times all that its side has spent so far in its game.
fn add_spent(clocks: &mut [i64], spent: &[i64], counts: &[u32], factor: i64) {
    let mut pairs = clocks.iter_mut().zip(spent);
    for &count in counts {
        let mut sums = [0i64; 2];
        for (clock, &spent) in pairs.by_ref().take(count as usize) {
            sums = [sums[1], sums[0].wrapping_add(spent)];
            *clock = clock.wrapping_add(sums[1].wrapping_mul(factor));
        }
    }
}

fn cost(rule: Rule, numbers: &mut [i64], counts: &[u32], most: usize) -> u64 {
    let mut encoder = Encoder::default();
    let mut games = 0;
    let mut total = 0;
    while games < counts.len() && total < most {
        (games, total) = (games + 1, total + counts[games] as usize);
    }
    rule.code(&mut encoder, numbers, &counts[..games]);
    encoder.cost()
}

/// The numbers of a series, and how many of them each game has.
pub(crate) type Series = (Vec<i64>, Vec<u32>);

/// Encodes the series `all[place]` by the rule that does best on a sample. The result is a byte for the rule, a byte
/// for a link, and the coded numbers. The link is 0, or 1 plus the index of an earlier series that has the time spent
/// on each move.
pub(crate) fn encode(all: &mut [Series], place: usize) -> Vec<u8> {
    let (earlier, [(numbers, counts), ..]) = all.split_at_mut(place) else { return Vec::new() };
    let rules = FORECASTS.map(|forecast| Rule { forecast, echoes: false, coarseness: 2 });
    let mut rule = rules.into_iter().min_by_key(|&rule| cost(rule, numbers, counts, SAMPLE)).unwrap_or(rules[0]);
    let echoing = Rule { echoes: true, ..rule };
    let total: usize = counts.iter().map(|&count| count as usize).sum();
    if rule.forecast != Forecast::Clock
        && total > SAMPLE
        && cost(echoing, numbers, counts, 4 * SAMPLE) < cost(rule, numbers, counts, 4 * SAMPLE) / 100 * 97
    {
        rule = echoing;
    }
    rule.coarseness = [150_000, 30_000].into_iter().position(|least| total >= least).unwrap_or(2) as u32;
    // Where comments give the time spent too, a clock with that added back only grows by its increment.
    let with_spent = |(link, (spent, _)): (u8, &Series)| {
        let mut sums = numbers.clone();
        add_spent(&mut sums, spent, counts, 1);
        let is_smaller = sums.iter().all(|sum| sum.unsigned_abs() < 1 << 50)
            && cost(rule, &mut sums, counts, SAMPLE) < cost(rule, &mut numbers.clone(), counts, SAMPLE) / 2;
        is_smaller.then_some((link, sums))
    };
    let mut linked = (1..)
        .zip(&*earlier)
        .filter(|(_, other)| rule.forecast == Forecast::Clock && other.1 == *counts)
        .find_map(with_spent);
    let mut encoder = Encoder::default();
    let (link, numbers) = linked.as_mut().map_or((0, numbers), |(link, sums)| (*link, sums));
    rule.code(&mut encoder, numbers, counts);
    [vec![rule.to_byte(), link], encoder.finish()].concat()
}

pub(crate) fn decode<'a>(
    bytes: &[u8],
    counts: &[u32],
    earlier: impl Fn(usize) -> Option<&'a [i64]>,
) -> Option<Vec<i64>> {
    let (&[rule, link], bytes) = bytes.split_first_chunk()?;
    let mut numbers = vec![0; counts.iter().map(|&count| count as usize).sum()];
    Rule::from_byte(rule)?.code(&mut Decoder::new(bytes)?, &mut numbers, counts);
    if link > 0 {
        add_spent(&mut numbers, earlier(usize::from(link) - 1)?, counts, -1);
    }
    Some(numbers)
}
