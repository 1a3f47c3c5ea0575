//! A direct-mapped cache of the text of suffixes that hold one number. The same clocks come again and again, and
//! copying their text is quicker than formatting it.

use crate::bytes::text_output::Out;
use crate::codec::columnar::templates::template::Templates;

const MOST_ENTRIES: usize = 2048;

/// The key, which is a template's number and the value of its field, and the text, with its length in the last byte.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry([i32; 2], [u8; 24]);

/// The cache. The number of its entries is a power of 2.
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

    /// On a cache miss, formats the suffix into `out`, and keeps it in `entry` if it fits. Gives the new end of the
    /// output.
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
