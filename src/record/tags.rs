//! The tags of a game that is being made.

use crate::error::{Error, Result};
use crate::game::Game;
use crate::pgn::{ROSTER, escaped};

/// Tags as they were given, each name once.
#[derive(Clone, Debug, Default)]
pub(super) struct GivenTags(pub(super) Vec<(String, String)>);

impl GivenTags {
    pub(super) fn set(&mut self, name: String, value: String) -> Result<()> {
        crate::pgn::retag::check_tag_name(&name)?;
        if value.contains(char::is_control) {
            return Err(Error::Invalid(format!("{value:?} cannot be a tag's value, which is one line of text")));
        }
        let name = crate::pgn::retag::usual_spelling(&name).to_owned();
        self.0.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
        self.0.push((name, value));
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Gives `game` the seven tag roster, with its own result, and then the other tags.
    pub(super) fn add_to(&self, game: &mut Game) {
        let result = game.marker.name();
        let roster = ROSTER
            .map(|(name, unknown)| (name, if name == "Result" { result } else { self.get(name).unwrap_or(unknown) }));
        let set_up = (self.get("FEN").is_some() && self.get("SetUp").is_none()).then_some(("SetUp", "1"));
        let given = self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let others = given.filter(|(name, _)| ROSTER.iter().all(|(usual, _)| usual != name));
        for (name, value) in roster.into_iter().chain(set_up).chain(others) {
            game.push_tag(name.as_bytes(), &escaped(value.as_bytes()));
        }
    }
}
