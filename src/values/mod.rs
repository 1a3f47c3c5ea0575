//! What tags and comments mean. Each kind of value has one reader, which tests, JSON and the library share.

mod clock;
mod date;
mod evaluation;
mod number;
mod readings;
mod strip;
mod text;
mod time_control;
mod walk;

pub(crate) use clock::parse as parse_clock;
pub use date::Date;
pub use evaluation::Evaluation;
pub(crate) use number::{decimal, rating};
pub use readings::Reading;
use shakmaty::Color;
pub use strip::Strip;
pub(crate) use text::without_accents;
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
    /// A player's rating, from `WhiteElo` or `BlackElo`. It may be marked as provisional, and 0 is none.
    ///
    /// ```
    /// use plypack::shakmaty::Color;
    ///
    /// let game = plypack::Game::from_pgn(b"[WhiteElo \"1500?\"]\n[BlackElo \"-\"]\n\n*")?;
    /// assert_eq!(Color::ALL.map(|color| game.rating(color)), [Some(1500), None]);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn rating(&self, color: Color) -> Option<u32> {
        self.values(color.fold_wb("WhiteElo", "BlackElo")).next().and_then(rating).filter(|&rating| rating > 0)
    }

    /// From `Date`, or from `UTCDate` if that says more.
    pub fn date(&self) -> Option<Date> {
        let [date, utc] = ["Date", "UTCDate"].map(|name| self.values(name).next().and_then(Date::parse));
        date.filter(|date| date.day.is_some()).or(utc).or(date)
    }

    /// The tags as text, of a repeated one the first, and whether some bytes did not fit the encoding.
    pub fn decoded_tags(&self, encoding: Encoding) -> (Vec<(String, String)>, bool) {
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

    /// From the `TimeControl` tag.
    pub fn time_control(&self) -> Option<TimeControl> {
        TimeControl::parse(&self.tag("TimeControl")?)
    }
}
