//! The one error type.

use std::io;
use std::path::{Path, PathBuf};

use crate::game::GameNumber;

/// What the functions of this crate return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Anything that can go wrong. Its text says what happened and what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Another error, and the file that it concerns.
    #[error("{}: {error}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong with it.
        error: Box<Error>,
    },
    /// The input does not start as an archive does.
    #[error("not a plypack archive")]
    NotAnArchive,
    /// An archive, journal or packed game does not hold what was written.
    #[error("damaged: {0}")]
    Damaged(String),
    /// The input names a format or codec from a later version.
    #[error("this uses {0}, which this version of plypack does not know; upgrade plypack")]
    Newer(String),
    /// Compressed input ends early or is damaged.
    #[error("the {0} input is cut off or damaged")]
    CutOff(&'static str),
    /// A game number is past the archive's last game.
    #[error("there is no game {game}: the archive has {games}")]
    #[non_exhaustive]
    NoSuchGame {
        /// The game that was asked for.
        game: GameNumber,
        /// How many there are.
        games: u64,
    },
    /// A move cannot be played.
    #[error("{0}")]
    IllegalMove(String),
    /// An argument makes no sense, such as a malformed FEN or test.
    #[error("{0}")]
    Invalid(String),
    /// The request is well formed but cannot be carried out.
    #[error("{0}")]
    Refused(String),
    /// An output is there already, and is not to be replaced.
    #[error("already exists")]
    Exists,
    /// Another kind of file has the journal's name.
    #[error("this is not a plypack journal")]
    NotAJournal,
    /// Another recorder has the journal open.
    #[error("this journal is in use")]
    JournalInUse,
    /// A line of the journal cannot be replayed.
    #[error("damaged: the journal's line {0:?} makes no sense")]
    BadJournalLine(String),
    /// The unfinished game has another value for a tag.
    #[error("the unfinished game has another {name}, {value:?}")]
    #[non_exhaustive]
    TagConflict {
        /// The tag.
        name: String,
        /// The tag's value in the unfinished game.
        value: String,
    },
    /// A [`Cancel`](crate::Cancel) stopped the work, and took it back.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn damaged(what: &str) -> Self {
        Self::Damaged(what.to_owned())
    }

    /// Says which file this error concerns, unless it already names one.
    #[must_use]
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        match self {
            Self::File { .. } => self,
            _ => Self::File { path: without_secrets(path.as_ref()), error: Box::new(self) },
        }
    }

    pub(crate) fn in_any_file(self, path: Option<&Path>) -> Self {
        path.into_iter().fold(self, Self::in_file)
    }

    /// The error without the name of its file.
    pub fn cause(&self) -> &Self {
        match self {
            Self::File { error, .. } => error.cause(),
            _ => self,
        }
    }
}

/// `name`, if it is an `http://` or `https://` address.
pub(crate) fn address(name: &Path) -> Option<&str> {
    let (scheme, _) = name.to_str()?.split_once("://")?;
    name.to_str().filter(|_| ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)))
}

/// A name for messages. An address loses its user, its password and its query, which may be signed.
pub(crate) fn without_secrets(name: &Path) -> PathBuf {
    let Some((scheme, rest)) = address(name).and_then(|address| address.split_once("://")) else {
        return name.to_owned();
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port =
        authority.rsplit_once(':').is_none_or(|(_, port)| port.ends_with(']') || port.parse::<u16>().is_ok());
    // A password that should have been escaped makes the authority seem to end within it.
    let user_end = authority.rfind('@').or(rest.rfind('@').filter(|_| !has_port));
    let place = rest[user_end.map_or(0, |at| at + 1)..].split(['?', '#']).next().unwrap_or_default();
    format!("{scheme}://{place}").into()
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error,
            _ => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}
