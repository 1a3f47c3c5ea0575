//! A list of players' old and new names.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::GameRef;

/// A name as it is looked up: without blanks around it, and with its accents composed.
fn normalised(name: &str) -> String {
    if name.is_ascii() { name.trim().to_owned() } else { name.trim().nfc().collect() }
}

#[derive(Default)]
pub(super) struct Renames {
    /// For each old name, its place in the list.
    places: FxHashMap<String, usize>,
    /// The new names in the games' encoding, in the order of the list.
    new_names: Vec<Vec<u8>>,
    encoding: Encoding,
}

impl Renames {
    pub(super) fn new(pairs: &[(String, String)], encoding: Encoding) -> Result<Self> {
        let mut renames = Self { encoding, ..Self::default() };
        for (place, (from, to)) in pairs.iter().enumerate() {
            if from.trim().is_empty() || to.trim().is_empty() {
                return Err(Error::Invalid(format!("{from:?} cannot be renamed to {to:?}, since a name is empty")));
            } else if let Some(earlier) = renames.places.insert(normalised(from), place) {
                return Err(Error::Invalid(format!(
                    "{from:?} is renamed twice, to {:?} and to {to:?}",
                    pairs[earlier].1
                )));
            }
            renames.new_names.push(encoding.encode(to.trim())?);
        }
        Ok(renames)
    }

    /// For each side of a game whose player is in the list: its tag, the player's place in the list, and the new name.
    pub(super) fn of(&self, game: GameRef) -> impl Iterator<Item = (&'static str, usize, &[u8])> {
        ["White", "Black"].into_iter().filter(|_| !self.places.is_empty()).filter_map(move |side| {
            let place = *self.places.get(&normalised(&self.encoding.decode(&game.tag(side)?).0))?;
            Some((side, place, self.new_names[place].as_slice()))
        })
    }
}
