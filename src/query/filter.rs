//! Tests joined by `and`, `or` and `not`.

use std::ops::Not;

use super::board::BoardTest;
use super::{Condition, MaterialPattern, MovesPattern, PiecePattern, PositionPattern};
use crate::codec::Screen;
use crate::error::{Error, Result};
use crate::game::{Depth, Game};
use crate::values::Row;

/// Tests of tags and of positions, joined by `and`, `or` and `not`. The default holds for every game.
///
/// ```
/// use plypack::{Condition, Filter, Game, MovesPattern};
///
/// let game = Game::from_pgn(b"[ECO \"B21\"]\n\n1. e4 c5 2. d4 *")?;
/// assert!("(ECO=B20 or ECO=B21) and not moves('1. d4')".parse::<Filter>()?.holds(&game));
///
/// let built = Filter::from("ECO=B20".parse::<Condition>()?).or(!Filter::from("e4".parse::<MovesPattern>()?));
/// assert!(!built.holds(&game));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Filter {
    root: Node,
    pub(super) conditions: Vec<Condition>,
    pub(super) boards: Vec<BoardTest>,
}

#[derive(Clone, Debug)]
enum Node {
    /// A conjunction of the nodes if the flag is true, and a disjunction if it is false.
    Joined(bool, Vec<Node>),
    Not(Box<Node>),
    Test(Test),
}

impl Default for Node {
    fn default() -> Self {
        Self::Joined(true, Vec::new())
    }
}

/// One test of a filter, as an index into its `conditions` or its `boards`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Tag(usize),
    Board(usize),
}

/// What is known of a game for the conditions of a filter. The default is nothing.
#[derive(Default)]
pub(super) struct Evidence<'a, 'r> {
    /// The game, and how much of it is decoded.
    pub(super) game: Option<(&'a Row<'r>, Depth)>,
    /// Copies of the filter's conditions, to be asked in their place.
    pub(super) conditions: Option<&'a [Condition]>,
    /// With a game, the conditions' answers are kept here. Without one, they are taken from here. It may be empty.
    pub(super) answers: &'a mut [Option<bool>],
}

impl<'a, 'r> Evidence<'a, 'r> {
    pub(super) fn of(row: &'a Row<'r>, decoded: Depth) -> Self {
        Self { game: Some((row, decoded)), ..Self::default() }
    }
}

impl Node {
    fn shift(&mut self, tags: usize, boards: usize) {
        match self {
            Self::Joined(_, nodes) => nodes.iter_mut().for_each(|node| node.shift(tags, boards)),
            Self::Not(node) => node.shift(tags, boards),
            Self::Test(Test::Tag(place)) => *place += tags,
            Self::Test(Test::Board(place)) => *place += boards,
        }
    }

    fn decide(&self, test: &mut impl FnMut(Test) -> Option<bool>) -> Option<bool> {
        match self {
            Self::Test(leaf) => test(*leaf),
            Self::Not(node) => node.decide(test).map(Not::not),
            Self::Joined(all, nodes) => {
                let mut answer = Some(*all);
                for node in nodes {
                    match node.decide(test) {
                        Some(holds) if holds != *all => return Some(holds),
                        found => answer = answer.and(found),
                    }
                }
                answer
            }
        }
    }
}

impl Filter {
    /// Both must hold.
    #[must_use]
    pub fn and(self, other: impl Into<Self>) -> Self {
        self.join(true, other.into())
    }

    /// Either must hold.
    #[must_use]
    pub fn or(self, other: impl Into<Self>) -> Self {
        self.join(false, other.into())
    }

    fn join(mut self, all: bool, mut other: Self) -> Self {
        other.root.shift(self.conditions.len(), self.boards.len());
        self.conditions.extend(other.conditions);
        self.boards.extend(other.boards);
        match &mut self.root {
            Node::Joined(kind, nodes) if *kind == all => nodes.push(other.root),
            root => *root = Node::Joined(all, vec![std::mem::take(root), other.root]),
        }
        self
    }

    /// Its tests of tags.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// Whether it holds for a game. A game by itself lacks the columns `game`, `pgn` and `source`.
    pub fn holds(&self, game: &Game) -> bool {
        self.holds_for(&game.row())
    }

    pub(super) fn holds_for(&self, row: &Row) -> bool {
        let reaches = |board: usize| Some(self.boards[board].first_match(row.game).is_some());
        self.judge(Evidence::of(row, Depth::Text), reaches) == Some(true)
    }

