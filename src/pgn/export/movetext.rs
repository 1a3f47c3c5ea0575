//! Moves and annotations in export format.

use super::lines::Lines;
use crate::game::{AnnotationKind, Game, Item};
use crate::pgn::{SIGNS, nag_of_sign};

/// Pairs each NAG with the index in `items` of the move that it annotates, sorted by that index. The standard puts a
/// NAG right after its move. A NAG before the first move of a line goes to that move.
fn nags_by_move(items: &[Item]) -> Vec<(usize, u8)> {
    // `lines` has an entry for the mainline and each open variation: the index of its last move, and the NAGs that wait
    // for its first move.
    let mut nags = Vec::new();
    let mut lines = vec![(None, Vec::new())];
    for (place, item) in items.iter().enumerate() {
        let Some((last_move, waiting)) = lines.last_mut() else { break };
        match *item {
            Item::Mainline(_) | Item::Annotation(AnnotationKind::Move(_)) => *last_move = Some(place),
            Item::Annotation(AnnotationKind::Nag(nag)) => waiting.push(nag),
            Item::Annotation(AnnotationKind::Sign(sign)) => {
                waiting.extend(SIGNS.get(usize::from(sign)).map(|sign| nag_of_sign(sign)))
            }
            _ => {}
        }
        if let Some(last_move) = *last_move {
            nags.extend(waiting.drain(..).map(|nag| (last_move, nag)));
        }
        match item {
            Item::Annotation(AnnotationKind::Open) => lines.push((None, Vec::new())),
            Item::Annotation(AnnotationKind::Close) => drop(lines.pop()),
            _ => {}
        }
    }
    nags.sort_by_key(|&(place, _)| place);
    nags
}

pub(super) fn write(game: &Game, lines: &mut Lines) {
    let items: Vec<Item> = game.items().collect();
    let mut nags = nags_by_move(&items).into_iter().peekable();
    let mut mainline = game.san();
    // `plies` counts the plies before the next move. For each open variation, `outer` holds the count to return to and
    // whether the variation's parentheses are written.
    let mut plies = game.start.first_ply();
    let mut outer = Vec::new();
    let mut is_numbered = true;
    for (place, item) in items.iter().enumerate() {
        let san = match *item {
            Item::Mainline(_) => mainline.next(),
            Item::Annotation(AnnotationKind::Move(ply)) => Some(ply.san()),
            Item::Annotation(AnnotationKind::Nag(_) | AnnotationKind::Sign(_)) => continue,
            Item::Annotation(AnnotationKind::Comment(text) | AnnotationKind::LineComment(text)) => {
                lines.comment(game.text(text));
                None
            }
            Item::Annotation(AnnotationKind::Unread(text)) => {
                lines.escape(game.text(text));
                None
            }
            Item::Annotation(AnnotationKind::Open) => {
                // A variation without a move is no PGN, so only its comments are written.
                let has_move = items[place + 1..].iter().find_map(|item| match item {
                    Item::Annotation(AnnotationKind::Move(_)) => Some(true),
                    Item::Mainline(_) | Item::Annotation(AnnotationKind::Open | AnnotationKind::Close) => Some(false),
                    _ => None,
                });
                outer.push((plies, has_move == Some(true)));
                plies = plies.saturating_sub(1);
                if has_move != Some(true) {
                    continue;
                }
                lines.word(b"(");
                None
            }
            Item::Annotation(AnnotationKind::Close) => {
                let (before, is_written) = outer.pop().unwrap_or((plies, false));
                plies = before;
                if !is_written {
                    continue;
                }
                lines.close_variation();
                None
            }
        };
        if let Some(san) = san {
            let word = match (plies % 2, plies / 2 + 1) {
                (0, number) => format!("{number}. {san}"),
                (_, number) if is_numbered => format!("{number}... {san}"),
                _ => san.to_string(),
            };
            lines.word(word.as_bytes());
            plies += 1;
            while let Some((_, nag)) = nags.next_if(|&(owner, _)| owner == place) {
                lines.word(format!("${nag}").as_bytes());
            }
        }
        is_numbered = san.is_none();
    }
    outer.iter().filter(|(_, is_written)| *is_written).for_each(|_| lines.close_variation());
}
