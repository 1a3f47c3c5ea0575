//! PGN to batches: by the quick reader where it is regular, and by the general one where it is not.

use std::ops::Range;

use super::parsed::Parsed;
use super::step::Step;
use super::suffix;
use crate::batch::{Batch, Place};
use crate::game::{Annotation, Depth, Ply, Span};
use crate::pgn::{self, Chunk, Findings, Fitter, Reader};
use crate::values::Remark;

#[inline]
pub(super) fn set_plies(plies: &mut [Ply], steps: &[Step]) {
    plies.iter_mut().zip(steps).for_each(|(ply, step)| *ply = Ply::unmarked(Some(step.to_move())));
}

/// Reads the games that only the general reader understands.
#[derive(Default)]
pub(super) struct General(Option<Fitter>);

impl General {
    /// `place` is where the batch has the game's text, if it has that.
    pub(super) fn add(
        &mut self,
        batch: &mut Batch,
        index: usize,
        text: &[u8],
        depth: Depth,
        place: Option<Range<usize>>,
    ) {
        // Fitting a style tells which line breaks in comments are mere wrapping.
        let fitted = || Reader::new(text, self.0.get_or_insert_default()).whole().game;
        let game =
            (depth >= Depth::Annotations).then(fitted).unwrap_or_else(|| pgn::read_game(text).unwrap_or_default().0);
        batch.push(index, game.lend(), place);
        if depth == Depth::Remarks {
            Remark::of_plies(game.lend(), &mut batch.remarks, Remark::read);
        }
    }
}

/// The games of a chunk, with all their tags and moves. With `wants_text` their text is to be the chunk's.
pub(crate) fn read_text(chunk: &Chunk, depth: Depth, wants_text: bool) -> (Findings, Batch) {
    let (mut parsed, mut batch, mut general) = (Parsed::new(), Batch::default(), General::default());
    let findings = parsed.read(chunk);
    let (flat, first_flat) = (&parsed.scanner.flat, chunk.text.len());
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
                Some(read) if depth < Depth::Remarks => batch.push(index, read.0.lend(), text),
                _ => general.add(&mut batch, index, &chunk.text[game.text.clone()], depth, text),
            }
            continue;
        };
        let (steps, first_ply, first_annotation) = (parsed.steps(moves), batch.plies.len(), batch.annotations.len());
        batch.plies.resize(first_ply + steps.len(), Ply::PENDING);
        set_plies(&mut batch.plies[first_ply..], steps);
        if depth == Depth::Remarks {
            batch.remarks.extend(suffixes[1..].iter().map(|after| suffix::remark(after.text.of(flat))));
        }
        for (after, &Span { start, end }) in
            (0..).zip(suffixes.iter().map(|suffix| &suffix.text)).take_while(|_| depth >= Depth::Annotations)
        {
            batch.annotations.extend(
                suffix::annotations(&flat[start as usize..end as usize], first_flat + start as usize)
                    .map(|kind| Annotation { after, kind }),
            );
        }
        batch.games.push(Place {
            index,
            tags: game.tags.clone(),
            plies: first_ply..batch.plies.len(),
            annotations: first_annotation..batch.annotations.len(),
            text,
            marker: parsed.lend(&chunk.text, game).marker,
            start: game.start.clone(),
            end: Some(parsed.lines[*line].position),
            ..Place::default()
        });
    }
    (findings, batch)
}
