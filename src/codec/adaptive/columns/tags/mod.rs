//! Codes the games' tags, with a column for each tag. A column can be decoded with just the few that it depends on.

mod back_references;
mod column;
mod dictionary;
mod guesses;
mod known;
mod letters;
mod numerals;
mod orders;
mod plan;
mod ratings;
mod values;
mod vocabulary;

use column::Column;
pub(crate) use orders::Order;
pub(crate) use plan::Plan;
use ratings::Ratings;
use values::Value;
pub(crate) use values::{TagSummary, TagValues, hints_of};
pub(crate) use vocabulary::Vocabulary;

use super::budget::Budget;
use super::selector::COUNT;
use super::{Priors, StreamLayout};
use crate::bytes::wire;
use crate::codec::adaptive::entropy::{Coder, ContextModel, Counter, RangeDecoder, RangeEncoder};
use crate::game::Game;

const ORDER_SLOTS: usize = 1 << 15;
const NAME_SLOTS: usize = 1 << 18;
/// Keeps the names' contexts apart from those of the columns and the other streams.
const NAME_SALT: u64 = u64::MAX;
/// The tags that a [`TagSummary`] is made of.
const SUMMARISED: [&[u8]; 9] = [
    b"Result",
    b"Termination",
    b"PlyCount",
    b"WhiteElo",
    b"BlackElo",
    b"TimeControl",
    b"ECO",
    b"Opening",
    b"Variation",
];
const MOST_STREAMS: usize = 2 + plan::MOST_COLUMNS + known::SPECS.len();

pub(crate) struct Tags<C> {
    /// Codes the block's tag orders, and then which order each game has.
    model: ContextModel<C>,
    pub(crate) plan: Plan,
    /// `None` for the columns that are not being decoded.
    columns: Vec<Option<Column<C>>>,
    ratings: Ratings,
    pub(crate) tag_values: TagValues,
    /// For the encoder: the orders of the games to come, the next last.
    upcoming: Vec<u32>,
    order: u32,
    same_order: Counter,
    /// For each tag of the order: its place among the game's tags, or its decoded value.
    given: Vec<Option<usize>>,
    decoded: Vec<Value>,
    /// For each order: the places of the tags that a decoder gives its games.
    shown: Vec<Vec<usize>>,
}

impl<C: Coder> Tags<C> {
    fn new(
        model: ContextModel<C>,
        plan: Plan,
        names: Option<C>,
        coders: impl Iterator<Item = Option<C>>,
        priors: Priors,
        upcoming: Vec<u32>,
    ) -> Self {
        let mut columns: Vec<_> = plan
            .columns
            .iter()
            .zip(coders)
            .map(|((name, spec), coder)| Some(Column::new(coder?, name, *spec, priors)))
            .collect();
        if let Some(Some(players)) = plan.players().map(|players| &mut columns[players]) {
            players.names =
                names.map(|coder| ContextModel::new(coder, priors.predictor, priors.counts, NAME_SALT, NAME_SLOTS));
        }
        let (ratings, tag_values, same_order) = Default::default();
        Self {
            model,
            plan,
            columns,
            ratings,
            tag_values,
            upcoming,
            order: 0,
            same_order,
            given: Vec::new(),
            decoded: Vec::new(),
            shown: Vec::new(),
        }
    }

    /// Codes the next game's tags. A decoder adds them to `game`.
    pub(crate) fn code(&mut self, game: &mut Game, budget: &mut Budget) -> Option<()> {
        let given = self.upcoming.pop().unwrap_or(0);
        if self.plan.orders.len() > 1 && !self.same_order.code(&mut self.model.coder, given == self.order) {
            self.order = self
                .model
                .number(COUNT, [orders::AFTER_ORDER + u64::from(self.order)], given.into(), 8)
                .try_into()
                .ok()?;
        }
        let order = self.plan.orders.get(self.order as usize)?;
        let (steps, dialect) = &self.plan.steps[self.order as usize];
        budget.spend(order.len() / 8)?;
        self.tag_values.values = Default::default();
        self.tag_values.sources = Default::default();
        self.tag_values.ratings = [None; 2];
        self.tag_values.dialect = *dialect;
        (self.tag_values.short_termination, self.tag_values.finish) = Default::default();
        if !C::DECODES {
            let mut tags = game.tags.iter().enumerate().peekable();
            self.given.clear();
            self.given.extend(
                order.iter().map(|name| tags.next_if(|(_, tag)| game.text(tag.name) == name).map(|(index, _)| index)),
            );
        }
        self.decoded.clear();
        self.decoded.resize(order.len(), Value::default());
        for step in steps {
            if let Some(column) = &mut self.columns[step.column] {
                let given =
                    self.given.get(step.place).copied().flatten().map(|index| game.text(game.tags[index].value));
                self.decoded[step.place] =
                    column.code(&mut self.tag_values, &mut self.ratings, step.side, given, budget)?;
            }
        }
        if C::DECODES {
            for (name, value) in
                self.shown[self.order as usize].iter().map(|&place| (&order[place], self.decoded[place]))
            {
                if let Some(text) = value.text(&self.tag_values.store) {
                    budget.spend(name.len())?;
                    game.push_tag(name, text);
                }
            }
        }
        Some(())
    }
}

