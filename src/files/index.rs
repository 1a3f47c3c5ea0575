//! Writes the index beside an archive.

use std::path::{Path, PathBuf};

use super::{Attributes, Cancel, OutputFile, refuse_link};
use crate::container::cache;
use crate::query::index::write_record;
use crate::{Archive, ArchiveRef, Error, Query, Result, parallel};

pub(super) fn path_for(archive: &Path) -> PathBuf {
    archive.with_added_extension("index")
}

/// Writes `ARCHIVE.index`, which makes searches of the board and trees far quicker, and gives its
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
    let mut blocks = (0..archive.blocks()).filter(|&block| !archive.games_of(block).is_empty());
    let work = |block| {
        let part = archive.index_part(block).map_or_else(|| part_for(&archive, block), Ok);
        part.and_then(|part| Ok((block, archive.index_key(block)?, part))).map_err(|error| error.in_file(path))
    };
    let write = || {
        cache::write_heading(&mut file)?;
        parallel::in_order(
            threads,
            || Ok(blocks.next()),
            work,
            |(block, key, part)| {
                progress(archive.games_of(block).end, archive.game_count());
                Ok(cache::write_part(key, &part, &mut file)?)
            },
        )?;
        file.finish()
    };
    write().map_err(|error| error.in_file(&index))?;
    Ok(index)
}

/// The records of one block's games.
fn part_for(archive: &ArchiveRef, block: usize) -> Result<Vec<u8>> {
    let (games, mut part) = (archive.games_of(block), Vec::new());
    let numbers = crate::GameNumber::after(games.start)..=crate::GameNumber::after(games.end - 1);
    let mut found =
        archive.games(&Query::default().games(numbers.into()).mainline_only().only_tags(["WhiteElo", "BlackElo"]));
    while let Some(found) = found.lend() {
        write_record(&found?.game, &mut part);
    }
    Ok(part)
}
