//! What an edit does to the text of a chosen game.

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::{GameNumber, GameResult};
use crate::pgn::{self, retag};
use crate::query::{Condition, Query};
use crate::values::{Column, Date, PlyColumn, TagKind, is_unknown};

/// What [`edit`](crate::edit) does. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    set: Vec<(String, String)>,
    remove: Vec<String>,
    delete: bool,
    pub(super) repack: bool,
    pub(super) dry_run: bool,
    pub(super) force: bool,
}

impl Edit {
    /// Sets a tag of the chosen games. `Player` sets the side that a test of `Player` matched, and `Result` also sets
    /// the termination marker. A column such as `white_elo` stands for its tag. A date is written as PGN spells it, and
    /// line breaks in the value become blanks.
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.set.push((name.into(), value.into()));
        self
    }

    /// Removes a tag from the chosen games.
    #[must_use]
    pub fn remove_tag(mut self, name: impl Into<String>) -> Self {
        self.remove.push(name.into());
        self
    }

    /// Removes the chosen games.
    #[must_use]
    pub fn delete(self, delete: bool) -> Self {
        Self { delete, ..self }
    }

    /// Allows deleting every game of the archive.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Joins small blocks.
    #[must_use]
    pub fn repack(self, repack: bool) -> Self {
        Self { repack, ..self }
    }

    /// Only counts the games that would change.
    #[must_use]
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }
}

/// An edit that has been checked against its query.
pub(super) struct Change<'a> {
    pub(super) deletes: bool,
    /// The tags to set, with their values in the games' encoding.
    set: Vec<(&'a str, Vec<u8>)>,
    remove: Vec<&'a str>,
    players: Vec<Condition>,
}

impl<'a> Change<'a> {
    pub(super) fn new(edit: &'a Edit, query: &Query) -> Result<Self> {
        let players = query.conditions().iter().filter(|test| test.picks_players());
        let players: Vec<_> = players.map(|test| query.encoded(test.silenced())).collect();
        if edit.delete && query.chooses_all() && !edit.force {
            let why = "choose the games to delete, as with --games or --where; deleting every game takes --force";
            return Err(Error::Invalid(why.to_owned()));
        } else if edit.delete && query.chooses_unique() {
            let why = "--unique chooses the games worth keeping; to delete their copies, give --duplicates --delete";
            return Err(Error::Invalid(why.to_owned()));
        } else if edit.delete && !(edit.set.is_empty() && edit.remove.is_empty()) {
            return Err(Error::Invalid("games are either deleted or changed, not both at once".to_owned()));
        }
        let checked = |(name, value): &'a (String, String)| {
            let name = tag_for(name)?;
            retag::check_tag_name(name)?;
            if name.eq_ignore_ascii_case("Player") && players.is_empty() {
                let why =
                    "Player sets the side that a test of Player matched, so choose games with one, like Player~aldor";
                return Err(Error::Invalid(why.to_owned()));
            } else if name.eq_ignore_ascii_case("Result") && result_of(value.as_bytes()).is_none() {
                return Err(Error::Invalid(format!("{value:?} is no result: those are 1-0, 0-1, 1/2-1/2 and *")));
            }
            let date = (TagKind::of(name) == TagKind::Date).then(|| pgn_date(value)).transpose()?;
            Ok((name, encoded(date.as_ref().unwrap_or(value), query.encoding)?))
        };
        let set = edit.set.iter().map(checked).collect::<Result<_>>()?;
        let remove = edit.remove.iter().map(|name| tag_for(name)).collect::<Result<_>>()?;
        Ok(Self { deletes: edit.delete, set, remove, players })
    }

    pub(super) fn sets(&self, tag: &str) -> bool {
        self.set.iter().any(|(name, _)| name.eq_ignore_ascii_case(tag))
    }

    pub(super) fn touches_games(&self) -> bool {
        self.deletes || !self.set.is_empty() || !self.remove.is_empty()
    }

    /// Applies the change to a game's text, and gives the new text. `None` if the game is deleted.
    pub(super) fn apply(&self, old: &[u8], number: GameNumber) -> Result<Option<Vec<u8>>> {
        if self.deletes {
            return Ok(None);
        }
        let mut text = old.to_vec();
        self.remove.iter().for_each(|name| retag::remove_tag(&mut text, name));
        for (name, value) in &self.set {
            if name.eq_ignore_ascii_case("Player") {
                let game = pgn::read_game(old).unwrap_or_default().0;
                let is_matched = |side: &&str| self.players.iter().any(|test| test.fits_tag(&game, side));
                if ["White", "Black"].iter().all(is_matched) {
                    return Err(Error::Refused(format!(
                        "both players of game {number} match a test of Player, so nothing is changed; \
                         make the test stricter, or set White or Black"
                    )));
                }
                let sides = ["White", "Black", "Player"].into_iter().filter(is_matched);
                sides.for_each(|side| retag::set_tag(&mut text, side, value));
                continue;
            }
            retag::set_tag(&mut text, retag::usual_spelling(name), value);
            if let Some(result) = result_of(value).filter(|_| name.eq_ignore_ascii_case("Result")) {
                let refusal = || {
                    Error::Refused(format!(
                        "game {number} would be read otherwise with the result {result}, so nothing is changed"
                    ))
                };
                retag::set_marker(&mut text, result).ok_or_else(refusal)?;
            }
        }
        if text.trim_ascii().is_empty() {
            return Err(Error::Refused(format!("game {number} has nothing but the tags to remove; delete it instead")));
        }
        let plies = |text: &[u8]| pgn::read_game(text).unwrap_or_default().0.moves().len();
        if self.touches_start() && plies(&text) < plies(old) {
            return Err(Error::Refused(format!(
                "the moves of game {number} would not fit its start, so nothing is changed"
            )));
        }
        Ok(Some(text))
    }

    fn touches_start(&self) -> bool {
        let mut names = self.set.iter().map(|(name, _)| name).chain(&self.remove);
        names.any(|name| ["FEN", "SetUp", "Variant"].contains(&retag::usual_spelling(name)))
    }
}

