//! Writes the index beside an archive, and keeps it up to date.

mod plan;
mod update;

use std::fs::File;
use std::path::{Path, PathBuf};

use super::names::target_of;
use super::{Attributes, Cancel, OutputFile, refuse_link};
use crate::container::Archive;
use crate::container::cache::IndexFile;
use crate::error::{Error, Result};
use update::{Mode, Update};

/// An append writes the index anew once what is no longer used of it takes more than one part in so many of the rest,
/// and more than so many bytes.
const UNUSED_SHARE: u64 = 16;
const UNUSED_BYTES: u64 = 64 << 10;

pub(super) fn path_for(archive: &Path) -> PathBuf {
    archive.with_added_extension("index")
}

/// Writes `ARCHIVE.index`, which makes trees, searches, tables and single games quicker, and gives its
/// name. The parts of an earlier index that still fit are kept. `progress` is told how many games
/// are done, and of how many. 0 threads is one for each core.
///
/// # Errors
/// As for [`Archive::open`], [`Archive::count`] and [`OutputFile::create`], and [`Error::Refused`] if a link or
/// an archive has the index's name.
pub fn build_index(
    archive: impl AsRef<Path>,
    threads: usize,
    cancel: &Cancel,
    mut progress: impl FnMut(u64, u64),
) -> Result<PathBuf> {
    let path = archive.as_ref();
    let index = path_for(path);
    let archive = Archive::open(path)?;
    refuse_link(&index)?;
    if Archive::open(&index).is_ok() {
        return Err(Error::Refused("is an archive, and is not replaced by an index".to_owned()).in_file(&index));
    }
    let update = Update::new(&archive, path, threads, Mode::FewestSegments);
    write_anew(&update, cancel, &mut |done| progress(done, archive.game_count()))
        .map_err(|error| error.in_file(&index))?;
    Ok(index)
}

/// Writes a new file, which takes the index's name once it is whole.
fn write_anew(update: &Update, cancel: &Cancel, progress: &mut dyn FnMut(u64)) -> Result<()> {
    let output = OutputFile::at(path_for(update.path), true, Attributes::of(update.path.metadata()), cancel)?;
    update.write(&output.handle()?, &mut |done| cancel.check().map(|()| progress(done)))?;
    output.finish()
}

/// Makes the index of an archive that has replaced `old`, if that had one. `origins` has, for each new block, the old
/// block with the same data, if there is one. As for [`extend_index`], a failure costs only speed.
pub(super) fn carry_over(
    path: &Path,
    locked: &File,
    old: &Archive,
    origins: &[Option<usize>],
    threads: usize,
    cancel: &Cancel,
) {
    let index = path_for(path);
    let is_index = File::open(&index).is_ok_and(|file| IndexFile::of_reader(file).is_index());
    if is_index
        && !index.is_symlink()
        && let Ok(archive) = Archive::of_locked(locked, path)
    {
        let mut update = Update::new(&archive, path, threads, Mode::KeptSegments);
        for (block, origin) in origins.iter().enumerate() {
            update.former_keys.extend(origin.map(|origin| (block, old.key(origin))));
        }
        let _ = write_anew(&update, cancel, &mut drop);
    }
}

/// Adds what an archive's index lacks, if it has one. An index is only a cache: if this fails, searches pass over the
/// games that it does not cover, and warn.
pub(super) fn extend_index(name: &Path, locked: &File, threads: usize) {
    let extend = |path: &Path| -> Result<()> {
        let index = path_for(path);
        refuse_link(&index)?;
        let file = File::options().read(true).write(true).open(&index)?;
        let archive = Archive::of_locked(locked, path)?;
        let Some(Some(directory)) = archive.index().map(IndexFile::directory).transpose()? else { return Ok(()) };
        if !directory.is_sound {
            return Ok(());
        }
        let (length, used) = Update::new(&archive, path, threads, Mode::InPlace).write(&file, &mut |_| Ok(()))?;
        if length.saturating_sub(used) > UNUSED_BYTES.max(used / UNUSED_SHARE) {
            drop(file);
            let archive = Archive::of_locked(locked, path)?;
            write_anew(&Update::new(&archive, path, threads, Mode::KeptSegments), &Cancel::default(), &mut drop)?;
        }
        Ok(())
    };
    indexed_names(name).iter().for_each(|path| _ = extend(path));
}

/// Those of an archive's name and of the file that it leads to which have an index beside them. A link to an archive
/// may have an index of its own.
pub(super) fn indexed_names(name: &Path) -> Vec<PathBuf> {
    let target = target_of(name).ok().filter(|_| name.is_symlink());
    [name.to_owned()].into_iter().chain(target).filter(|path| path_for(path).is_file()).collect()
}
