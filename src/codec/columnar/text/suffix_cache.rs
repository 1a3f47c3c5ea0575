//! The text of recent suffixes that have one number. The same clocks come again and again, and copying is quicker than spelling.

use crate::bytes::text_output::Out;
use crate::codec::columnar::templates::template::Templates;

const MOST_ENTRIES: usize = 2048;

/// A template's number and a value; and the text, with its length in the last byte.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry([i32; 2], [u8; 24]);

/// Its length is a power of 2.
pub(crate) struct RecentSuffixes(Vec<Entry>);

impl RecentSuffixes {
    pub(crate) fn new(games: usize) -> Self {
        Self(vec![Entry([-1, 0], [0; _]); (64 * games).next_power_of_two().min(MOST_ENTRIES)])
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, templates: &Templates, template: u32, value: i64, out: &mut Out) {
        let place = (value as usize).wrapping_add(template as usize * 601) & (self.0.len() - 1);
        match &mut self.0[place] {
            Entry(key, text) if *key == [template as i32, value as i32] && value == i64::from(value as i32) => {
                out.put(*text, text[23].into())
            }
            entry => {
                out.at = Self::spell(entry, templates, template, value, Out { bytes: &mut *out.bytes, at: out.at })
            }
        }
    }

    /// Gives where the output ends then.
    #[inline(never)]
    fn spell(entry: &mut Entry, templates: &Templates, template: u32, value: i64, mut out: Out) -> usize {
        let start = out.at;
        templates.write(
            templates.parts(template),
            &mut out,
            #[inline(always)]
            |field, out| field.write(value, out),
        );
        if let (Some(length @ ..24), Ok(value)) = (out.since(start).map(<[u8]>::len), i32::try_from(value))
            && let Some(&text) = out.bytes[start..].first_chunk()
        {
            *entry = Entry([template as i32, value], text);
            entry.1[23] = length as u8;
        }
        out.at
    }
}