    /// Whether a game is chosen, if what is known of it so far is enough to tell. Every stage of a search asks here,
    /// each with more evidence. `board` gives the answer to a test of the board, by its place, if that is known.
    #[inline]
    pub(super) fn judge(&self, evidence: Evidence, mut board: impl FnMut(usize) -> Option<bool>) -> Option<bool> {
        let Evidence { game, conditions, answers } = evidence;
        let conditions = conditions.unwrap_or(&self.conditions);
        self.decide(|test| match (test, game) {
            (Test::Board(place), _) => board(place),
            (Test::Tag(place), None) => *answers.get(place)?,
            (Test::Tag(place), Some((row, decoded))) => {
                let answer = conditions[place].decide(row, decoded);
                answers.get_mut(place).into_iter().for_each(|kept| *kept = answer);
                answer
            }
        })
    }

    /// For a game that the filter has chosen, the reason why the choice is uncertain, such as a value that could not be
    /// read. `None` if it is certain.
    pub(super) fn doubt_about(&self, row: &Row) -> Option<String> {
        let mut doubt = None;
        let holds = self.decide(|test| {
            let answer = match test {
                Test::Tag(place) => {
                    let condition = &self.conditions[place];
                    condition.holds_surely(row).map_err(|why| format!("for the test {condition}, {why}"))
                }
                Test::Board(place) => match self.boards[place].first_match(row.game) {
                    None if row.game.is_cut_short() && !self.boards[place].is_settled_by(row.game) => {
                        Err(super::condition::CUT_SHORT.to_owned())
                    }
                    found => Ok(found.is_some()),
                },
            };
            answer.map_err(|why| doubt.get_or_insert(why)).ok()
        });
        doubt.filter(|_| holds.is_none())
    }

    /// Evaluates the filter in three-valued (Kleene) logic. `test` gives each test's answer or `None`, and the result
    /// is `None` if the known answers do not settle it.
    pub(super) fn decide(&self, mut test: impl FnMut(Test) -> Option<bool>) -> Option<bool> {
        self.root.decide(&mut test)
    }

    /// Whether the filter has exactly one test of the board, and cannot hold unless that test does.
    pub(super) fn needs_its_board_test(&self) -> bool {
        self.boards.len() == 1 && self.judge(Evidence::default(), |_| Some(false)) == Some(false)
    }

    /// A filter of only its tests of the board, all of which must hold.
    pub(super) fn of_boards(&self) -> Self {
        let tests = (0..self.boards.len()).map(|place| Node::Test(Test::Board(place))).collect();
        Self { root: Node::Joined(true, tests), conditions: Vec::new(), boards: self.boards.clone() }
    }

    /// The `Screen` of the filter's only test of the board, if that test must hold. Otherwise the default one.
    pub(super) fn screen(&self) -> Screen {
        if self.needs_its_board_test() { self.boards[0].screen() } else { Screen::default() }
    }

    pub(super) fn on_trial(&self) -> Vec<Condition> {
        self.conditions.iter().map(Condition::on_trial).collect()
    }

    /// A position that every game must reach to pass.
    pub(super) fn required_position(&self) -> Option<&PositionPattern> {
        let is_required =
            |place| self.judge(Evidence::default(), |board| (board == place).then_some(false)) == Some(false);
        self.boards.iter().enumerate().find_map(|(place, test)| match test {
            BoardTest::Position(position) if is_required(place) => Some(position),
            _ => None,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.conditions.is_empty() && self.boards.is_empty()
    }

    /// Whether its answer depends on a game's moves.
    pub(super) fn uses_moves(&self) -> bool {
        !self.boards.is_empty() || self.conditions.iter().any(Condition::uses_moves)
    }

    pub(super) fn reads_tag(&self, name: &[u8]) -> bool {
        self.conditions.iter().any(|condition| condition.concerns(name))
    }

    /// How much of a game may have to be decoded for its conditions.
    pub(super) fn depth(&self) -> Depth {
        self.conditions.iter().map(Condition::depth).fold(Depth::Tags, Depth::max)
    }
}

impl Not for Filter {
    type Output = Self;

    fn not(self) -> Self {
        Self { root: Node::Not(Box::new(self.root)), ..self }
    }
}

impl From<Condition> for Filter {
    fn from(condition: Condition) -> Self {
        Self { root: Node::Test(Test::Tag(0)), conditions: vec![condition], boards: Vec::new() }
    }
}

impl MovesPattern {
    /// A filter for the games that begin with these moves.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there are no moves. That would match every game, and is what an unset variable of the
    /// shell gives.
    pub fn into_test(self) -> Result<Filter> {
        if self.moves.is_empty() {
            return Err(Error::Invalid("the test of moves is empty, so it would hold for every game".to_owned()));
        }
        Ok(self.into())
    }
}

macro_rules! board_tests {
    ($($pattern:ident => $variant:ident),*) => {$(
        impl From<$pattern> for Filter {
            fn from(pattern: $pattern) -> Self {
                Self { root: Node::Test(Test::Board(0)), conditions: Vec::new(), boards: vec![BoardTest::$variant(pattern)] }
            }
        }
    )*};
}

board_tests!(MovesPattern => Moves, PositionPattern => Position, MaterialPattern => Material, PiecePattern => Pieces);
