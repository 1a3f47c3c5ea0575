//! What a game's text holds besides the game: whatever stands before its tags, among them, and after its result.

use super::blanks::{line_end, skip_blanks};
use super::{Reading, game_start, read, tag_places};
use crate::game::{AnnotationKind, GameRef, Item, TerminationMarker};

/// The stretches of a game's text that are more than blanks, and yet no part of the game.
pub(crate) fn stray_text<'a>(game: GameRef, text: &'a [u8]) -> Vec<&'a [u8]> {
    if has_only_its_game(game, text) {
        return Vec::new();
    }
    let Some(Reading { ends, .. }) = read(text) else { return vec![text] };
    let mut stretches = vec![&text[..game_start(text)]];
    let tags = tag_places(text);
    stretches.extend(tags.windows(2).map(|pair| &text[pair[0].whole.end..pair[1].whole.start]));
    // Among the moves, only escape lines are passed over.
    for pair in ends[tags.len().saturating_sub(1)..].windows(2) {
        let lines = text[pair[0] as usize..pair[1] as usize].split(|byte| b"\n\r".contains(byte));
        stretches.extend(lines.skip(1).filter(|line| line.starts_with(b"%")));
    }
    stretches.push(&text[ends.iter().nth_back(1).map_or(0, |&end| end as usize)..]);
    stretches.retain(|stretch| skip_blanks(stretch, 0).0 < stretch.len());
    stretches
}

/// A quick test that `text` has no stray text. Most games pass: they have a line for each tag, no escape line, and the
/// result once, at the end.
fn has_only_its_game(game: GameRef, text: &[u8]) -> bool {
    let mut moves = text.trim_ascii_end();
    for tag in game.tags {
        let length = tag.name.len() + tag.value.len() + r#"[ ""]"#.len();
        let Some((pair, rest)) = moves.split_at_checked(length) else { return false };
        if !pair.starts_with(b"[") || !pair.ends_with(b"\"]") {
            return false;
        }
        moves = rest.trim_ascii_start();
    }
    let result = game.marker.name().as_bytes();
    !game.tags.is_empty()
        && game.marker != TerminationMarker::Missing
        && memchr::memmem::find(moves, result).is_some_and(|start| start + result.len() == moves.len())
        && !memchr::memchr_iter(b'%', moves).any(|at| matches!(moves[..at].last(), None | Some(b'\n' | b'\r')))
}

/// A game's text runs up to the next game, so its tail may be about that game, such as a comment before its tags.
/// Returns the offset where this tail starts.
///
/// Text on the line where the game ends belongs to the game. So does a paragraph right below, if a blank line follows
/// it.
pub(crate) fn start_of_next_games_text(text: &[u8]) -> usize {
    let Some(Reading { game, ends, .. }) = read(text) else { return text.len() };
    // Without a result, comments before the next game's tags are read as the game's last.
    let is_comment =
        |item: &Item| matches!(item, Item::Annotation(AnnotationKind::Comment(_) | AnnotationKind::LineComment(_)));
    let comments = match game.marker {
        TerminationMarker::Missing => game.items().collect::<Vec<_>>().into_iter().rev().take_while(is_comment).count(),
        TerminationMarker::Given(_) => 0,
    };
    let mut at = ends.iter().nth_back(1 + comments).map_or(0, |&end| end as usize);
    let mut first_line_below = text.len();
    loop {
        let (start, line_breaks) = skip_blanks(text, at);
        if line_breaks > 1 {
            return start;
        } else if start == text.len() {
            return first_line_below;
        } else if line_breaks == 1 {
            first_line_below = first_line_below.min(start);
        }
        let comment = (text[start] == b'{').then(|| super::bounds::comment_end(text, start).ok()).flatten();
        at = comment.unwrap_or_else(|| line_end(text, start));
    }
}

/// The comments between the result of the first game and the next game. They are no part of a [`Game`](crate::Game).
#[cfg(feature = "arrow")]
pub fn closing_comments(text: &[u8]) -> Vec<&[u8]> {
    let ends = read(text).map(|reading| reading.ends).unwrap_or_default();
    let [.., mut at, end] = *ends.as_slice() else { return Vec::new() };
    let text = &text[..end as usize];
    std::iter::from_fn(|| {
        let start = skip_blanks(text, at as usize).0;
        let (inside_end, end) = match text.get(start)? {
            b'{' => super::bounds::comment_end(text, start).ok().map(|end| (end - 1, end))?,
            b';' => (line_end(text, start), line_end(text, start)),
            _ => return None,
        };
        at = end as u32;
        Some(&text[start + 1..inside_end])
    })
    .collect()
}
