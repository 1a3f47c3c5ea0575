//! Codes mainlines with their openings first. As long as a game shares its position with another game of its block, its
//! moves go in the block's stream of openings, where they are predicted from what the other games play. That stream
//! goes ply by ply. A game's remaining moves are in its page, where the games take turns of `TURN_PLIES` plies.

use rustc_hash::FxHashMap;

use super::repertoire::{Repertoire, Turn};
use super::tags::TagSummary;
use crate::codec::adaptive::entropy::{Coder, mix};
use crate::codec::adaptive::moves::{Difficulty, Ending, Hints, Lookahead, MoveStream, Stream, Walker, forecast};
use crate::game::{AnyPosition, Game, Ply};
use crate::parallel;
use crate::rules::ChessPosition;

/// The model's odds are worked out for `GAMES_AT_ONCE` games at a time, in parallel tasks of `GAMES_A_TASK` games.
const GAMES_AT_ONCE: usize = 4096;
const GAMES_A_TASK: usize = 64;
/// How many plies of one game are coded before the next game of the page has its turn. Positions of one game share most
/// of their rows of the network, which then stay in the cache.
const TURN_PLIES: usize = 32;

/// A mainline that is coded up to some ply.
pub(crate) struct Mainline {
    walker: Walker,
    /// When decoding, the plies that are not yet decoded are pending or null.
    pub(crate) plies: Vec<Ply>,
    /// One for each ply that is coded so far.
    pub(crate) difficulties: Vec<Difficulty>,
    players: [u64; 2],
    /// The hash of its length and result.
    ending: u64,
}

impl Mainline {
    /// Uses only what a decoder knows from the tags and the shapes columns, and when encoding also the moves.
    pub(crate) fn new(game: &Game, tags: &TagSummary) -> Self {
        Self {
            walker: Walker::at(&game.start, Hints { ending: Ending::new(game, tags.finish), ..tags.hints }),
            plies: game.plies.clone(),
            difficulties: Vec::with_capacity(game.plies.len()),
            players: tags.players,
            ending: mix(game.plies.len() as u64, game.marker.number() as u64),
        }
    }

    /// Its position, if a move of ordinary chess comes next.
    fn before_move(&self) -> Option<&ChessPosition> {
        self.plies.get(self.difficulties.len())?.played?;
        if let AnyPosition::Chess(position) = &self.walker.position { Some(position) } else { None }
    }
}

/// The games that share their position with another, each with a number for that position.
fn in_company(lines: &[Mainline], games: impl Iterator<Item = usize>) -> Vec<(usize, usize)> {
    let mut places = FxHashMap::default();
    let mut counts = Vec::new();
    let place = |game: usize| {
        let ChessPosition { view, castling, .. } = lines[game].before_move()?;
        let passed = crate::rules::Legal::new(lines[game].before_move()?).en_passant_square();
        let place = *places.entry((view.mover, view.ours, view.roles, *castling, passed)).or_insert(counts.len());
        counts.resize(counts.len().max(place + 1), 0u32);
        counts[place] += 1;
        Some((game, place))
    };
    let mut games: Vec<_> = games.filter_map(place).collect();
    games.retain(|&(_, place)| counts[place] > 1);
    games
}

/// Codes the openings of all of a block's games.
pub(crate) fn code_openings<C: Coder>(coder: &mut C, lines: &mut [Mainline]) -> Option<()> {
    let mut repertoire = Repertoire::new();
    let mut games = in_company(lines, 0..lines.len());
    while !games.is_empty() {
        for games in games.chunks(GAMES_AT_ONCE) {
            let look = |&(game, _): &(usize, usize)| forecast(lines[game].before_move()?, &lines[game].walker.context);
            let tasks: Vec<_> = games.chunks(GAMES_A_TASK).collect();
            let forecasts = parallel::map(&tasks, |games| games.iter().map(look).collect::<Vec<_>>());
            for (&(game, place), forecast) in games.iter().zip(forecasts.iter().flatten()) {
                let Mainline { walker, plies, difficulties, players, ending } = &mut lines[game];
                let (Walker { position: AnyPosition::Chess(position), context }, Some(forecast)) = (walker, forecast)
                else {
                    return None;
                };
                let groups = [0, players[usize::from(position.view.mover.is_black())], context.hints.opening, *ending];
                let ply = difficulties.len();
                let given = plies[ply].played.filter(|_| !C::DECODES).map(|given| position.view.of_move(given));
                let step =
                    repertoire.code(coder, &Turn { game, ply, place, groups, position, context, forecast }, given)?;
                difficulties.push(forecast.difficulty(step));
                context.history.push(&position.view, &forecast.proposal, step);
                context.push(&position.view, step);
                plies[ply].played = Some(position.play(step));
            }
        }
        repertoire.next_ply();
        games = in_company(lines, games.iter().map(|&(game, _)| game));
    }
    Some(())
}

/// The mainlines of a page, after their openings.
pub(crate) struct PageLines<C> {
    pub(crate) stream: Stream<Lookahead, C>,
    pub(crate) lines: Vec<Mainline>,
    /// Each line is coded up to at least this many plies, or to its end.
    rounds: usize,
}

impl<C: Coder> PageLines<C> {
    pub(crate) fn new(coder: C, lines: Vec<Mainline>) -> Self {
        Self { stream: Stream::new(coder), lines, rounds: 0 }
    }

    /// Codes each line up to at least `plies` plies, or to its end.
    pub(crate) fn reach(&mut self, plies: usize) -> Option<()> {
        let longest = self.lines.iter().map(|line| line.plies.len()).max().unwrap_or(0);
        while self.rounds < plies.min(longest) {
            let end = self.rounds + TURN_PLIES;
            for Mainline { walker, plies, difficulties, .. } in &mut self.lines {
                for ply in plies.chunks_mut(1).take(end).skip(difficulties.len()) {
                    self.stream.advance(walker, ply, false)?;
                    difficulties.push(std::mem::take(&mut walker.context.difficulty));
                }
            }
            self.rounds = end;
        }
        Some(())
    }
}
