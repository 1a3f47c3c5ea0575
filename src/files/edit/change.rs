//! What an edit does to the text of a chosen game.

use unicode_normalization::UnicodeNormalization;

use super::renames::Renames;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::game::{GameNumber, GameRef, GameResult};
use crate::pgn::{self, retag};
use crate::query::{Condition, Query};
use crate::values::{Column, Date, Opening, PlyColumn, TagKind, is_unknown};

/// What [`edit`](crate::edit) does. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    set: Vec<(String, String)>,
    remove: Vec<String>,
    renames: Vec<(String, String)>,
    classify: bool,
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

    /// Gives a player another name, on either side. The old one must be spelt exactly, and is always one that a game had
    /// before the edit, so two names may be swapped.
    #[must_use]
    pub fn rename(mut self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.renames.push((from.into(), to.into()));
        self
    }

    /// Gives the tags `ECO` and `Opening` to the chosen games that lack them, as [`Game::opening`](crate::Game::opening)
    /// has them.
    #[must_use]
    pub fn classify(self, classify: bool) -> Self {
        Self { classify, ..self }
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
    pub(super) renames: Renames,
    /// The old and the new names, as they were given.
    pub(super) name_pairs: &'a [(String, String)],
    classifies: bool,
    encoding: Encoding,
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
        } else if edit.delete && (edit.classify || edit.set.len() + edit.remove.len() + edit.renames.len() > 0) {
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
            Ok((name, query.encoding.encode(date.as_ref().unwrap_or(value))?))
        };
        let set = edit.set.iter().map(checked).collect::<Result<_>>()?;
        let remove = edit.remove.iter().map(|name| tag_for(name)).collect::<Result<_>>()?;
        Ok(Self {
            deletes: edit.delete,
            set,
            remove,
            players,
            renames: Renames::new(&edit.renames, query.encoding)?,
            name_pairs: &edit.renames,
            classifies: edit.classify,
            encoding: query.encoding,
        })
    }

    /// A query that decodes what `concerns` and the list of names need of the chosen games.
    pub(super) fn narrow(&self, query: &Query) -> Query {
        let tags = ["White", "Black", "ECO", "Opening"];
        match query.clone().numbers_only() {
            query if self.classifies => query.mainline_only().only_tags(tags).ignoring_moves(false),
            query if !self.name_pairs.is_empty() => query.only_tags(tags),
            query => query,
        }
    }

    /// Whether it may change this game, if that is chosen.
    pub(super) fn concerns(&self, game: GameRef) -> bool {
        self.concerns_every_game()
            || self.renames.of(game).next().is_some()
            || self.classifies && lacking_opening_tags(game).next().is_some()
    }

    fn concerns_every_game(&self) -> bool {
        self.deletes || !self.set.is_empty() || !self.remove.is_empty()
    }

    pub(super) fn sets(&self, tag: &str) -> bool {
        self.set.iter().any(|(name, _)| name.eq_ignore_ascii_case(tag))
    }

    pub(super) fn touches_games(&self) -> bool {
        self.concerns_every_game() || self.classifies || !self.name_pairs.is_empty()
    }

    /// Applies the change to a game's text, and gives the new text. `None` if the game is deleted.
    pub(super) fn apply(&self, old: &[u8], number: GameNumber) -> Result<Option<Vec<u8>>> {
        if self.deletes {
            return Ok(None);
        }
        let mut text = old.to_vec();
        if !self.name_pairs.is_empty() {
            let game = pgn::read_game(old).unwrap_or_default().0;
            self.renames.of(game.lend()).for_each(|(side, _, name)| retag::set_tag(&mut text, side, name));
        }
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
        if self.classifies {
            let is_in_other_encoding = self.encoding.decode(&text).1;
            for (tag, value) in lacking_opening_tags(pgn::read_game(&text).unwrap_or_default().0.lend()) {
                // Grünfeld gets a u if the encoding has no ü, or is not this game's.
                let plain = || value.nfkd().filter(char::is_ascii).collect::<String>().into_bytes();
                let value = self.encoding.encode(value).ok().filter(|_| !is_in_other_encoding).unwrap_or_else(plain);
                retag::set_tag(&mut text, tag, &value);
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

/// Those of the tags `ECO` and `Opening` that a game lacks, with the values that its moves give.
fn lacking_opening_tags(game: GameRef) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lacks = move |tag: &str| game.value(tag).is_none_or(is_unknown);
    let opening = (lacks("ECO") || lacks("Opening")).then(|| Opening::of(game)).flatten();
    let tags = opening.into_iter().flat_map(|opening| [("ECO", opening.eco), ("Opening", opening.name)]);
    tags.filter(move |(tag, _)| lacks(tag))
}
