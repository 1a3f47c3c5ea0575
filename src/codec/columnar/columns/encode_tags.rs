//! Sorts the tags of a block's games into columns.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::decode::{FIRST_TAG, MOST_COLUMNS};
use super::encode::NewColumn;
use super::final_position::final_position;
use crate::bytes::compare::same;
use crate::codec::columnar::templates::field::{Field, Kind};
use crate::game::Tag;
use crate::rules::ChessPosition;

/// A tag's place: twice its column's, plus 1 for the second of a pair.
type TagSlot = u8;
/// A column's name, whether it is paired, and the value of each slot so far.
type TagValues<'a> = (&'a [u8], bool, Vec<Option<&'a [u8]>>);

/// For each slot of a column, its value with fields in it, if it has any.
type ValuesWithFields = Vec<Option<Vec<u8>>>;

#[derive(Default)]
pub(crate) struct NewTags<'a> {
    /// The columns of the tags. Index 0 here is the block's column `FIRST_TAG`.
    columns: Vec<TagValues<'a>>,
    /// The tags of each order with their names. A game may lack some tags of its order.
    orders: Vec<Vec<(TagSlot, &'a [u8])>>,
    order_of_games: Vec<usize>,
    places: Vec<TagSlot>,
}

impl<'a> NewTags<'a> {
    /// Finds or adds the column of a tag. A tag that the game has had `earlier` times already gets a further column of
    /// its name. `None` for a second `FEN`, or if there are too many columns.
    fn place_of(&mut self, name: &'a [u8], earlier: usize) -> Option<TagSlot> {
        (earlier == 0 || name != b"FEN").then_some(())?;
        let side = [b"White", b"Black"].iter().position(|side| name.starts_with(*side));
        let name = if side.is_some() { &name[5..] } else { name };
        let is_paired = side.is_some();
        let has_name = |&place: &usize| (self.columns[place].0, self.columns[place].1) == (name, is_paired);
        let known = (0..self.columns.len()).filter(has_name).nth(earlier);
        let place = known.or((FIRST_TAG + self.columns.len() < MOST_COLUMNS).then_some(self.columns.len()))?;
        self.columns.extend(known.is_none().then(|| (name, is_paired, Vec::new())));
        Some((2 * (FIRST_TAG + place) + side.unwrap_or(0)) as TagSlot)
    }

    /// Finds an order that has these tags, if need be by adding to one, and leaves their places in `self.places`.
    fn order_of(&mut self, text: &'a [u8], tags: &[Tag]) -> Option<usize> {
        self.places.clear();
        if let Some(&last) = self.order_of_games.last() {
            let mut order = self.orders[last].iter();
            let mut place = |name: &[u8]| {
                order.find(|(_, known)| known.len() == name.len() && same(known, name)).map(|&(place, _)| place)
            };
            self.places.extend(tags.iter().map_while(|tag| place(tag.name.of(text))));
            if self.places.len() == tags.len() {
                return Some(last);
            }
        }
        let mut own: Vec<(TagSlot, &[u8])> = Vec::new();
        for name in tags.iter().map(|tag| tag.name.of(text)) {
            let earlier = own.iter().filter(|(_, known)| *known == name).count();
            own.push((self.place_of(name, earlier)?, name));
        }
        self.places = own.iter().map(|&(place, _)| place).collect();

        let agrees = |order: &Vec<(TagSlot, &[u8])>| {
            own.iter().filter_map(|tag| order.iter().position(|known| known.0 == tag.0)).is_sorted()
        };
        let found =
            self.orders.iter().enumerate().rev().take(32).find(|(_, order)| agrees(order)).map(|(number, _)| number);
        let number = found.unwrap_or_else(|| (self.orders.len(), self.orders.push(Vec::new())).0);
        let order = &mut self.orders[number];
        let mut next = 0;
        for tag in own {
            next = 1 + order
                .iter()
                .position(|known| known.0 == tag.0)
                .unwrap_or_else(|| (order.insert(next, tag), next).1);
        }
        Some(number)
    }

    /// Adds a game's tags. `None` if `FEN` is there twice, or there are too many names. The game is not added then.
    pub(crate) fn add_game(&mut self, text: &'a [u8], tags: &[Tag]) -> Option<()> {
        let order = self.order_of(text, tags)?;
        let game = self.order_of_games.len();
        self.order_of_games.push(order);
        for (&place, tag) in self.places.iter().zip(tags) {
            let (_, is_paired, values) = &mut self.columns[usize::from(place / 2) - FIRST_TAG];
            let slot = if *is_paired { 2 * game + usize::from(place % 2) } else { game };
            if values.len() <= slot {
                values.resize((slot + 1).next_multiple_of(256), None);
            }
            values[slot] = Some(tag.value.of(text));
        }
        Some(())
    }

