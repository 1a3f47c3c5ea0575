//! Finds the games that two players have played as a pair: from one opening, with the colours reversed.

use twox_hash::XxHash3_64;

use crate::game::{AnyPosition, GameRef};
use crate::values::is_unknown;

/// The tags that pairs are told by, besides the players.
pub(super) const TAGS: [&str; 2] = ["Event", "Round"];

/// Games from the usual start have one opening if they share so many plies: few if their round says that they belong
/// together, and otherwise more.
const PLIES_WITH_ROUND: usize = 2;
const PLIES_WITHOUT_ROUND: usize = 8;

/// A game waits for its partner while at least a quarter of so many others do, which bounds the memory.
const MOST_WAITING: usize = 1 << 17;

/// What the two games of a pair have in common, as hashes, and what tells them apart.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    /// Of the players, the event, the opening and the round. `None` if the round is unknown.
    with_round: Option<u64>,
    without_round: u64,
    /// Whether White's name sorts before Black's.
    is_in_order: bool,
}

impl Meeting {
    /// `None` if a player is unknown. A game from the usual start must have its moves.
    pub(super) fn of(game: GameRef) -> Option<Self> {
        let known = |tag| game.value(tag).filter(|value| !is_unknown(value));
        let [white, black] = [known("White")?, known("Black")?];
        let hash = |seed, bytes: &[u8]| XxHash3_64::oneshot_with_seed(seed, bytes);
        let event = [white.min(black), white.max(black), known(TAGS[0]).unwrap_or_default()].into_iter().fold(0, hash);
        let plies = if game.start.is_usual() { game.plies.len() } else { 0 };
        let mut openings = Vec::new();
        let ends = [PLIES_WITH_ROUND, PLIES_WITHOUT_ROUND].map(|most| plies.min(most));
        game.each_position(ends.into_iter(), |now: &AnyPosition| openings.push(hash(event, &now.key().to_le_bytes())));
        Some(Self {
            with_round: known(TAGS[1]).map(|round| hash(openings[0], round)),
            without_round: openings[1],
            is_in_order: white < black,
        })
    }
}

/// Games that wait for their partners, each with what the caller keeps of it.
pub(super) struct Pairs<T> {
    /// In the order of the games.
    waiting: Vec<(Meeting, T)>,
}

impl<T: Copy> Pairs<T> {
    pub(super) fn new() -> Self {
        Self { waiting: Vec::new() }
    }

    /// Calls `found` for some of the pairs that are complete by now.
    pub(super) fn add(&mut self, meeting: Meeting, game: T, found: &mut impl FnMut([T; 2])) {
        self.waiting.push((meeting, game));
        if self.waiting.len() == MOST_WAITING {
            // The latest games may yet meet the other game of their round.
            Self::pair_up(&mut self.waiting, |meeting| meeting.with_round, found);
            let latest = self.waiting.split_off(self.waiting.len().saturating_sub(MOST_WAITING / 4));
            Self::pair_up(&mut self.waiting, |meeting| Some(meeting.without_round), found);
            self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING / 4));
            self.waiting.extend(latest);
        }
    }

    /// Calls `found` for the remaining pairs. Games of one round go together first, and then any others in order.
    pub(super) fn finish(mut self, found: &mut impl FnMut([T; 2])) {
        Self::pair_up(&mut self.waiting, |meeting| meeting.with_round, found);
        Self::pair_up(&mut self.waiting, |meeting| Some(meeting.without_round), found);
    }

    /// Among games with one key, pairs the first with either colour, then the second, and so on. The others stay.
    fn pair_up(games: &mut Vec<(Meeting, T)>, key: fn(&Meeting) -> Option<u64>, found: &mut impl FnMut([T; 2])) {
        let keyed =
            games.iter().zip(0..).filter_map(|((meeting, _), place)| Some((key(meeting)?, meeting.is_in_order, place)));
        let mut keyed: Vec<(u64, bool, usize)> = keyed.collect();
        keyed.sort_unstable();
        let mut stays = vec![true; games.len()];
        for alike in keyed.chunk_by(|one, other| one.0 == other.0) {
            let (reversed, in_order) = alike.split_at(alike.partition_point(|&(_, is_in_order, _)| !is_in_order));
            for (&(.., one), &(.., other)) in reversed.iter().zip(in_order) {
                found([games[one].1, games[other].1]);
                stays[one] = false;
                stays[other] = false;
            }
        }
        let mut stays = stays.into_iter();
        games.retain(|_| stays.next() == Some(true));
    }
}
