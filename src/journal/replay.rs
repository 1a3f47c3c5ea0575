//! Reads the lines of a journal.

use std::path::Path;

use super::arrival::ArchiveOffset;
use crate::error::{Error, Result};
use crate::record::Recorder;

pub(crate) const HEADING: &str = "plypack journal ";
pub(crate) const VERSION: &str = "1";

/// Replays a journal's lines, and returns the game so far. If the last line says that the game was being saved, also
/// returns the offset in the archive and the result.
pub(crate) fn replay<'a>(text: &'a str, path: &Path) -> Result<(Recorder, Option<(ArchiveOffset, &'a str)>)> {
    let mut lines = text.lines();
    if let Some(version) =
        lines.next().and_then(|line| line.strip_prefix(HEADING)).filter(|&version| version != VERSION)
    {
        return Err(Error::Newer(format!("journal version {version:?}")));
    }
    let damaged = |line: &str| Error::BadJournalLine(line.to_string()).in_file(path);
    let tags = lines.clone().filter_map(|line| line.strip_prefix("tag ")?.split_once(' '));
    let mut recorder = Recorder::with_tags(tags).map_err(|_| damaged("tag"))?;
    let mut commit = None;
    for line in lines {
        commit = None;
        match line.split_once(' ').unwrap_or((line, "")) {
            ("tag", _) => {}
            ("move", uci) if recorder.push(uci).is_ok() => {}
            ("comment", text) if recorder.comment(text).is_ok() => {}
            ("undo", "") if recorder.undo() => {}
            (word @ ("save" | "commit"), rest)
                if let Some((offset, result)) = rest.split_once(' ')
                    && let Ok(offset) = offset.parse() =>
            {
                commit = Some((
                    if word == "save" { ArchiveOffset::Text(offset) } else { ArchiveOffset::File(offset) },
                    result,
                ))
            }
            _ => return Err(damaged(line)),
        }
    }
    Ok((recorder, commit))
}
