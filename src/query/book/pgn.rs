//! A book as one game with variations.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;
use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;

use super::{Book, Entry};
use crate::game::{AnnotationKind, AnyPosition, Game, Ply, Start};
use crate::values::polyglot_key;

/// A move of the game that is written.
struct Node<'a> {
    entry: &'a Entry,
    ply: Ply,
    /// The nodes of the moves that follow it.
    replies: Range<usize>,
    /// Whether the book goes on from its position, but in another line.
    transposes: bool,
}

/// Such as `12 games, +5 =4 -3, 58.3%, Elo 2412`, all from the mover's side.
fn comment(Node { entry: Entry { figures, mover, .. }, transposes, .. }: &Node) -> String {
    let [wins, losses] = [*mover, !*mover].map(|side| side.fold_wb(figures.white, figures.black));
    let games = if figures.games == 1 { "game" } else { "games" };
    let parts = [
        Some(format!("{} {games}, +{wins} ={} -{losses}", figures.games, figures.draws)),
        figures.score(*mover).map(|score| format!("{:.1}%", 100.0 * score)),
        figures.average_rating().map(|rating| format!("Elo {}", rating.round())),
        transposes.then(|| "transposes".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Adds the moves from one position and all that follows them. The first is the line's own, and the others branch off.
fn write_line(game: &mut Game, nodes: &[Node], mut moves: Range<usize>, is_mainline: bool) {
    let add_move = |game: &mut Game, node: &Node, is_mainline: bool| {
        if is_mainline {
            game.plies.push(node.ply)
        } else {
            game.push_annotation(AnnotationKind::Move(node.ply))
        }
        let comment = game.store(comment(node).as_bytes());
        game.push_annotation(AnnotationKind::Comment(comment));
    };
    while let [first, others @ ..] = &nodes[moves] {
        add_move(game, first, is_mainline);
        for other in others {
            game.push_annotation(AnnotationKind::Open);
            add_move(game, other, false);
            write_line(game, nodes, other.replies.clone(), false);
            game.push_annotation(AnnotationKind::Close);
        }
        moves = first.replies.clone();
    }
}

impl Book {
    /// Lays the book out as a tree, breadth first, and gives its nodes and those of the first moves. A position is
    /// continued only once: in the shortest line to it, and of equal ones in the mainline, or else after the most
    /// frequent move.
    fn tree(&self, root: &AnyPosition) -> (Vec<Node<'_>>, Range<usize>) {
        let mut nodes: Vec<Node> = Vec::new();
        let mut first_moves = 0..0;
        let mut continued = FxHashSet::default();
        // The positions after so many plies, each with the node that leads to it, and whether that is in the mainline.
        let mut level = vec![(None::<usize>, root.clone(), true)];
        for _ in 0..self.depth {
            level.sort_by_key(|&(node, _, is_mainline)| {
                Reverse((is_mainline, node.map(|node| nodes[node].entry.figures.games)))
            });
            for (parent, position, is_mainline) in std::mem::take(&mut level) {
                let key = polyglot_key(&position);
                let is_new = continued.insert(key);
                let first = nodes.len();
                // Two positions may share a key, and a move of the other must not be played.
                for entry in self.moves_from(key).iter().filter(|entry| is_new && position.is_legal(entry.played)) {
                    let mut after = position.clone();
                    let ply = after.play(Some(entry.played), true).unwrap_or_default();
                    level.push((Some(nodes.len()), after, is_mainline && nodes.len() == first));
                    nodes.push(Node { entry, ply, replies: 0..0, transposes: false });
                }
                let replies = first..nodes.len();
                match parent {
                    Some(parent) => {
                        nodes[parent].replies = replies;
                        nodes[parent].transposes = !is_new && !self.moves_from(key).is_empty();
                    }
                    None => first_moves = replies,
                }
            }
        }
        (nodes, first_moves)
    }

    /// As one game with variations, in the export format of PGN. The most frequent move comes first, and each has its
    /// figures in a comment. If the position was named by moves, the game begins with them.
    pub fn to_pgn(&self) -> Vec<u8> {
        let mut game =
            Game { plies: self.pattern.line.iter().copied().map(Ply::unmarked).collect(), ..Game::default() };
        let Some(root) = &self.root else { return game.export() };
        if let AnyPosition::Chess(root) = root
            && let Some(start) = root.to_shakmaty().filter(|_| game.plies.is_empty())
        {
            let fen = Fen::from_position(&start, EnPassantMode::Legal).to_string();
            game.start = Start::new(Ok(start));
            if !game.start.is_usual() {
                game.push_tag(b"FEN", fen.as_bytes());
            }
        }
        let (nodes, first_moves) = self.tree(root);
        write_line(&mut game, &nodes, first_moves, true);
        game.export()
    }
}
