//! The clocks and scores of a game's comments, straight from their templates and numbers.

use rustc_hash::FxHashMap;

use super::decode::{Comments, Values};
use crate::bytes::text_output::{Out, SLACK};
use crate::codec::columnar::templates::field::{Field, MATE};
use crate::codec::columnar::templates::template::Templates;
use crate::values::{Remark, RemarkPlan, suffix};

/// The bits of a number's class: whether it is 0, whether negative, and whether a mate. A `RemarkPlan` holds for one
/// template with one class for each of its numbers.
const CLASS_BITS: usize = 3;

#[derive(Default)]
pub(crate) struct RemarkPlans {
    plans: FxHashMap<(u32, u64), Option<RemarkPlan>>,
    numbers: Vec<i64>,
    sizes: Vec<u64>,
}

/// The text of a suffix with `sizes` in place of the absolute values of its `numbers`. Signs and mates are kept.
fn written(templates: &Templates, template: u32, numbers: &[i64], sizes: &[u64]) -> Vec<u8> {
    let parts = templates.parts(template);
    let mut text = vec![0; parts.iter().map(|part| part.literal.len() + SLACK).sum::<usize>() + SLACK];
    let mut out = Out { bytes: &mut text, at: 0 };
    let mut fields = numbers.iter().zip(sizes);
    templates.write(parts, &mut out, |field, out| {
        let Some((&number, &size)) = fields.next() else { return };
        // A large score would be taken for a mate.
        let field = if field.is_mate(number) { field } else { Field { kind: field.plain_kind(), ..field } };
        field.write(
            (size.wrapping_add(MATE * u64::from(field.is_mate(number))) as i64).wrapping_mul(if number < 0 {
                -1
            } else {
                1
            }),
            out,
        );
    });
    out.since(0).unwrap_or_default().to_vec()
}

impl RemarkPlans {
    /// Appends a `Remark` for each ply of a game. `out` is a scratch buffer for the text of a suffix.
    pub(crate) fn read<'a>(
        &mut self,
        comments: &'a Comments,
        game: usize,
        values: &mut Values<'a>,
        out: &mut Out,
        remarks: &mut Vec<Remark>,
    ) -> Option<()> {
        let templates = &comments.templates;
        let first = remarks.len();
        // Where the suffix before the first move is written, once it has been.
        let mut first_suffix = None;
        comments.values(game, values);
        for run in comments.runs.of(game) {
            let template = run.id / 2;
            let mut last = None;
            let parts = templates.parts(template);
            let has_plan = parts.len() * CLASS_BITS < 64 && templates.fields(template).all(Field::is_number);
            if templates.plain(template) == Some(b"") {
                let plies = run.length as usize - usize::from(first_suffix.is_none());
                remarks.resize(remarks.len() + plies, Remark::default());
                first_suffix.get_or_insert(0..0);
                continue;
            }
            for _ in 0..run.length {
                if has_plan && first_suffix.is_some() {
                    remarks.push(self.planned(templates, template, values, &mut last));
                    continue;
                }
                let start = out.at;
                values.write(templates, parts, out);
                let text = out.since(start)?;
                match first_suffix {
                    Some(_) => remarks.push(suffix::remark(text)),
                    None => first_suffix = Some(start..out.at),
                }
            }
        }
        suffix::add_list(&out.bytes[first_suffix?], &mut remarks[first..]);
        Some(())
    }

    #[inline(always)]
    fn planned(
        &mut self,
        templates: &Templates,
        template: u32,
        values: &mut Values,
        last: &mut Option<(u64, Option<RemarkPlan>)>,
    ) -> Remark {
        let Self { plans, numbers, sizes } = self;
        let mut classes = 0;
        numbers.clear();
        sizes.clear();
        for field in templates.fields(template) {
            let number = values.number(field.series);
            let size = number.unsigned_abs() - MATE * u64::from(field.is_mate(number));
            classes = classes << CLASS_BITS
                | size.min(1) << 2
                | u64::from(number < 0) << 1
                | u64::from(field.is_mate(number));
            numbers.push(number);
            sizes.push(size);
        }
        let read = |sizes: &[u64]| suffix::remark(&written(templates, template, numbers, sizes));
        let plan = match last {
            Some((known, plan)) if *known == classes => plan,
            _ => {
                &mut last
                    .insert((
                        classes,
                        *plans.entry((template, classes)).or_insert_with(|| RemarkPlan::find(sizes, read)),
                    ))
                    .1
            }
        };
        plan.as_ref().and_then(|plan| plan.apply(sizes)).unwrap_or_else(|| read(sizes))
    }
}
