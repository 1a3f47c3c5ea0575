//! The usual game of a server has one comment after each move, all alike and holding just a clock.
//! One flag says so, in place of two events and a form for each move.

use super::annotations::{Annotations, ParsedComments};
use super::budget::Budget;
use super::field::{Kind, SpeltNumber};
use super::selector::{ANNOTATION, ANNOTATION_DETAIL, FORM};
use super::tags::TagSummary;
use crate::codec::adaptive::entropy::{Coder, mix};
use crate::game::{Annotation, AnnotationKind, Game, Span};

// Context IDs.
const IS_CLOCKED: u64 = 100;
const TEMPLATE: u64 = 101;
const ONE_FORM: u64 = 102;

fn is_clocked(game: &Game, parsed: &ParsedComments) -> bool {
    let follows = |(after, annotation): (u32, &Annotation)| {
        annotation.after == after && matches!(annotation.kind, AnnotationKind::Comment(_))
    };
    game.annotations.len() == game.plies.len()
        && (1..).zip(&game.annotations).all(follows)
        && parsed.comments.iter().all(|&comment| comment == (parsed.comments[0].0, 1))
        && parsed.fields.iter().all(|(kind, _)| *kind == Kind::Clock)
}

impl<C: Coder> Annotations<C> {
    /// Codes whether a game's annotations are just one clock comment after each move, and if so codes the comments.
    /// Returns that flag.
    pub(crate) fn code_clocked(
        &mut self,
        game: &mut Game,
        parsed: &mut ParsedComments,
        tags: &TagSummary,
        budget: &mut Budget,
    ) -> Option<bool> {
        if !self.model.flag(ANNOTATION, [mix(IS_CLOCKED, tags.dialect)], !C::DECODES && is_clocked(game, parsed)) {
            return Some(false);
        }
        let (given, _) = parsed.comments.first().copied().unwrap_or_default();
        let place = self.model.number(ANNOTATION_DETAIL, [TEMPLATE], self.place_of(given).into(), 8).try_into().ok()?;
        let template = self.code_template(place, given)?;
        let text = self.templates.spans[template as usize].of(&self.templates.store);
        budget.spend((text.len() + 6).checked_mul(game.plies.len())?)?;
        let numbers = &mut self.numbers;
        let series = numbers.clock_series(if place == 0 { self.used.len() } else { place as usize } - 1, text)?;
        let form = parsed.fields.first().map_or(0, |(_, field)| field.form);
        let one_form = numbers.model.flag(FORM, [ONE_FORM], parsed.fields.iter().all(|(_, field)| field.form == form));
        let form = one_form.then(|| numbers.model.byte(FORM, [mix(ONE_FORM, 1)], form));
        for index in 0..game.plies.len() {
            let given = if C::DECODES { SpeltNumber::default() } else { parsed.fields[index].1 };
            numbers.follow(Some(index));
            let field = numbers.repeats.field(
                Kind::Clock,
                #[inline(always)]
                || {
                    let value = numbers.clocks.code(&mut numbers.model, tags, parsed, index % 2, given.value)?;
                    Some(match form {
                        Some(form) => SpeltNumber { value, form },
                        None => numbers.series[series].0.code_form(&mut numbers.model, Kind::Clock, value, given.form),
                    })
                },
            )?;
            if C::DECODES {
                parsed.fields.push((Kind::Clock, field));
            }
        }
        if C::DECODES {
            parsed.comments.resize(game.plies.len(), (template, 1));
            let comment = |after| Annotation { after, kind: AnnotationKind::Comment(Span::default()) };
            game.annotations.extend((1..game.plies.len() as u32 + 1).map(comment));
        }
        Some(true)
    }
}