impl Tags<RangeEncoder> {
    pub(crate) fn encoder(orders: Vec<Order>, mut upcoming: Vec<u32>, priors: Priors) -> Option<Self> {
        upcoming.reverse();
        let mut model = ContextModel::new(RangeEncoder::default(), priors.predictor, priors.counts, 0, ORDER_SLOTS);
        let plan = Plan::new(orders::code(&mut model, &orders, &mut Budget::endless())?);
        Some(Self::new(
            model,
            plan,
            Some(RangeEncoder::default()),
            std::iter::repeat_with(|| Some(RangeEncoder::default())),
            priors,
            upcoming,
        ))
    }

    /// Joins the streams of the tag orders, of the players' names and of each column. `close` turns each model into its
    /// bytes.
    pub(crate) fn finish(mut self, close: &mut impl FnMut(ContextModel<RangeEncoder>) -> Vec<u8>) -> Vec<u8> {
        let names = self.columns.iter_mut().flatten().find_map(|column| column.names.take());
        let mut streams = vec![close(self.model), names.map(&mut *close).unwrap_or_default()];
        streams.extend(self.columns.into_iter().flatten().map(|column| close(column.model)));
        wire::join(&streams)
    }
}

impl<'a> Tags<RangeDecoder<'a>> {
    /// Makes a decoder of the tags whose names `wanted` accepts, and with `summarise` also of the tags that a
    /// `TagSummary` needs. Also returns each column's size in bytes.
    pub(crate) fn decoder(
        bytes: &'a [u8],
        priors: Priors,
        wanted: &dyn Fn(&[u8]) -> bool,
        summarise: Option<StreamLayout>,
        budget: &mut Budget,
    ) -> Option<(Self, Vec<usize>)> {
        let streams = wire::split(bytes, MOST_STREAMS)?;
        let ([first, names], streams) = streams.split_first_chunk()?;
        let mut model = ContextModel::new(RangeDecoder::new(first), priors.predictor, priors.counts, 0, ORDER_SLOTS);
        let plan = Some(Plan::new(orders::code(&mut model, &[], budget)?))
            .filter(|plan| plan.columns.len() == streams.len())?;
        let needed = plan.needed(&|name| wanted(name) || summarise.is_some() && SUMMARISED.contains(&name));
        let mut sizes: Vec<usize> = streams.iter().map(|stream| stream.len()).collect();
        plan.players().into_iter().for_each(|players| sizes[players] += names.len());
        let names = plan
            .needs_names(wanted, &needed, summarise == Some(StreamLayout::Listed))
            .then(|| RangeDecoder::new(names));
        let coders = streams.iter().zip(needed).map(|(stream, needed)| needed.then(|| RangeDecoder::new(stream)));
        let shown =
            plan.orders.iter().map(|order| (0..order.len()).filter(|&place| wanted(&order[place])).collect()).collect();
        Some((Self { shown, ..Self::new(model, plan, names, coders, priors, Vec::new()) }, sizes))
    }
}

/// For the trainer: if the tag `name` takes values from the vocabulary, its column's name, and the tag that keys its
/// lists, if there is one.
#[cfg(feature = "train")]
pub(crate) fn vocabulary_list(name: &[u8]) -> Option<(Vec<u8>, Option<&'static str>)> {
    let (column, _, _, spec) = plan::classify(name);
    match spec.recall {
        known::Recall::Listed => Some((column, None)),
        known::Recall::ListedByKey => Some((column, Some("ECO"))),
        _ => None,
    }
}
