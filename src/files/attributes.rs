//! What a new file takes over from the files that it is made of.

use std::fs::{File, Metadata};
use std::time::SystemTime;

/// The mode, group and date for a new file. The default leaves them to the system, and only Unix
/// has the first two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    mode: Option<u32>,
    group: Option<u32>,
    owner: Option<u32>,
    modified: Option<SystemTime>,
}

/// The owner may always read and write, so that the archive of a read-only file can be added to.
#[cfg(unix)]
const OWNER: u32 = 0o600;

impl Attributes {
    /// Lets nobody read the new file who cannot read all of `sources`. Pipes and devices among
    /// them do not count.
    pub fn of(sources: impl IntoIterator<Item = Metadata>) -> Self {
        let both = |one: Self, other: Self| Self {
            mode: one.mode.zip(other.mode).map(|(one, other)| one & other),
            group: one.group.filter(|_| one.group == other.group),
            ..Self::default()
        };
        sources
            .into_iter()
            .filter(Metadata::is_file)
            .map(|source| Self::of_one(&source))
            .reduce(both)
            .unwrap_or_default()
    }

    /// Also sets the time of the last change.
    #[must_use]
    pub fn modified(self, time: SystemTime) -> Self {
        Self { modified: Some(time), ..self }
    }

    /// Sets the date, once the file has been written. Some file systems keep none, and the file is as good without.
    pub(super) fn set_date(self, file: &File) {
        let _ = self.modified.map(|time| file.set_modified(time));
    }
}

#[cfg(unix)]
impl Attributes {
    fn of_one(source: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { mode: Some(source.mode() & 0o777 | OWNER), group: Some(source.gid()), ..Self::default() }
    }

    /// The owner, group and exact mode of the file `old`, for a new version that replaces it.
    pub(super) fn exactly(old: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { mode: Some(old.mode() & 0o777), owner: Some(old.uid()), ..Self::of_one(old) }
    }

    /// Options that create a file which is private until [`Self::set_access`].
    pub(super) fn options(self) -> std::fs::OpenOptions {
        use std::os::unix::fs::OpenOptionsExt;
        File::options().read(true).write(true).mode(self.mode.map_or(0o666, |_| OWNER)).clone()
    }

    /// Sets the file's owner, group and mode as far as it can. Some file systems have no modes, and a file stays
    /// private where they cannot be set.
    pub(super) fn set_access(self, file: &File) {
        use std::os::unix::fs::{PermissionsExt, fchown};
        if let Some(mode) = self.mode {
            // Only root may give a file away.
            let _ = self.owner.map(|owner| fchown(file, Some(owner), None));
            // If the group cannot be set, the file's actual group gets no more rights than everyone has.
            let same_group = self.group.is_some() && fchown(file, None, self.group).is_ok();
            let mode = if same_group { mode } else { mode & (0o707 | (mode & 7) << 3) };
            let _ = file.set_permissions(std::fs::Permissions::from_mode(mode));
        }
    }
}

#[cfg(not(unix))]
impl Attributes {
    fn of_one(_: &Metadata) -> Self {
        Self::default()
    }

    pub(super) fn exactly(old: &Metadata) -> Self {
        Self::of_one(old)
    }

    pub(super) fn options(self) -> std::fs::OpenOptions {
        File::options().read(true).write(true).clone()
    }

    pub(super) fn set_access(self, _: &File) {}
}
