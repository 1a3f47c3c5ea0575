//! Writes the index beside an archive.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Attributes, Cancel, OutputFile, refuse_link};
use crate::container::cache;
use crate::query::index::write_part;
use crate::{Archive, Error, Result, parallel};

pub(super) fn path_for(archive: &Path) -> PathBuf {
    archive.with_added_extension("index")
}

/// Writes `ARCHIVE.index`, which makes searches, tables and single games quicker, and gives its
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
    let (path, index) = (archive.as_ref(), path_for(archive.as_ref()));
    let archive = Archive::open(path)?;
    refuse_link(&index)?;
    if Archive::open(&index).is_ok() {
        return Err(Error::Refused("is an archive, and is not replaced by an index".to_owned()).in_file(&index));
    }
    let mut file = OutputFile::at(index.clone(), true, Attributes::of(path.metadata()), cancel)
        .map_err(|error| error.in_file(&index))?;
    let write = || {
        cache::write_heading(&mut file)?;
        write_parts(&archive, path, |_| true, threads, &mut file, |done| progress(done, archive.game_count()))?;
        file.finish()
    };
    write().map_err(|error| error.in_file(&index))?;
    Ok(index)
}

/// Adds the parts that an archive's index lacks, if it has one. An index is only a cache: if this fails, searches
/// pass over what it has left, and warn.
pub(super) fn extend_index(path: &Path, threads: usize) {
    let extend = || -> Result<()> {
        let index = path_for(path);
        refuse_link(&index)?;
        let mut file = File::options().read(true).write(true).open(&index)?;
        let archive = Archive::open(path)?;
        let Some(end) = cache::end(&mut file) else { return Ok(()) };
        file.set_len(end).and_then(|()| file.seek(SeekFrom::Start(end)))?;
        write_parts(&archive, path, |block| !archive.is_indexed(block), threads, &mut file, drop)
    };
    if path_for(path).is_file() {
        let _ = extend();
    }
}

fn write_parts(
    archive: &Archive,
    path: &Path,
    is_wanted: impl Fn(usize) -> bool,
    threads: usize,
    file: &mut impl Write,
    mut progress: impl FnMut(u64),
) -> Result<()> {
    let mut blocks = (0..archive.blocks()).filter(|&block| !archive.games_of(block).is_empty() && is_wanted(block));
    let work = |block| {
        let part = archive.index_part(block).map_or_else(|| write_part(&archive.block(block)?), Ok);
        part.and_then(|part| Ok((block, archive.index_key(block)?, part))).map_err(|error| error.in_file(path))
    };
    parallel::in_order(
        threads,
        || Ok(blocks.next()),
        work,
        |(block, key, part)| {
            progress(archive.games_of(block).end);
            Ok(cache::write_part(key, &part, file)?)
        },
    )
}
