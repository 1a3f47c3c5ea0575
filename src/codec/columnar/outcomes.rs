//! Reads games' results and ratings straight from their columns, without writing the tags as text.

use shakmaty::ByColor;

use super::columns::decode::{Column, ENDINGS, FIRST_TAG};
use super::contents::Contents;
use super::templates::field::{Field, Kind};
use crate::game::{GameNumber, GameResult, TerminationMarker};
use crate::values::{Outcome, as_rating, rating};

/// What the values of one template come to.
#[derive(Clone, Copy)]
enum Template<T> {
    /// The template has no field, and this is its meaning.
    Fixed(T),
    /// The template is one whole number, and nothing else.
    Number,
    Other,
}

/// One tag of a block's games.
struct TagColumn<'a, T> {
    /// The column and its side, if any game has the tag.
    place: Option<(&'a Column<'a>, usize)>,
    templates: Vec<Template<Option<T>>>,
}

impl<'a, T: Copy> TagColumn<'a, T> {
    /// `None` if the tag is spelt in several ways, and so has several columns.
    fn new(contents: &'a Contents, name: &str, parse: fn(&[u8]) -> Option<T>) -> Option<Self> {
        let mut places = contents.columns.all[FIRST_TAG..].iter().filter_map(|column| {
            Some((column, column.tag_names().iter().position(|own| own.eq_ignore_ascii_case(name.as_bytes()))?))
        });
        let place = places.next();
        let templates = place.into_iter().flat_map(|(Column { templates, .. }, _)| {
            (0..templates.len() as u32).map(|number| match templates.parts(number) {
                [only] => Template::Fixed(parse(templates.literal(only))),
                [first, last]
                    if first.field == Some(Field::new(Kind::Number))
                        && first.literal.len() + last.literal.len() == 0 =>
                {
                    Template::Number
                }
                _ => Template::Other,
            })
        });
        places.next().is_none().then(|| Self { place, templates: templates.collect() })
    }

    /// The meaning of a game's value, where `of_number` gives that of a number. The outer `None` says that the value
    /// has to be read as text.
    #[inline]
    fn of(&self, game: usize, of_number: impl Fn(i64) -> Option<Option<T>>) -> Option<Option<T>> {
        let Some((column, side)) = self.place else { return Some(None) };
        let slot = column.slot(game, side);
        match self.templates.get(column.template(slot) as usize) {
            None => Some(None),
            Some(&Template::Fixed(meaning)) => Some(meaning),
            Some(Template::Number) => of_number(column.number(0, slot)),
            Some(Template::Other) => None,
        }
    }
}

pub(super) struct Outcomes<'a> {
    ratings: [TagColumn<'a, u32>; 2],
    results: TagColumn<'a, GameResult>,
    endings: &'a Column<'a>,
    /// The termination marker of each template of `endings`.
    markers: &'a [TerminationMarker],
}

impl<'a> Outcomes<'a> {
    /// The columns of `Outcome::TAGS` must be decoded.
    pub(super) fn new(contents: &'a Contents, markers: &'a [TerminationMarker]) -> Option<Self> {
        let [white, black, result] = Outcome::TAGS;
        Some(Self {
            ratings: [TagColumn::new(contents, white, rating)?, TagColumn::new(contents, black, rating)?],
            results: TagColumn::new(contents, result, GameResult::of_tag)?,
            endings: &contents.columns.all[ENDINGS],
            markers,
        })
    }

    /// What `Outcome::of` would give for the game with this index. `None` if one of its tags has to be read as text.
    #[inline]
    pub(super) fn of(&self, game: usize, earlier: u64) -> Option<Outcome> {
        let rating = |side: usize| {
            let rating = self.ratings[side].of(game, |number| Some(as_rating(number)))?;
            Some(rating.filter(|&rating| rating > 0))
        };
        let tagged = self.results.of(game, |_| None)?.filter(|&result| result != GameResult::Unfinished);
        let marked = || self.markers.get(self.endings.template(game) as usize)?.result();
        Some(Outcome {
            number: GameNumber::after(earlier + game as u64),
            result: tagged.or_else(marked).unwrap_or(GameResult::Unfinished),
            ratings: ByColor { white: rating(0)?, black: rating(1)? },
        })
    }
}
