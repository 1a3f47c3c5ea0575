//! Reads PGN into batches: by the quick reader where it is regular, and by the general one where it is not.

use std::ops::Range;

use super::{Batch, GameEntry};
use crate::game::{Annotation, Depth, Game, Ply, Span};
use crate::lanes::check_san::NoCoder;
use crate::lanes::step::Step;
use crate::pgn::quick::games::Parsed;
use crate::pgn::quick::suffix::annotations;
use crate::pgn::{self, Chunk, Findings};
use crate::values::{Remark, suffix};

#[inline]
pub(crate) fn set_plies(plies: &mut [Ply], steps: &[Step]) {
    plies.iter_mut().zip(steps).for_each(|(ply, step)| *ply = Ply::unmarked(Some(step.to_move())));
}

/// Adds a game from the general reader. `text` is the range of its text in `Batch::texts`, if that is kept.
pub(crate) fn add_general(batch: &mut Batch, index: usize, game: &Game, depth: Depth, text: Option<Range<usize>>) {
    batch.push(index, game.lend(), text);
    if depth == Depth::Remarks {
        Remark::of_game(game.lend(), &mut batch.remarks);
    }
}

/// Parses `text`, which is known to be one game, with the general reader.
pub(crate) fn general_reading(text: &[u8]) -> Game {
    pgn::read_game(text).unwrap_or_default().0
}

/// Reads the games of a chunk, with all their tags and moves. With `wants_text`, each game gets its range in the
/// chunk's text, which is not copied to `Batch::texts`.
pub(crate) fn read_text(chunk: &Chunk, depth: Depth, wants_text: bool) -> (Findings, Batch) {
    let mut parsed = Parsed::<NoCoder>::new();
    let mut batch = Batch::default();
    let findings = parsed.read(chunk);
    let flat = &parsed.scanner.flat;
    let first_flat = chunk.text.len();
    batch.bytes = [&chunk.text[..], if depth >= Depth::Annotations { &flat[..] } else { &[] }].concat();
    batch.tags.clone_from(&parsed.scanner.tags);
    for (index, game) in parsed.games.iter().enumerate() {
        let text = wants_text.then(|| game.text.clone());
        let suffixes = game.moves.as_ref().map_or(&[][..], |(moves, _)| &parsed.scanner.suffixes[moves.places.clone()]);
        let is_within_suffix = |&end: &u32| {
            suffixes
                .get(suffixes.partition_point(|suffix| suffix.text.end <= end))
                .is_some_and(|suffix| suffix.text.start < end)
        };
        let breaks_comments = |breaks: &Range<usize>| {
            depth >= Depth::Annotations && parsed.scanner.breaks[breaks.clone()].iter().any(is_within_suffix)
        };
        let Some((moves, line)) =
            game.moves.as_ref().filter(|(moves, _)| game.general.is_none() && !breaks_comments(&moves.breaks))
        else {
            match &game.general {
                Some(read) => add_general(&mut batch, index, &read.game, depth, text),
                None => add_general(&mut batch, index, &general_reading(&chunk.text[game.text.clone()]), depth, text),
            }
            continue;
        };
        let steps = parsed.steps(moves);
        let first_ply = batch.plies.len();
        let first_annotation = batch.annotations.len();
        batch.plies.resize(first_ply + steps.len(), Ply::PENDING);
        set_plies(&mut batch.plies[first_ply..], steps);
        if depth == Depth::Remarks {
            batch.remarks.extend(suffixes[1..].iter().map(|after| suffix::remark(after.text.of(flat))));
            suffix::add_list(suffixes[0].text.of(flat), &mut batch.remarks[first_ply..]);
        }
        for (after, &Span { start, end }) in
            (0..).zip(suffixes.iter().map(|suffix| &suffix.text)).take_while(|_| depth >= Depth::Annotations)
        {
            batch.annotations.extend(
                annotations(&flat[start as usize..end as usize], first_flat + start as usize)
                    .map(|kind| Annotation { after, kind }),
            );
        }
        batch.games.push(GameEntry {
            index,
            tags: game.tags.clone(),
            plies: first_ply..batch.plies.len(),
            annotations: first_annotation..batch.annotations.len(),
            text,
            marker: parsed.lend(&chunk.text, game).marker,
            start: game.start.clone(),
            end: Some(parsed.lines[*line].position),
            ..GameEntry::default()
        });
    }
    (findings, batch)
}