/// The tag that `name` stands for: for a column such as `white_elo`, the tag that it is read from, and otherwise `name`
/// itself.
fn tag_for(name: &str) -> Result<&str> {
    match Column::named(name) {
        Some(Column::Known(tag)) => Ok(tag),
        Some(Column::Date) => Ok("Date"),
        Some(Column::Result) => Ok("Result"),
        Some(Column::Rating(side)) => Ok(side.fold_wb("WhiteElo", "BlackElo")),
        Some(Column::RatingChange(side)) => Ok(side.fold_wb("WhiteRatingDiff", "BlackRatingDiff")),
        None if PlyColumn::named(name).is_none() && !["moves", "tags"].contains(&name) => Ok(name),
        _ => Err(Error::Invalid(format!(
            "{name} is a column that is worked out from a game, and no tag; a tag of that name starts with a capital letter"
        ))),
    }
}

/// A date as PGN spells it, such as `2020.01.??`.
fn pgn_date(value: &str) -> Result<String> {
    if is_unknown(value.as_bytes()) {
        return Ok("????.??.??".to_owned());
    }
    let date = Date::read_exactly(value).ok_or_else(|| {
        Error::Invalid(format!("{value:?} is not a date beyond doubt; write it like 2024-03-01, 2024.03.?? or 2024"))
    })?;
    Ok(date.to_string())
}

fn result_of(value: &[u8]) -> Option<GameResult> {
    GameResult::parse(value).filter(|&(_, length)| length == value.len()).map(|(result, _)| result)
}

fn encoded(value: &str, encoding: Encoding) -> Result<Vec<u8>> {
    encoding.encode(value).ok_or_else(|| Error::Invalid(format!("{value:?} cannot be written in {encoding}")))
}
