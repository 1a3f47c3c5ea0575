//! The moves that a game must have to pass a filter, by which a codec can leave most games out of a search for a
//! sequence.

use shakmaty::san::San;

use super::filter::{Filter, GameTest, Link, Node, Test};
use crate::codec::MoveRun;

impl Filter {
    /// Runs of moves, of which every game that passes has one. Empty if none are known.
    pub(super) fn required_runs(&self) -> Vec<MoveRun> {
        self.runs_of(&self.root).unwrap_or_default()
    }

    fn runs_of(&self, node: &Node) -> Option<Vec<MoveRun>> {
        match node {
            Node::Joined(true, nodes) => nodes.iter().find_map(|node| self.runs_of(node)),
            Node::Joined(false, nodes) => {
                Some(nodes.iter().map(|node| self.runs_of(node)).collect::<Option<Vec<_>>>()?.concat())
            }
            Node::Test(Test::Game(place)) if let GameTest::Sequence(steps) = &self.games[*place] => {
                let runs = steps.split_inclusive(|(_, link)| matches!(link, Link::Then));
                let runs = runs.map(|run| run.iter().map(|(step, _)| step.move_of(&step.root)).collect::<MoveRun>());
                let named = |run: &MoveRun| run.iter().flatten().count();
                runs.max_by_key(named).filter(|run| named(run) > 0).map(|run| vec![run])
            }
            _ => None,
        }
    }

    /// For a filter of plies: the move that a ply must have to pass a part of it.
    fn move_of(&self, node: &Node) -> Option<San> {
        match node {
            Node::Joined(true, nodes) => nodes.iter().find_map(|node| self.move_of(node)),
            Node::Test(Test::Tag(place)) => self.conditions[*place].required_move(),
            _ => None,
        }
    }
}
