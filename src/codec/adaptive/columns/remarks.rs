//! Reads the clocks and scores of a game's comments straight from their templates and numbers, which mostly saves
//! writing and parsing the comments' text.

use rustc_hash::FxHashMap;

use super::field::{Kind, MATE, SpeltNumber};
use super::{PageGame, PageMoves, template};
use crate::game::{Annotation, AnnotationKind};
use crate::values::{Remark, RemarkPlan};

/// A cache of `RemarkPlan`s, keyed by a template's number and the forms of its fields.
#[derive(Default)]
pub(crate) struct RemarkPlans {
    plans: FxHashMap<Vec<u8>, Option<RemarkPlan>>,
    last: (Vec<u8>, Option<RemarkPlan>),
    key: Vec<u8>,
    sizes: Vec<u64>,
}

/// For finding clocks and scores, only the number of words in a quoted line of moves matters, and only up to this many.
const TELLING_MOVES: i64 = 4;

fn is_mate(kind: Kind, field: SpeltNumber) -> bool {
    kind == Kind::Score && field.value.unsigned_abs() >= MATE as u64
}

fn size(kind: Kind, field: SpeltNumber) -> u64 {
    field.value.unsigned_abs() - if is_mate(kind, field) { MATE as u64 } else { 0 }
}

/// Writes a comment's text with `sizes` in place of its fields' absolute values. A field's form holds its sign.
fn write(template: &[u8], fields: &[(Kind, SpeltNumber)], sizes: &[u64]) -> Vec<u8> {
    let mut text = Vec::new();
    let mut fields = fields.iter().zip(sizes);
    for (literal, kind) in template::parts(template) {
        text.extend_from_slice(literal);
        match kind.and_then(|_| fields.next()) {
            Some(((Kind::Line, line), _)) => {
                text.extend(vec!["e4"; line.value.clamp(0, TELLING_MOVES) as usize].join(" ").bytes())
            }
            Some((&(kind, field), &size)) => {
                kind.write(
                    SpeltNumber {
                        value: (size as i64).wrapping_add(if is_mate(kind, field) { MATE } else { 0 }),
                        ..field
                    },
                    &mut text,
                );
            }
            None => {}
        }
    }
    text
}

impl RemarkPlans {
    /// Appends to `out` a `Remark` for each ply of the game's mainline.
    pub(crate) fn read(&mut self, game: &PageGame, moves: &PageMoves, out: &mut Vec<Remark>) {
        let mut comments = game.comments.comments.iter();
        let mut fields = game.comments.fields.as_slice();
        let mut next = || {
            let &(number, count) = comments.next()?;
            let template = moves.templates.spans.get(number as usize)?.of(&moves.templates.store);
            Some((number, template, fields.split_off(..count as usize)?))
        };
        let game = game.entry.game.lend();
        let first = out.len();
        let is_comment = |annotation: &&Annotation| {
            matches!(annotation.kind, AnnotationKind::Comment(_) | AnnotationKind::LineComment(_))
        };
        let mut before_moves =
            game.annotations.iter().take_while(|annotation| annotation.after == 0).filter(is_comment);
        let mut lists = Vec::new();
        Remark::of_plies(game, out, |_| {
            let Some((number, template, fields)) = next() else { return Remark::default() };
            let Some(annotation) = before_moves.next() else { return self.remark(number, template, fields) };
            if matches!(annotation.kind, AnnotationKind::Comment(_))
                && memchr::memmem::find(template, Remark::LIST).is_some()
            {
                lists.push(write(
                    template,
                    fields,
                    &fields.iter().map(|&(kind, field)| size(kind, field)).collect::<Vec<_>>(),
                ));
            }
            Remark::default()
        });
        lists.iter().for_each(|list| Remark::add_list(list, &mut out[first..]));
    }

    #[inline]
    fn remark(&mut self, number: u32, template: &[u8], fields: &[(Kind, SpeltNumber)]) -> Remark {
        let Self { plans, last, key, sizes } = self;
        key.clear();
        key.extend(number.to_le_bytes());
        sizes.clear();
        for &(kind, field) in fields {
            let size = size(kind, field);
            key.extend([field.form, size.min(if kind == Kind::Line { TELLING_MOVES as u64 } else { 1 }) as u8]);
            sizes.push(size);
        }
        if *key != last.0 {
            let find = || RemarkPlan::find(sizes, |sizes| Remark::read(&write(template, fields, sizes)));
            last.1 = plans.get(key).copied().unwrap_or_else(|| *plans.entry(key.clone()).or_insert_with(find));
            last.0.clone_from(key);
        }
        last.1
            .as_ref()
            .and_then(|plan| plan.apply(sizes))
            .unwrap_or_else(|| Remark::read(&write(template, fields, sizes)))
    }
}
