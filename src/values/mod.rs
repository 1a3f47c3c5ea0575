//! What tags and comments mean. Each kind of value has one reader, which tests, JSON and the library share.

mod clock;
mod column;
mod date;
mod doubt;
mod evaluation;
mod number;
mod readings;
mod remark;
mod row;
mod score;
mod server;
mod strip;
mod text;
mod time_control;
mod timing;
mod walk;

pub(crate) use clock::parse as parse_clock;
pub(crate) use column::{Column, TIME_TAGS, Value, seconds};
pub use date::Date;
pub use doubt::Doubt;
pub(crate) use doubt::{DoubtTally, Doubts};
pub use evaluation::Evaluation;
pub(crate) use number::{decimal, rating};
pub use readings::Reading;
pub(crate) use remark::Remark;
pub(crate) use row::Row;
pub use strip::Strip;
pub(crate) use text::{as_typed, without_accents};
pub(crate) use time_control::Periods;
pub use time_control::TimeControl;
pub use walk::Element;

use crate::{Encoding, Game};

/// Whether a tag's value is one of the ways to say that it is unknown.
pub(crate) fn is_unknown(text: &[u8]) -> bool {
    const WORDS: [&str; 8] = ["unrated", "unr", "unknown", "none", "n/a", "na", "inf", "unlimited"];
    text.iter().all(|byte| b"?-. ".contains(byte))
        || WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

impl Game {
    /// The tags as text, of a repeated one the first, and whether some bytes did not fit the encoding.
    pub fn decoded_tags(&self, encoding: Encoding) -> (Vec<(String, String)>, bool) {
        self.lend().decoded_tags(encoding)
    }
}

impl crate::game::GameRef<'_> {
    pub(crate) fn decoded_tags(self, encoding: Encoding) -> (Vec<(String, String)>, bool) {
        let (mut names, mut misfit) = (rustc_hash::FxHashSet::default(), false);
        let mut decode = |bytes: &[u8]| {
            let (text, failed) = encoding.decode(bytes);
            misfit |= failed;
            text.into_owned()
        };
        let tags = self
            .tags()
            .map(|(name, value)| (decode(name), decode(&value)))
            .filter(|(name, _)| names.insert(name.clone()))
            .collect();
        (tags, misfit)
    }
}
