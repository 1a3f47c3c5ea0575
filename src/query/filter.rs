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
    pub(super) root: Node,
    /// Those within `any(…)` are here too, as clones that no node names, for the tags that they need and for their
    /// warnings.
    pub(super) conditions: Vec<Condition>,
    pub(super) boards: Vec<BoardTest>,
    pub(super) games: Vec<GameTest>,
}

/// A test that is made once a game is decoded.
#[derive(Clone, Debug)]
pub(super) enum GameTest {
    /// `any(…)`: filters of plies, each with the way in which the next one follows it.
    Sequence(Vec<(Filter, Link)>),
    /// A test of the board that sees the variations too.
    InAnyLine(Box<BoardTest>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Link {
    /// At any later ply.
    Then,
    /// At the very next ply.
    Next,
}

#[derive(Clone, Debug)]
pub(super) enum Node {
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

/// One test of a filter, as an index into its `conditions`, its `boards` or its `games`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Tag(usize),
    Board(usize),
    Game(usize),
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
    fn change_tests(&mut self, change: &mut impl FnMut(Test) -> Test) {
        match self {
            Self::Joined(_, nodes) => nodes.iter_mut().for_each(|node| node.change_tests(change)),
            Self::Not(node) => node.change_tests(change),
            Self::Test(test) => *test = change(*test),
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
        other.root.change_tests(&mut |test| match test {
            Test::Tag(place) => Test::Tag(self.conditions.len() + place),
            Test::Board(place) => Test::Board(self.boards.len() + place),
            Test::Game(place) => Test::Game(self.games.len() + place),
        });
        self.games.extend(other.games);
        self.conditions.extend(other.conditions);
        self.boards.extend(other.boards);
        match &mut self.root {
            Node::Joined(kind, nodes) if *kind == all => nodes.push(other.root),
            root => *root = Node::Joined(all, vec![std::mem::take(root), other.root]),
        }
        self
    }

    /// Holds where `NAME=VALUE` does for any of the values, and so never if there are none. Long lists take no longer
    /// than short ones, unless they are of dates, rounds or ranges.
    ///
    /// ```
    /// let game = plypack::Game::from_pgn(b"[Black \"Aldor, Bo\"]\n\n1. e4 *")?;
    /// assert!(plypack::Filter::among("Player", ["Wren", "aldor, bo"])?.holds(&game));
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Invalid`] for a name that cannot be tested, or a value that it can never have.
    pub fn among(name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        if !super::condition::is_name(name.trim()) {
            return Err(Error::Invalid(format!("{name:?} is not the name of a tag or a column")));
        }
        let tests = Condition::among(name.trim(), values.into_iter())?;
        Ok(tests.into_iter().map(Self::from).reduce(Self::or).unwrap_or_default())
    }

    /// The test `any(…)` of these filters of plies.
    pub(super) fn sequence(steps: Vec<(Self, Link)>) -> Self {
        let conditions = steps.iter().flat_map(|(step, _)| &step.conditions).cloned().collect();
        Self { root: Node::Test(Test::Game(0)), conditions, boards: Vec::new(), games: vec![GameTest::Sequence(steps)] }
    }

    /// The filter that holds for a game exactly if this one holds for its mirror image.
    pub(super) fn mirrored(&self) -> Result<Self> {
        let of_game = |test: &GameTest| match test {
            GameTest::InAnyLine(test) => Ok(GameTest::InAnyLine(Box::new(test.mirrored()))),
            GameTest::Sequence(steps) => {
                let steps = steps.iter().map(|(step, link)| Ok((step.mirrored()?, *link)));
                steps.collect::<Result<_>>().map(GameTest::Sequence)
            }
        };
        Ok(Self {
            root: self.root.clone(),
            conditions: self.conditions.iter().map(Condition::mirrored).collect::<Result<_>>()?,
            boards: self.boards.iter().map(BoardTest::mirrored).collect(),
            games: self.games.iter().map(of_game).collect::<Result<_>>()?,
        })
    }

    /// Makes its tests of positions, material and patterns see every line of a game.
    pub(super) fn with_variations(mut self) -> Self {
        let boards = std::mem::take(&mut self.boards);
        let moved = |test| match test {
            BoardTest::Moves(_) => (Test::Board(self.boards.len()), self.boards.push(test)).0,
            _ => (Test::Game(self.games.len()), self.games.push(GameTest::InAnyLine(Box::new(test)))).0,
        };
        let places: Vec<Test> = boards.into_iter().map(moved).collect();
        self.root.change_tests(&mut |test| if let Test::Board(place) = test { places[place] } else { test });
        self
    }

    pub(super) fn map_conditions(mut self, change: &dyn Fn(Condition) -> Condition) -> Self {
        self.conditions = self.conditions.into_iter().map(change).collect();
        for test in &mut self.games {
            if let GameTest::Sequence(steps) = test {
                steps.iter_mut().for_each(|(step, _)| *step = std::mem::take(step).map_conditions(change));
            }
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

    /// Whether one of its `games` holds.
    pub(super) fn holds_of_game(&self, place: usize, row: &Row) -> bool {
        match &self.games[place] {
            GameTest::Sequence(steps) => Self::sequence_holds(steps, row),
            GameTest::InAnyLine(test) => test.holds_in_any_line(row.game),
        }
    }

    /// Whether a game is chosen, if what is known of it so far is enough to tell. Every stage of a search asks here,
    /// each with more evidence. `board` gives the answer to a test of the board, by its place, if that is known.
    #[inline]
    pub(super) fn judge(&self, evidence: Evidence, mut board: impl FnMut(usize) -> Option<bool>) -> Option<bool> {
        let Evidence { game, conditions, answers } = evidence;
        let conditions = conditions.unwrap_or(&self.conditions);
        self.decide(|test| match (test, game) {
            (Test::Board(place), _) => board(place),
            (Test::Game(place), Some((row, Depth::Text))) => Some(self.holds_of_game(place, row)),
            (Test::Game(_), _) => None,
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
                Test::Game(place) => {
                    let is_partial = match self.games[place] {
                        GameTest::Sequence(_) => row.game.is_cut_short(),
                        GameTest::InAnyLine(_) => row.game.problem.is_some(),
                    };
                    let holds = self.holds_of_game(place, row);
                    if is_partial && !holds { Err(super::condition::CUT_SHORT.to_owned()) } else { Ok(holds) }
                }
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
        Self { root: Node::Joined(true, tests), boards: self.boards.clone(), ..Self::default() }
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

    /// How many tests it has.
    pub(super) fn len(&self) -> usize {
        self.conditions.len() + self.boards.len() + self.games.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether its answer depends on a game's moves.
    pub(super) fn uses_moves(&self) -> bool {
        self.len() > self.conditions.len() || self.conditions.iter().any(Condition::uses_moves)
    }

    pub(super) fn reads_tag(&self, name: &[u8]) -> bool {
        self.conditions.iter().any(|condition| condition.concerns(name))
    }

    /// How much of a game may have to be decoded for its tests, but for those that follow its mainline's positions.
    pub(super) fn depth(&self) -> Depth {
        let of_game = |test: &GameTest| match test {
            GameTest::Sequence(_) => Depth::Mainline,
            GameTest::InAnyLine(_) => Depth::Annotations,
        };
        self.conditions.iter().map(Condition::depth).chain(self.games.iter().map(of_game)).fold(Depth::Tags, Depth::max)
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
        Self { root: Node::Test(Test::Tag(0)), conditions: vec![condition], ..Self::default() }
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
                Self { root: Node::Test(Test::Board(0)), boards: vec![BoardTest::$variant(pattern)], ..Self::default() }
            }
        }
    )*};
}

board_tests!(MovesPattern => Moves, PositionPattern => Position, MaterialPattern => Material, PiecePattern => Pieces);
