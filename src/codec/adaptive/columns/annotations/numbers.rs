//! Codes the numbers in comments. Numbers with the same label, which is the text just before them, form a series and
//! predict one another.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::clocks::Clocks;
use super::parsed::ParsedComments;
use super::series::{Neighbours, Series};
use crate::codec::adaptive::columns::budget::Budget;
use crate::codec::adaptive::columns::field::Kind;
use crate::codec::adaptive::columns::guide::{Fetch, Guide};
use crate::codec::adaptive::columns::repeats::Repeats;
use crate::codec::adaptive::columns::streams::Stream;
use crate::codec::adaptive::columns::tags::TagSummary;
use crate::codec::adaptive::columns::{PageOrder, Priors, template};
use crate::codec::adaptive::entropy::{Coder, ContextModel, Residual, ResidualPrior, hash_bytes, mix};
use crate::codec::adaptive::moves::Ending;
use crate::game::{Game, MAX_ITEMS};

/// How many bytes before a number are its label.
const LABEL_BYTES: usize = 4;
/// How quickly the residual network adapts to a block.
const RATE: f32 = 0.004;
/// Labels after this many share the first series.
const MOST_SERIES: usize = 4096;

pub(crate) struct Numbers<C> {
    pub(crate) model: ContextModel<C>,
    pub(crate) clocks: Clocks,
    pub(crate) guide: Guide,
    pub(crate) repeats: Repeats,
    /// Each series, with the number of the game that it was last used in.
    pub(crate) series: Vec<(Series, u32)>,
    labels: FxHashMap<u64, usize>,
    /// For each template so far, its range in `fields`, which holds the kind and the series of each field.
    templates: Vec<Range<usize>>,
    fields: Vec<(Kind, u16)>,
    game: u32,
}

impl<C: Coder> Numbers<C> {
    /// Makes the coder of a block's numbers. If the block's openings come first, a residual network predicts the
    /// numbers from the moves. `None` if that network's model file is missing.
    pub(crate) fn of_block(coder: C, priors: Priors, order: PageOrder) -> Option<Self> {
        let mut model = priors.model(Stream::Numbers, coder);
        if order == PageOrder::OpeningsFirst {
            let prior = priors
                .residual
                .or_else(|| Some(ResidualPrior { file: crate::codec::adaptive::models::numbers()?, rate: RATE }))?;
            model.mixer.residual = Some(Box::new(Residual::new(prior)));
        }
        let (clocks, guide, repeats, series, labels, templates, fields) = Default::default();
        let mut numbers = Self { model, clocks, guide, repeats, series, labels, templates, fields, game: 0 };
        // The trainer brings its own weights, and learns from every game.
        numbers.repeats.is_off = priors.residual.is_some();
        Some(numbers)
    }

    /// Loads a game's mainline into the guide, and codes whether its numbers repeat an earlier game's. Does nothing
    /// unless this block's numbers are predicted from its moves.
    pub(crate) fn fetch_guide(
        &mut self,
        game: &Game,
        parsed: &ParsedComments,
        tags: &TagSummary,
        fetch: Fetch,
    ) -> Option<()> {
        if self.model.mixer.residual.is_some() {
            fetch(&mut self.guide)?;
            let outcomes = Ending::new(game, tags.finish).outcomes.map(u64::from);
            self.guide.sides = [0, 1].map(|side| [tags.hints.skill[side].into(), outcomes[side]]);
            self.guide.finish = tags.finish as u64;
            self.repeats.next_game(&mut self.model, self.guide.hash(), &parsed.fields);
        }
        Some(())
    }

    /// Says which ply of the mainline the next numbers follow, or that they follow none.
    #[inline(always)]
    pub(crate) fn follow(&mut self, index: Option<usize>) {
        if let Some(residual) = &mut self.model.mixer.residual {
            residual.common.clear();
            residual.common.extend(index.map(|index| self.guide.features(index)).into_iter().flatten());
        }
    }

    pub(super) fn next_game(&mut self) {
        self.game += 1;
        self.clocks.next_game();
    }

    fn add_template(&mut self, text: &[u8]) {
        let start = self.fields.len();
        let mut label = 0;
        for (literal, kind) in template::parts(text) {
            let Some(kind) = kind else { continue };
            // A number with fewer than two bytes of text before it also takes the previous number's label.
            let own = mix(hash_bytes(&literal[literal.len().saturating_sub(LABEL_BYTES)..]), kind as u64);
            label = if literal.len() < 2 { mix(label, own) } else { own };
            if self.series.len() < MOST_SERIES && !self.labels.contains_key(&label) {
                self.labels.insert(label, self.series.len());
                self.series.push((Series::new(label), 0));
            }
            self.fields.push((kind, self.labels.get(&label).map_or(0, |&series| series as u16)));
        }
        self.templates.push(start..self.fields.len());
    }

    /// The index of the series for the template at `place`, if that template's only field is a clock.
    pub(crate) fn clock_series(&mut self, place: usize, text: &[u8]) -> Option<usize> {
        if place == self.templates.len() {
            self.add_template(text);
        }
        let &[(Kind::Clock, series)] = &self.fields[self.templates.get(place)?.clone()] else { return None };
        Some(series.into())
    }

    /// Codes the fields of a template, which start at `first` in `parsed`, and returns how many.
    #[inline]
    pub(super) fn code(
        &mut self,
        (place, text): (usize, &[u8]),
        parsed: &mut ParsedComments,
        first: usize,
        tags: &TagSummary,
        mover: usize,
        budget: &mut Budget,
    ) -> Option<usize> {
        if place == self.templates.len() {
            self.add_template(text);
        }
        let fields = &self.fields[self.templates.get(place)?.clone()];
        budget.spend(4 * fields.len())?;
        let mut neighbours = Neighbours::default();
        for (index, &(kind, series)) in fields.iter().enumerate() {
            let given = parsed.fields.get(first + index).map(|&(_, field)| field).unwrap_or_default();
            let (series, game) = &mut self.series[usize::from(series)];
            if std::mem::replace(game, self.game) != self.game {
                series.next_game();
            }
            let field = self.repeats.field(
                kind,
                #[inline(always)]
                || {
                    let value = match kind {
                        Kind::Clock => self.clocks.code(&mut self.model, tags, parsed, mover, given.value)?,
                        _ => series.code_value(&mut self.model, kind, mover, &mut neighbours, given.value),
                    };
                    Some(series.code_form(&mut self.model, kind, value, given.form))
                },
            )?;
            if kind == Kind::Line {
                budget.spend(4 * usize::try_from(field.value).ok().filter(|&moves| moves <= 16 * MAX_ITEMS)?)?;
            }
            if C::DECODES {
                parsed.fields.push((kind, field));
            }
        }
        Some(fields.len())
    }
}
