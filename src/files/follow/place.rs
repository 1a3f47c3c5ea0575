//! Works out from an archive's content which games of a followed file it has.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Identity;
use super::growing::GrowingFile;
use super::note::{Note, Proof};
use crate::duplicates::{Key, Seen, Signature, mainline_key};
use crate::encoding::Encoding;
use crate::error::Result;
use crate::files::Appender;
use crate::game::GameNumber;
use crate::query::{Found, Query};

/// Where a follower goes on.
#[derive(Default)]
pub(super) struct ResumePoint {
    pub(super) end: u64,
    /// For each of the file's games from there on, whether the archive has it.
    pub(super) present: VecDeque<bool>,
    /// How many games the archive has that were not known to be added.
    pub(super) held: u64,
    /// How many games before `end` were added once, and have been taken out of the archive since.
    pub(super) removed: u64,
}

struct FileGame {
    end: u64,
    identity: Identity,
    /// For a game that the note says was added.
    signature: Option<Box<Signature>>,
    is_held: bool,
}

/// How many of the archive's games come before those that may be the file's later ones, if the note provably holds.
fn proven(note: Note, file: &GrowingFile, archive: &mut Appender) -> Result<Option<u64>> {
    let (mut start, mut place) = match note.proof {
        Proof::Blocks(mark) => return Ok(archive.contents.starts_as(mark).then_some(mark.games)),
        Proof::Text { start, place } => (start, place),
    };
    while start < note.end {
        let mut text = archive.text_from(place)?;
        text.truncate((note.end - start).try_into().unwrap_or(usize::MAX));
        if text.is_empty() || file.read(start..start + text.len() as u64)? != text {
            return Ok(None);
        }
        start += text.len() as u64;
        place += text.len() as u64;
    }
    archive.games_before(place).map(Some)
}

fn games_from(file: &GrowingFile, mut offset: u64, added: u64) -> Result<Vec<FileGame>> {
    let mut games = Vec::new();
    while let (text, finished) = file.finished_games(offset)?
        && !finished.is_empty()
    {
        let first = offset;
        for (end, game) in finished {
            // The blanks between two games may have been written later than the note.
            let own = &text[(offset - first) as usize..end];
            let was_added = offset + ((own.len() - own.trim_ascii_start().len()) as u64) < added;
            let signature = was_added.then(|| Box::new(Signature::of(game.lend(), None, Encoding::default())));
            offset = first + end as u64;
            games.push(FileGame { end: offset, identity: Identity::of(&game), signature, is_held: false });
        }
    }
    Ok(games)
}

/// `None` if the archive has the games that were added last but with other tags, so that either course could be wrong.
/// `edited` are the digests of games that the archive had before an edit, and that the note does not cover.
pub(super) fn find(
    file: &GrowingFile,
    note: Option<Note>,
    edited: &[u64],
    archive: &mut Appender,
    threads: usize,
) -> Result<Option<ResumePoint>> {
    let added = note.map_or(0, |note| note.end);
    let earlier = note.map(|note| proven(note, file, archive)).transpose()?.flatten();
    let start = earlier.map_or(0, |_| added);
    let has_later_games = archive.contents.games > earlier.unwrap_or(0);
    if !has_later_games && edited.is_empty() {
        return Ok(Some(ResumePoint { end: start, ..ResumePoint::default() }));
    }
    let mut games = games_from(file, start, added)?;
    let mut waiting = FxHashMap::<Identity, VecDeque<usize>>::default();
    let mut edited_copies = FxHashMap::<u64, usize>::default();
    edited.iter().for_each(|&digest| *edited_copies.entry(digest).or_default() += 1);
    for (place, FileGame { identity, is_held, .. }) in games.iter_mut().enumerate() {
        // The archive's copy may have been stripped of its comments before the edit.
        for digest in [identity.digest(), identity.without_comments().digest()] {
            if !*is_held && let Some(copies @ 1..) = edited_copies.get_mut(&digest) {
                *copies -= 1;
                *is_held = true;
            }
        }
        waiting.entry(*identity).or_default().push_back(place);
        waiting.entry(identity.without_comments()).or_default().push_back(place);
    }
    let mainlines: FxHashSet<Key> = games.iter().map(|game| game.identity.mainline).collect();
    // The mainlines of the archive's games that are none of the file's, and all games that may have stood for one.
    let mut foreign = FxHashSet::default();
    let mut seen = Seen::default();
    let later = GameNumber::after(earlier.unwrap_or(0))..=GameNumber::after(archive.contents.games.saturating_sub(1));
    let identify = |alike: &mut Vec<(Identity, Signature)>, Found { game, .. }: &Found| {
        alike.extend(
            mainlines
                .contains(&mainline_key(game.lend()))
                .then(|| (Identity::of(game), Signature::of(game.lend(), None, Encoding::default()))),
        );
    };
    let query = Query::default().games(later.into()).threads(threads);
    if !games.is_empty() && has_later_games {
        archive.reader()?.fold(&query, identify, |alike| {
            for (identity, signature) in alike {
                let places = waiting.get_mut(&identity);
                match places
                    .and_then(|places| std::iter::from_fn(|| places.pop_front()).find(|&place| !games[place].is_held))
                {
                    Some(place) => games[place].is_held = true,
                    None => _ = foreign.insert(identity.mainline),
                }
                seen.insert(0, signature);
            }
            Ok(())
        })?;
    }

    // What is missing before the last added game that the archive has was taken out on purpose, or lost in a repair.
    let followed = games.partition_point(|game| game.signature.is_some());
    let settled = games[..followed].iter().rposition(|game| game.is_held).map_or(0, |last| last + 1);
    let removed = games[..settled].iter().filter(|game| !game.is_held).count() as u64;

    for game in games[settled..followed].iter_mut().filter(|_| settled > 0) {
        game.is_held = game.signature.take().is_some_and(|signature| !seen.insert(0, *signature));
    }
    let mut missing = games[settled..followed].iter().filter(|game| !game.is_held).peekable();
    let noted_games =
        if let Some(Note { proof: Proof::Blocks(mark), .. }) = note { mark.games } else { followed as u64 };
    let may_be_edited = missing.peek().is_some()
        && archive.contents.games >= noted_games
        && missing.all(|game| foreign.contains(&game.identity.mainline));
    let held = games[settled..].iter().filter(|game| game.is_held).count() as u64;
    let (passed, later) = games.split_at(settled + games[settled..].iter().take_while(|game| game.is_held).count());
    let end = passed.last().map_or(start, |game| game.end);
    let present = later.iter().map(|game| game.is_held).collect();
    Ok((!may_be_edited).then_some(ResumePoint { end, present, held, removed }))
}