    /// Replaces a player's name at the start of a value, or a value that is the final position, by a field. Gives the
    /// new values for each column that has such a value among its first eight.
    fn with_references(&self, ends: &[Option<ChessPosition>]) -> Vec<Option<ValuesWithFields>> {
        let players = self
            .columns
            .iter()
            .find(|(name, is_paired, _)| name.is_empty() && *is_paired)
            .map_or(&[][..], |column| &column.2);
        let refer = |game: usize, value: &[u8], spelling: &mut u8| {
            let named = [Kind::White, Kind::Black].into_iter().zip(2 * game..).find_map(|(kind, slot)| {
                let rest = value.strip_prefix(players.get(slot).copied().flatten().filter(|name| name.len() > 2)?)?;
                Some([&Field::new(kind).to_bytes(), rest].concat())
            });
            named.or_else(|| {
                let end = ends.get(game)?.filter(|_| memchr::memchr_iter(b'/', value).count() == 7)?;
                let field =
                    |spelling: u8| Field { plus: spelling % 2, width: spelling / 2, ..Field::new(Kind::Position) };
                *spelling = (0..4)
                    .map(|step| (*spelling + step) % 4)
                    .find(|&spelling| final_position(&end, field(spelling)) == value)?;
                Some(field(*spelling).to_bytes().to_vec())
            })
        };
        let of_column = |&(name, is_paired, ref values): &TagValues| {
            let present = values.iter().enumerate().filter_map(|(game, value)| Some((game, (*value)?)));
            let mut spelling = 0;
            // Decoding the moves needs the `FEN` tag, so that tag must not refer to the final position.
            (!is_paired
                && name != b"FEN"
                && present.take(8).any(|(game, value)| refer(game, value, &mut spelling).is_some()))
            .then_some(())?;
            Some(values.iter().enumerate().map(|(game, value)| refer(game, (*value)?, &mut spelling)).collect())
        };
        self.columns.iter().map(of_column).collect()
    }

    /// Whether a game has a tag twice, which takes format 4.
    pub(crate) fn repeats_a_name(&self) -> bool {
        let same_name = |one: &TagValues, other: &TagValues| (one.0, one.1) == (other.0, other.1);
        (1..self.columns.len())
            .any(|later| self.columns[..later].iter().any(|own| same_name(own, &self.columns[later])))
    }

    /// Where the values of a column often contain those of another, as a game's URL contains its ID, puts a `Kind::Tag`
    /// field in their place. A column that is quoted holds no such field itself.
    fn add_quotes(&self, references: &mut [Option<ValuesWithFields>]) {
        /// About `SAMPLE` games are looked at. A value shorter than `LEAST_BYTES` is not worth a field.
        const SAMPLE: usize = 32;
        const LEAST_BYTES: usize = 4;
        let value = |(_, is_paired, values): &TagValues<'a>, game: usize| {
            values.get(game << usize::from(*is_paired)).copied()?
        };
        let games = self.order_of_games.len();
        let sample = || (0..games).step_by(games.div_ceil(SAMPLE));
        let mut is_quoted = vec![false; self.columns.len()];
        for (place, column) in self.columns.iter().enumerate() {
            // Paired columns, such as the players, and `FEN` quote nothing, so that they can be read by themselves.
            if is_quoted[place] || references[place].is_some() || column.1 || column.0 == b"FEN" {
                continue;
            }
            let saved_bytes = |other: usize| {
                let quoted = |game| Some((value(&self.columns[other], game)?, value(column, game)?));
                let found = sample()
                    .filter_map(quoted)
                    .filter(|(part, whole)| part.len() >= LEAST_BYTES && memmem::find(whole, part).is_some());
                found.map(|(part, _)| part).collect::<FxHashSet<_>>().iter().map(|part| part.len()).sum::<usize>()
            };
            let others = (0..self.columns.len()).filter(|&other| other != place && references[other].is_none());
            let best = others.map(|other| (saved_bytes(other), other)).max();
            let Some((_, other)) = best.filter(|&(bytes, _)| 2 * bytes >= LEAST_BYTES * sample().count()) else {
                continue;
            };
            let field = Field { series: (FIRST_TAG + other) as u8, ..Field::new(Kind::Tag) }.to_bytes();
            let with_field = |game| {
                let part = value(&self.columns[other], game)?;
                let whole = value(column, game)?;
                let start = memmem::find(whole, part).filter(|_| !part.is_empty())?;
                Some([&whole[..start], &field, &whole[start + part.len()..]].concat())
            };
            references[place] = Some((0..games).map(with_field).collect());
            is_quoted[other] = true;
        }
    }

    /// Calls `take` with the column of tag orders and the columns of the tags. `ends` are the final positions of the
    /// games that have moves. With `may_quote`, a tag may quote another, which needs format 4.
    pub(crate) fn finish<T>(
        self,
        ends: &[Option<ChessPosition>],
        may_quote: bool,
        take: impl FnOnce(NewColumn, Vec<NewColumn>) -> T,
    ) -> T {
        let orders: Vec<Vec<u8>> =
            self.orders.iter().map(|order| order.iter().map(|&(place, _)| place).collect()).collect();
        let mut references = self.with_references(ends);
        if may_quote {
            self.add_quotes(&mut references);
        }
        let column = |((name, is_paired, values), references): (&TagValues<'a>, _)| {
            let references: &Option<ValuesWithFields> = references;
            let value = |slot: usize| {
                references.as_ref().and_then(|own| own.get(slot)?.as_deref()).or_else(|| *values.get(slot)?)
            };
            let mut column = NewColumn::of_texts(
                name,
                *is_paired,
                (0..self.order_of_games.len() << usize::from(*is_paired)).map(value),
            );
            // No numbers are taken out of the players' names, since other columns use their IDs as keys.
            if !name.is_empty() {
                column.find_numbers();
            }
            column
        };
        let tags = self.columns.iter().zip(&references).map(column).collect();
        take(
            NewColumn::of_texts(b"", false, self.order_of_games.iter().map(|&order| Some(orders[order].as_slice()))),
            tags,
        )
    }
}
