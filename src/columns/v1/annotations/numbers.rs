//! The numbers of comments, each coded as part of the series that its label names.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::clocks::Clocks;
use super::parsed::ParsedComments;
use super::series::{Neighbours, Series};
use crate::columns::budget::Budget;
use crate::columns::v1::field::Kind;
use crate::columns::v1::tags::TagSummary;
use crate::columns::v1::template;
use crate::columns::v2::guide::Guide;
use crate::columns::v2::repeats::Repeats;
use crate::entropy::{Coder, ContextModel, hash_bytes, mix};
use crate::game::MAX_ITEMS;

/// How many bytes before a number are its label.
const LABEL_BYTES: usize = 4;
/// Labels after this many share the first series.
const MOST_SERIES: usize = 4096;

pub(crate) struct Numbers<C> {
    pub(crate) model: ContextModel<C>,
    pub(crate) clocks: Clocks,
    pub(crate) guide: Guide,
    pub(crate) repeats: Repeats,
    /// Each with the game that it was last used in.
    pub(crate) series: Vec<(Series, u32)>,
    labels: FxHashMap<u64, usize>,
    /// For each template so far, its stretch of `fields`: the kind and series of each field.
    templates: Vec<Range<usize>>,
    fields: Vec<(Kind, u16)>,
    game: u32,
}

impl<C: Coder> Numbers<C> {
    pub(crate) fn new(model: ContextModel<C>) -> Self {
        let (clocks, guide, repeats, series, labels, templates, fields) = Default::default();
        Self { model, clocks, guide, repeats, series, labels, templates, fields, game: 0 }
    }

    pub(super) fn next_game(&mut self) {
        self.game += 1;
        self.clocks.next_game();
    }

    fn add_template(&mut self, text: &[u8]) {
        let (start, mut label) = (self.fields.len(), 0);
        for (literal, kind) in template::parts(text) {
            let Some(kind) = kind else { continue };
            // A number with next to no label of its own is known by the one before it.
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

    /// The series of a template whose only field is a clock.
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
