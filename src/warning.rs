//! What a user should be told although the work succeeded.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::game::{GameNumber, Problem};
use crate::pgn::MAX_CHUNK_BYTES;
use crate::values::{Doubt, PlyColumn};

/// Something odd about one input. It displays as a message for a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(crate) file: Option<PathBuf>,
    pub(crate) kind: WarningKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WarningKind {
    /// How many games have a problem, and the first few with their lines.
    Problems(u64, Vec<(GameNumber, u64, Problem)>),
    /// The input has no games. Holds what it seems to be instead, if that is known.
    NoGames(Option<&'static str>),
    /// From this line on, no game ends within `MAX_CHUNK_BYTES`.
    Oversize(u64),
    CutOff,
    MixedEncodings,
    /// The text ends at this line, in the middle of a game.
    BreaksOff(u64),
    /// How many games were used although only some of their moves could be read, and the first of them.
    CutShort(u64, GameNumber),
    /// How many games of a followed file were added once and are no longer in the archive. `PresentGames` counts those
    /// that need not be added, since the archive has them.
    RemovedGames(u64),
    PresentGames(u64),
    /// A member of a zip, and why it is not read.
    SkippedMember(String),
    /// How many blocks of text without games were left out, and the game that follows the first of them.
    OtherText(u64, GameNumber),
    /// How many games did not restore when they were checked, and were stored as text.
    FailedCheck(u64),
    /// How many zero bytes follow the archive.
    Padding(u64),
    UnfinishedAppend,
    NoSuchTag(String),
    /// The names of a list of renames that none of the chosen games has.
    NoSuchPlayers(Vec<String>),
    #[cfg(feature = "arrow")]
    NoSuchField(String),
    /// The first game whose text is not in this encoding.
    Misfit(GameNumber, crate::encoding::Encoding),
    /// How many games have this doubt, and the first of them if its number is known.
    Doubt(Doubt, u64, Option<GameNumber>),
    /// A test, and why it matches nothing.
    HopelessTest(String, String),
    LackingIndex,
    /// What is wrong with a server, and for how many seconds it is waited for.
    #[cfg(feature = "http")]
    Waiting(String, u64),
    HardLinks,
    /// A test, how many values it could not read, and one of them.
    UnreadValues(String, u64, String),
    /// A test, how many of the values that it read were in another encoding, and one of them.
    OtherEncoding(String, u64, String),
}

impl Warning {
    pub(crate) fn new(kind: WarningKind) -> Self {
        Self { file: None, kind }
    }

    /// Whether it is about text that is not in the encoding that it was read in.
    pub fn is_about_encoding(&self) -> bool {
        matches!(self.kind, WarningKind::Misfit(..) | WarningKind::OtherEncoding(..))
    }

    /// The warning that `games` games were stored as text since they did not restore. `None` if there are none.
    pub(crate) fn of_failed_games(games: u64) -> Option<Self> {
        (games > 0).then(|| Self::new(WarningKind::FailedCheck(games)))
    }

    /// Whether it says that a test is probably mistyped.
    pub(crate) fn is_about_a_mistyped_test(&self) -> bool {
        matches!(self.kind, WarningKind::NoSuchTag(_) | WarningKind::HopelessTest(..))
    }

    /// Whether some of an input is not in the output.
    #[cfg(feature = "cli")]
    pub(crate) fn is_about_input_left_out(&self) -> bool {
        use WarningKind::*;
        matches!(self.kind, CutOff | SkippedMember(_) | UnfinishedAppend | Padding(_))
    }

    pub(crate) fn is_failed_check(&self) -> bool {
        matches!(self.kind, WarningKind::FailedCheck(_))
    }

    pub(crate) fn about(file: &Path, kind: WarningKind) -> Self {
        Self { file: Some(crate::error::without_secrets(file)), kind }
    }
}

/// Names the column that is spelt most like `name`, if one differs by at most a slip for every four letters.
#[cfg(feature = "arrow")]
fn suggest_column(name: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let columns =
        crate::values::Column::ALL.iter().map(|(name, _)| *name).chain(PlyColumn::ALL.iter().map(|(name, _)| *name));
    let name = name.to_ascii_lowercase();
    let slips = columns.chain(["moves", "clocks", "tags"]).map(|column| (strsim::osa_distance(&name, column), column));
    let nearest = slips.filter(|&(slips, _)| (1..=name.len().div_ceil(4).min(2)).contains(&slips)).min();
    nearest.map_or(Ok(()), |(_, column)| write!(out, "; did you mean {column}?"))
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(out, "{}: ", file.display())?;
        }
        match &self.kind {
            WarningKind::Problems(count, first) => {
                let (games, are) = if *count == 1 { ("game", "is") } else { ("games", "are") };
                write!(out, "{count} {games} could not be read in full, and {are} partly kept as text")?;
                first
                    .iter()
                    .try_for_each(|(game, line, problem)| write!(out, "\n  game {game}, line {line}: {problem}"))?;
                count
                    .checked_sub(first.len() as u64)
                    .filter(|&more| more > 0)
                    .map_or(Ok(()), |more| write!(out, "\n  and {more} more"))
            }
            WarningKind::NoGames(Some(cause)) => {
                write!(out, "no games found, because {cause}; it counts as plain bytes")
            }
            WarningKind::NoGames(None) => {
                write!(out, "no games found: there is neither a tag nor a move, so it is kept as plain bytes")
            }
            WarningKind::Oversize(line) => write!(
                out,
                "line {line}: no game ends within the limit of {} MiB, so this stretch is kept as text",
                MAX_CHUNK_BYTES >> 20
            ),
            WarningKind::FailedCheck(games) => write!(
                out,
                "{games} of the games did not restore when checked, and are kept exactly but as plain text, which \
                 cannot be searched; this is a fault in plypack, so please report it with the input"
            ),
            WarningKind::Padding(bytes) => write!(
                out,
                "{bytes} zero bytes follow the archive, and are taken as padding; if they overwrote games, those are gone"
            ),
            WarningKind::UnreadValues(test, count, example) => write!(
                out,
                "the test {test} could not read {count} of the values, such as {example:?}, and they do not match"
            ),
            WarningKind::OtherEncoding(test, count, example) => write!(
                out,
                "the test {test} met text in another encoding in {count} of the values, such as {example:?}"
            ),
            WarningKind::Doubt(doubt, count, first) => {
                write!(out, "{doubt} ({count} {}", if *count == 1 { "game" } else { "games" })?;
                first.map_or(Ok(()), |first| write!(out, ", first game {first}"))?;
                write!(out, ")")
            }
            WarningKind::HopelessTest(test, why) => write!(out, "the test {test} matches nothing: {why}"),
            WarningKind::NoSuchTag(tag) => {
                write!(out, "no game has a tag called {tag}")?;
                if PlyColumn::named(tag).is_some() {
                    write!(out, "; {tag} is a column of plies, which is tested within any(…) or by a ply filter")?;
                } else if tag.eq_ignore_ascii_case("Variant") {
                    write!(out, "; rules=chess chooses ordinary chess")?;
                } else {
                    #[cfg(feature = "arrow")]
                    suggest_column(tag, out)?;
                }
                Ok(())
            }
            #[cfg(feature = "arrow")]
            WarningKind::NoSuchField(name) => {
                write!(out, "{name} is no column, and none of the chosen games has a tag called so")?;
                suggest_column(name, out)
            }
            WarningKind::NoSuchPlayers(names) => {
                write!(out, "none of the chosen games has these names, which must be spelt exactly:")?;
                names.iter().try_for_each(|name| write!(out, "\n  {name}"))
            }
            WarningKind::Misfit(game, encoding) => write!(out, "game {game} has text that is not {encoding}"),
            #[cfg(feature = "http")]
            WarningKind::Waiting(what, seconds) => {
                write!(out, "{what}; waiting for the server for up to {seconds} seconds")
            }
            WarningKind::HardLinks => {
                write!(out, "it has other names, which are hard links, and those keep the games as they were")
            }
            WarningKind::LackingIndex => write!(
                out,
                "its index is stale, damaged or another archive's, and is passed over where it does not fit; index the archive again"
            ),
            WarningKind::UnfinishedAppend => {
                write!(out, "an append was interrupted or is under way; its games are left out")
            }
            WarningKind::BreaksOff(line) => {
                write!(out, "line {line}: the text ends in the middle of a game, so it may have been cut off")
            }
            WarningKind::CutShort(count, first) => write!(
                out,
                "{count} {} cut short where the rest could not be read, first game {first}; the field problem says why",
                if *count == 1 { "game" } else { "games" }
            ),
            WarningKind::RemovedGames(count) => write!(
                out,
                "the archive no longer has {count} of the games that were added, and they are not added again; \
                 `plypack append --unique` would add them"
            ),
            WarningKind::PresentGames(count) => write!(out, "the archive has {count} of its games already"),
            WarningKind::SkippedMember(why) => write!(out, "this member of the zip is not read, since {why}"),
            WarningKind::OtherText(count, before) => write!(
                out,
                "text that is stored but is no game is left out: {count} {}, the first before game {before}; \
                 decompress gives all of it",
                if *count == 1 { "stretch" } else { "stretches" }
            ),
            WarningKind::MixedEncodings => write!(
                out,
                "it joins text in UTF-16 and in UTF-8, and only the games in the first of the two are read; give each \
                 part as a file or an archive of its own"
            ),
            WarningKind::CutOff => {
                write!(out, "the compressed input is cut off or damaged; what came before that is kept")
            }
        }
    }
}
