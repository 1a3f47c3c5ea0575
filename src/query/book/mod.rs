//! An opening book: the trees of all positions that games go through in the first plies after one position.

mod pgn;
mod polyglot;

use rustc_hash::FxHashMap;
use shakmaty::{Color, Move};

use super::feed::{Origin, Report};
use super::key_counts::KeyCounts;
use super::lines_from::LinesFrom;
use super::run::run;
use super::task::Adding;
use super::tree::Figures;
use super::{PositionPattern, Query};
use crate::error::{Error, Result};
use crate::game::AnyPosition;
use crate::values::{Outcome, Row};

/// The most plies in a line of a book.
const MOST_DEPTH: usize = 1000;

/// The moves that enough games have played within some plies of a position, each with its results.
///
/// ```
/// use plypack::{Database, MovesPattern, Query};
///
/// let games = Database::default().pipe(&b"1. e4 e5 1-0\n\n1. e4 c5 0-1\n\n1. e4 c5 0-1\n\n1. d4 *\n"[..], "typed");
/// let book = games.book(&Query::default(), &"".parse::<MovesPattern>()?.position(), 12, 2)?;
/// let pgn = String::from_utf8(book.to_pgn()).unwrap();
/// assert!(pgn.ends_with("1. e4 {3 games, +1 =0 -2, 33.3%} 1... c5 {2 games, +2 =0 -0, 100.0%} *\n\n"));
/// assert_eq!(book.to_polyglot().len(), 2 * 16);
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone)]
pub struct Book {
    /// The position as it was named, and as the first game that reaches it has it.
    pattern: PositionPattern,
    root: Option<AnyPosition>,
    depth: usize,
    /// In the order of their keys, and for one key the most frequent first.
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    /// The Polyglot key of the position before the move.
    key: u64,
    mover: Color,
    played: Move,
    figures: Figures,
}

/// A move of one game, with the key of the position before it.
type Played = (u64, Move, Color, Outcome);

/// A move as Polyglot has it: its target, its origin and its promotion, from the low bits up. Castling is the king
/// taking its rook, and a knight, a bishop, a rook and a queen are 1 to 4.
fn polyglot_code(played: Move) -> u16 {
    let promotion = played.promotion().map_or(0, |role| role as u16 - 1);
    u16::from(played.to()) | played.from().map_or(0, u16::from) << 6 | promotion << 12
}

/// A hash of a move in a position.
fn move_key(key: u64, played: Move) -> u64 {
    key ^ u64::from(polyglot_code(played)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(crate) fn book(
    origin: &dyn Origin,
    query: &Query,
    position: &PositionPattern,
    depth: usize,
    min_games: u64,
) -> Result<(Book, Report)> {
    if !(1..=MOST_DEPTH).contains(&depth) {
        return Err(Error::Invalid(format!("the depth of a book is from 1 to {MOST_DEPTH} plies")));
    }
    let lines = LinesFrom { root: position, depth, with_variations: query.variations };
    let query = query.for_moves_from(position);

    // Most moves are played once. A first pass finds those that may be frequent enough, in little memory.
    let mut counts = KeyCounts::<8>::default();
    let least = if min_games > 1 && origin.pipe().is_none() { min_games.min(KeyCounts::<8>::MOST) } else { 0 };
    if least > 0 {
        let add = |keys: &mut Vec<u64>, row: &Row| {
            let before = keys.len();
            lines.follow(row.game, |played, _, key| keys.extend(played.map(|played| move_key(key, played))));
            size_of_val(&keys[before..])
        };
        run(origin, &query.clone().silenced(), &Adding(&add), |keys| {
            keys.into_iter().for_each(|key| _ = counts.add(key));
            Ok(())
        })?;
    }

    let add = |(moves, first_root): &mut (Vec<Played>, Option<AnyPosition>), row: &Row| {
        let outcome = Outcome::of(row);
        let before = moves.len();
        let root = lines.follow(row.game, |played, now, key| {
            let played = played.filter(|&played| counts.count(move_key(key, played)) >= least);
            moves.extend(played.map(|played| (key, played, now.view().mover, outcome)));
        });
        *first_root = first_root.take().or(root);
        size_of_val(&moves[before..])
    };
    let mut root = None;
    let mut all = FxHashMap::<(u64, Move, Color), Figures>::default();
    let report = run(origin, &query, &Adding(&add), |(moves, first_root)| {
        root = root.take().or(first_root);
        for (key, played, mover, outcome) in moves {
            all.entry((key, played, mover)).or_default().add(&outcome, mover);
        }
        Ok(())
    })?;
    let frequent = all.into_iter().filter(|(_, figures)| figures.games >= min_games);
    let mut entries: Vec<_> =
        frequent.map(|((key, played, mover), figures)| Entry { key, mover, played, figures }).collect();
    entries
        .sort_unstable_by_key(|entry| (entry.key, std::cmp::Reverse(entry.figures.games), polyglot_code(entry.played)));
    Ok((Book { pattern: position.clone(), root, depth, entries }, report))
}

impl Book {
    /// How many moves it has, over all positions.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no move.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether any game reaches its first position.
    pub fn is_reached(&self) -> bool {
        self.root.is_some()
    }

    /// The moves from one position, the most frequent first.
    fn moves_from(&self, key: u64) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|entry| entry.key < key)..];
        &rest[..rest.partition_point(|entry| entry.key == key)]
    }
}

impl std::fmt::Debug for Book {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Book").field("depth", &self.depth).field("moves", &self.len()).finish_non_exhaustive()
    }
}
