//! Writes the index beside an archive.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Attributes, Cancel, OutputFile, refuse_link};
use crate::container::{Archive, cache};
use crate::error::{Error, Result};
use crate::parallel;
use crate::query::index::write_part;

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
    let path = archive.as_ref();
    let index = path_for(archive.as_ref());
    let archive = Archive::open(path)?;
    refuse_link(&index)?;
    if Archive::open(&index).is_ok() {
        return Err(Error::Refused("is an archive, and is not replaced by an index".to_owned()).in_file(&index));
    }
    write_index(
        &archive,
        path,
        |block| archive.index_part(block),
        threads,
        cancel,
        |done| progress(done, archive.game_count()),
    )
    .map_err(|error| error.in_file(&index))?;
    Ok(index)
}

/// Writes the whole index of the archive at `path`. `known` gives a block's part if it need not be made anew.
fn write_index(
    archive: &Archive,
    path: &Path,
    known: impl Fn(usize) -> Option<Vec<u8>> + Sync,
    threads: usize,
    cancel: &Cancel,
    progress: impl FnMut(u64),
) -> Result<()> {
    let mut file = OutputFile::at(path_for(path), true, Attributes::of(path.metadata()), cancel)?;
    cache::write_heading(&mut file)?;
    write_parts(archive, path, 0..archive.blocks(), known, threads, &mut file, progress)?;
    file.finish()
}

/// Rebuilds the index after the archive at `path` has replaced `old`, if there was an index. For each new block,
/// `origins` has the old block that it is a copy of, whose part is reused. As for [`extend_index`], a failure costs
/// only speed.
pub(super) fn carry_over(path: &Path, old: &Archive, origins: &[Option<usize>], threads: usize, cancel: &Cancel) {
    let index = path_for(path);
    if index.is_file() && !index.is_symlink() && File::open(index).is_ok_and(|mut file| cache::is_index(&mut file)) {
        let known = |block: usize| old.index_part((*origins.get(block)?)?);
        let _ = Archive::open(path).and_then(|archive| write_index(&archive, path, known, threads, cancel, drop));
    }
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
        write_parts(
            &archive,
            path,
            (0..archive.blocks()).filter(|&block| !archive.is_indexed(block)),
            |_| None,
            threads,
            &mut file,
            drop,
        )
    };
    if path_for(path).is_file() {
        let _ = extend();
    }
}

fn write_parts(
    archive: &Archive,
    path: &Path,
    blocks: impl Iterator<Item = usize>,
    known: impl Fn(usize) -> Option<Vec<u8>> + Sync,
    threads: usize,
    file: &mut impl Write,
    mut progress: impl FnMut(u64),
) -> Result<()> {
    let mut blocks = blocks.filter(|&block| !archive.games_of(block).is_empty());
    let work = |block| {
        let part = known(block).map_or_else(|| write_part(&archive.block(block)?), Ok);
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
