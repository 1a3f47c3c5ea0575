//! The lenient PGN reader. It accepts games as people and programs really write them, and records the byte offset of
//! each part.

mod bare_lines;
mod blanks;
mod bounds;
mod movetext;
mod stray_text;
mod tag_pair;
mod tags;
mod tokens;
mod written;

pub(super) use bounds::starts_afresh;
pub(crate) use bounds::{starts_with_tag, starts_with_tags};
#[cfg(feature = "arrow")]
pub use stray_text::closing_comments;
pub(crate) use stray_text::{start_of_next_games_text, stray_text};
pub(crate) use tokens::{Token, lex};
pub(crate) use written::Written;

use std::ops::Range;

use super::builder::Builder;
use crate::game::{Cause, Game};

/// A game, and where its parts stand in its text.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) game: Game,
    /// The offset at which each tag, move, annotation and the result ends. The last entry is where the next game
    /// starts.
    pub(crate) ends: Vec<u32>,
    /// Where the word of each move of the mainline starts.
    pub(crate) move_starts: Vec<u32>,
    pub(crate) problem_offset: usize,
}

/// A game while it is being read.
struct Lenient<'a> {
    text: &'a [u8],
    /// Where the game starts, and how far it has been read.
    start: usize,
    at: usize,
    builder: Builder,
    ends: Vec<u32>,
    move_starts: Vec<u32>,
    problem_offset: usize,
}

/// Reads the first game of `text`, with whatever stands before it and between it and the next.
pub(crate) fn read(text: &[u8]) -> Option<Reading> {
    let at = bounds::next_game(text, 0)?;
    let mut reader = Lenient {
        text,
        start: at,
        at,
        builder: Builder::new(),
        ends: Vec::with_capacity(128),
        move_starts: Vec::with_capacity(96),
        problem_offset: 0,
    };
    reader.read_tags();
    reader.read_movetext();
    reader.ends.push(bounds::next_game(text, reader.at.max(at + 1)).unwrap_or(text.len()) as u32);
    let Lenient { builder, ends, move_starts, problem_offset, .. } = reader;
    Some(Reading { game: builder.finish(), ends, move_starts, problem_offset })
}

/// The first game of `text`, the length of its text, and where its problem lies if it has one.
pub(crate) fn read_game(text: &[u8]) -> Option<(Game, usize, usize)> {
    let Reading { game, ends, problem_offset, .. } = read(text)?;
    Some((game, *ends.last()? as usize, problem_offset))
}

/// The games of `text`, each with where its text ends.
pub(crate) fn read_games(text: &[u8]) -> impl Iterator<Item = (usize, Game)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (game, length, _) = read_game(&text[end..])?;
        end += length;
        Some((end, game))
    })
}

/// Where the parts of a tag stand in a game's text.
pub(crate) struct TagPlace {
    pub(crate) whole: Range<usize>,
    pub(crate) name: Range<usize>,
    pub(crate) value: Range<usize>,
    pub(super) is_quoted: bool,
}

/// Where the tags of the first game of `text` stand.
pub(super) fn tag_places(text: &[u8]) -> Vec<TagPlace> {
    read(text).map(|reading| reading.tag_places(text)).unwrap_or_default()
}

impl Reading {
    /// How long the game's text is.
    pub(crate) fn length(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    pub(crate) fn has_marker(&self) -> bool {
        self.game.marker != crate::game::TerminationMarker::Missing
    }

    /// Where the game's tags stand in `text`, which must be the text that the game was read from.
    pub(crate) fn tag_places(&self, text: &[u8]) -> Vec<TagPlace> {
        let Self { game, ends, .. } = self;
        let within = |part: &[u8]| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let place = |(from, end): (usize, usize)| {
            let tag_at =
                |start: usize| Some((start, tag_pair::tag(&text[start..]).filter(|tag| start + tag.length == end)?));
            let (start, tag) = (from..end).find_map(tag_at)?;
            Some(TagPlace {
                whole: start..end,
                name: within(tag.name),
                value: within(tag.value),
                is_quoted: tag.quoted,
            })
        };
        let ends = ends.iter().take(game.tags.len()).map(|&end| end as usize);
        [game_start(text)].into_iter().chain(ends.clone()).zip(ends).filter_map(place).collect()
    }
}

/// Where the first game starts, after whatever stands before it.
pub(super) fn game_start(text: &[u8]) -> usize {
    bounds::next_game(text, 0).unwrap_or(0)
}

impl Lenient<'_> {
    /// Records a problem at `offset`. A game keeps only its first problem, unless that one spares the mainline and this
    /// one does not.
    fn report(&mut self, cause: Cause, offset: usize) {
        let game = &mut self.builder.game;
        if game.problem.is_none_or(|(first, _)| first.spares_mainline() && !cause.spares_mainline()) {
            game.problem = Some((cause, game.plies.len() as u32));
            self.problem_offset = offset;
        }
    }
}
