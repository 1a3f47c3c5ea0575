//! What a file's name leads to, and which names may be written.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::{Error, Result};

/// The longest chain of symbolic links that is followed, as in Linux.
const MOST_LINKS: usize = 40;

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a chain of symbolic links ends, whether or not a file is there.
pub(super) fn target_of(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(path.read_link()?);
    }
    path.canonicalize()
}

/// Whether `path` still names the open `file`.
pub(super) fn leads_to(path: &Path, file: &File) -> io::Result<bool> {
    Ok(path.is_file() && Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?))
}

/// A file's device and inode, where the system has those.
pub(super) fn identity_of(file: &File) -> io::Result<Option<(u64, u64)>> {
    #[cfg(unix)]
    return file
        .metadata()
        .map(|found| Some((std::os::unix::fs::MetadataExt::dev(&found), std::os::unix::fs::MetadataExt::ino(&found))));
    #[cfg(not(unix))]
    file.metadata().map(|_| None)
}

/// Fails if `path` is a symbolic link. This is for files whose names plypack chose, such as an index: a link under such
/// a name could lead to any file of the user's.
pub(crate) fn refuse_link(path: &Path) -> Result<()> {
    if path.is_symlink() {
        let message = "is a link, and plypack writes only through links that you name; remove it";
        return Err(Error::Refused(message.to_owned()).in_file(path));
    }
    Ok(())
}

/// Fails if the name for a new archive ends in `.pgn`. Other programs would take such a file for broken text.
pub fn refuse_pgn_name(path: &Path) -> Result<()> {
    // Windows drops dots and blanks at the end of a name.
    let name = PathBuf::from(path.to_string_lossy().trim_end_matches(['.', ' ']));
    if name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn")) {
        let message = "this would be an archive, not PGN; give it a name that ends in .plp";
        return Err(Error::Refused(message.to_owned()).in_file(path));
    }
    Ok(())
}

/// Fails if `output` is the same file as one of the inputs. A file that the shell has made the standard input counts as
/// an input too.
pub(crate) fn refuse_input(output: &Path, inputs: &[&Path]) -> Result<()> {
    let output_handle = output.is_file().then(|| Handle::from_path(output).ok()).flatten();
    let handles = inputs.iter().filter(|input| input.is_file()).map(Handle::from_path);
    if output_handle.is_some_and(|own| handles.chain([Handle::stdin()]).flatten().any(|input| input == own)) {
        let message = "is also an input, and an input is never replaced; choose another output";
        return Err(Error::Refused(message.to_owned()).in_file(output));
    }
    Ok(())
}

/// Whether a file has more than one hard link. Always false outside Unix.
pub(super) fn has_other_names(file: &File) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) > 1);
    #[cfg(not(unix))]
    file.metadata().is_ok_and(|_| false)
}
