//! A template is a text with its numbers taken out. Each leaves a marker and a letter for its kind.

use super::field::{Kind, SpeltNumber};

/// Starts a placeholder. Followed by anything but a kind's letter, it stands for itself.
const MARKER: u8 = 1;
const FIRST_LETTER: u8 = b'a';

#[derive(Default, Clone)]
pub(crate) struct Split {
    pub(crate) template: Vec<u8>,
    pub(crate) fields: Vec<SpeltNumber>,
}

impl Split {
    /// Takes `text` apart. `find` is asked about each place where `may_start` holds for the byte,
    /// and gives the field that starts there, with its length.
    #[inline]
    pub(crate) fn set(
        &mut self,
        text: &[u8],
        may_start: impl Fn(u8) -> bool,
        mut find: impl FnMut(usize) -> Option<(Kind, (SpeltNumber, usize))>,
    ) {
        self.template.clear();
        self.fields.clear();
        let mut at = 0;
        while let Some(&byte) = text.get(at) {
            if may_start(byte)
                && let Some((kind, (field, length))) = find(at)
            {
                self.template.extend([MARKER, FIRST_LETTER + kind as u8]);
                self.fields.push(field);
                at += length;
                continue;
            }
            self.template.push(byte);
            if byte == MARKER {
                self.template.push(MARKER);
            }
            at += 1;
        }
    }
}

/// Splits a template into runs of literal text, each with the kind of the field after it, if there is one.
#[inline]
pub(crate) fn parts(mut template: &[u8]) -> impl Iterator<Item = (&[u8], Option<Kind>)> {
    std::iter::from_fn(move || {
        let Some(at) = template.iter().position(|&byte| byte == MARKER) else {
            return Some((std::mem::take(&mut template), None)).filter(|(rest, _)| !rest.is_empty());
        };
        let kind = template
            .get(at + 1)
            .and_then(|letter| Kind::ALL.get(usize::from(letter.wrapping_sub(FIRST_LETTER))))
            .copied();
        let literal = &template[..at + usize::from(kind.is_none())];
        template = template.get(at + 2..).unwrap_or_default();
        Some((literal, kind))
    })
}

pub(crate) fn kinds(template: &[u8]) -> impl Iterator<Item = Kind> {
    parts(template).filter_map(|(_, kind)| kind)
}
