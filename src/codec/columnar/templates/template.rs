//! A template is a text with fields in it. It stands for a tag's value, or for what follows a move.

use super::field::{Field, Kind};
use crate::bytes::compare::same;
use crate::bytes::text_output::{Out, SLACK};
use crate::game::Span;

/// Plain text, and the field after it. The last part of a template has no field.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) literal: Span,
    pub(crate) field: Option<Field>,
}

/// A list of parsed templates, numbered from 0.
#[derive(Default)]
pub(crate) struct Templates {
    /// The plain text of all parts, with [`SLACK`] zeros after it.
    bytes: Vec<u8>,
    parts: Vec<Part>,
    /// For each template, where its parts end in `parts`.
    ends: Vec<u32>,
}

impl Templates {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Parses and adds a template, and gives its number. `None` if a field is malformed.
    pub(crate) fn push(&mut self, mut template: &[u8]) -> Option<u32> {
        self.bytes.truncate(self.bytes.len().saturating_sub(SLACK));
        loop {
            let literal = template.split_off(..memchr::memchr(Field::MARKER, template).unwrap_or(template.len()))?;
            let field = if template.is_empty() {
                None
            } else {
                Some(Field::from_bytes(*template.split_off(..Field::BYTES)?.first_chunk()?)?)
            };
            self.parts.push(Part { literal: Span::push(&mut self.bytes, literal), field });
            if field.is_none() {
                self.bytes.extend_from_slice(&[0; SLACK]);
                self.ends.push(self.parts.len() as u32);
                return Some(self.len() as u32 - 1);
            }
        }
    }

    /// The parts of a template. Empty if no template has this number.
    #[inline(always)]
    pub(crate) fn parts(&self, number: u32) -> &[Part] {
        let start = self.ends.get((number as usize).wrapping_sub(1)).copied().unwrap_or(0);
        self.ends.get(number as usize).map_or(&[], |&end| &self.parts[start as usize..end as usize])
    }

    pub(crate) fn fields(&self, number: u32) -> impl Iterator<Item = Field> {
        self.parts(number).iter().filter_map(|part| part.field)
    }

    #[inline(always)]
    pub(crate) fn literal(&self, part: &Part) -> &[u8] {
        part.literal.of(&self.bytes)
    }

    /// The text of a template that has no field.
    #[inline]
    pub(crate) fn plain(&self, number: u32) -> Option<&[u8]> {
        if let [part] = self.parts(number) { Some(self.literal(part)) } else { None }
    }

    #[inline(always)]
    pub(crate) fn write(&self, parts: &[Part], out: &mut Out, mut write_field: impl FnMut(Field, &mut Out)) {
        for part in parts {
            out.start_of::<32>(&self.bytes[part.literal.start as usize..], part.literal.len());
            if let Some(field) = part.field {
                write_field(field, out);
            }
        }
    }

    /// Matches `text` against a template, and appends the values of its fields to `values`. `None` if it does not
    /// match. A phrase ends before the byte that follows its field in the template.
    #[inline]
    pub(crate) fn read<'t>(&self, number: u32, mut text: &'t [u8], values: &mut Vec<Value<'t>>) -> Option<()> {
        let parts = self.parts(number);
        for (place, part) in parts.iter().enumerate() {
            let literal = self.literal(part);
            text = text.split_at_checked(literal.len()).filter(|(start, _)| same(start, literal))?.1;
            let Some(field) = part.field else { break };
            values.push(if field.kind == Kind::Phrase {
                let end = memchr::memchr(*self.literal(&parts[place + 1]).first()?, text)?;
                Value::Phrase(field.series, text.split_off(..end)?)
            } else {
                Value::Number(field.series, field.read(&mut text)?)
            });
        }
        text.is_empty().then_some(())
    }
}

/// What a field holds. A number or a phrase comes with the index of its series.
#[derive(Clone, Copy)]
pub(crate) enum Value<'t> {
    Number(u8, i64),
    Phrase(u8, &'t [u8]),
    Text(&'t [u8]),
}
