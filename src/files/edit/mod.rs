//! Edits an archive: locks it, writes a new version beside it, and renames that over the old one.

mod change;
mod choose;
mod renames;
#[cfg(feature = "export")]
mod renames_file;
mod rewrite;

use std::path::Path;

use change::Change;
pub use change::Edit;
use rewrite::{Rewriter, Rewritten};

use super::follow::Notes;
use super::names::{has_other_names, target_of};
use super::{Appender, Attributes, Cancel, Contents, Database, OutputFile, index};
use crate::archive::Options;
use crate::container::Archive;
use crate::error::{Error, Result};
use crate::query::Query;
use crate::warning::{Warning, WarningKind};

/// What [`edit`] has done.
#[derive(Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The games that were changed or deleted, or in a dry run would be.
    pub games: u64,
    /// How many blocks the archive had, and how many it has now or in a dry run would have at least.
    pub blocks: [u64; 2],
    /// What a user should be told.
    pub warnings: Vec<Warning>,
}

/// Changes the chosen games of an archive, wholly or not at all. It waits for other writers. The archive keeps its
/// level and its recovery data unless `options` has others, its index stays up to date, and followers go on where they
/// were.
///
/// ```
/// use plypack::{Edit, Query};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.plp");
/// # plypack::append(&path, [Ok(plypack::Input::new(&b"[Black \"Aldor,B\"]\n\n1. e4 *\n"[..]))], &Default::default())?;
/// let (query, edit) = (Query::default().condition("Player~aldor".parse()?), Edit::default().set("Player", "Aldor, Bo"));
/// assert_eq!(plypack::edit(&path, &query, &edit, &Default::default(), &Default::default())?.games, 1);
/// # Ok::<(), plypack::Error>(())
/// ```
///
/// # Errors
/// [`Error::Invalid`] for an edit that makes no sense, such as deleting without a choice. [`Error::Refused`] if a test
/// names a tag that no game has, if a chosen game's tested value could not be read, or if every game would be deleted
/// without [`Edit::force`]. And as for [`append`](crate::append).
pub fn edit(
    archive: impl AsRef<Path>,
    query: &Query,
    edit: &Edit,
    options: &Options,
    cancel: &Cancel,
) -> Result<Edited> {
    let name = archive.as_ref();
    let change = Change::new(edit, query)?;
    let run = || {
        let path = target_of(name)?;
        let mut contents = Contents::default();
        Archive::open(name)?;
        let lock = if edit.dry_run { None } else { Some(Appender::open(&path, Attributes::default(), &mut contents)?) };
        refuse_half_saved_game(name)?;
        let open = || lock.as_ref().map_or_else(|| Archive::open(name), |lock| Archive::of_locked(lock.file(), name));
        let archive = open()?;
        let (chosen, mut warnings) = if change.touches_games() {
            choose::choose(&Database::default().archive(open()?, name), query, &change)?
        } else {
            Default::default()
        };
        if change.deletes && !edit.force && !chosen.is_empty() && chosen.len() as u64 == archive.game_count() {
            return Err(Error::Refused(
                "this would delete every game, which takes --force; nothing is changed".to_owned(),
            ));
        }
        let mut notes = lock.as_ref().map(|lock| Notes::of(&path, lock.contents)).unwrap_or_default();
        let rewriter = Rewriter {
            archive: &archive,
            change: &change,
            chosen: &chosen,
            options,
            repack: edit.repack,
            bounds: &notes.bounds(),
            first_unnoted: notes.first_unnoted_game(),
        };
        let edited = |rewritten: &Rewritten, warnings| {
            let blocks = [archive.blocks() as u64, rewritten.origins.len() as u64];
            Edited { games: rewritten.changed_games, blocks, warnings }
        };
        let Some(lock) = lock else { return Ok(edited(&rewriter.write(None)?, warnings)) };
        let mut file = OutputFile::in_place_of(&path, lock.file(), cancel)?;
        let rewritten = rewriter.write(Some(&mut file))?;
        if rewritten.differs {
            warnings.extend(has_other_names(lock.file()).then(|| Warning::about(name, WarningKind::HardLinks)));
            notes.add_edited_games(&rewritten.unnoted)?;
            // The new file is locked before it is renamed, so that no follower reads it until the followers' notes are
            // updated.
            let new = file.finish_locked()?;
            notes.carry_over(&new, &rewritten.counts);
            for name in index::indexed_names(name) {
                index::carry_over(&name, &new, &archive, &rewritten.origins, options.threads, cancel);
            }
        }
        Ok(edited(&rewritten, warnings))
    };
    run().map_err(|error: Error| error.in_file(name))
}

/// Fails if the journal shows that a recorder was killed while it saved a game. The recorder finds that game again by
/// its offset in the archive's text, which an edit would move.
fn refuse_half_saved_game(archive: &Path) -> Result<()> {
    let journal = std::fs::read_to_string(archive.with_added_extension("journal")).unwrap_or_default();
    if journal.lines().next_back().is_some_and(|line| line.starts_with("save ") || line.starts_with("commit ")) {
        return Err(Error::Refused(
            "a recorded game is half saved; run `plypack record` on the archive first".to_owned(),
        ));
    }
    Ok(())
}
