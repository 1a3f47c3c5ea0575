//! Sorts the blocks that were found into members.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::survey::{Label, Part, Survey};
use crate::container::index::Index;

/// A member's blocks by their numbers, each with where it lies.
pub(super) type Found = BTreeMap<u64, (Range<u64>, Label)>;

pub(super) enum Member<'a> {
    /// A member whose index survives: the blocks that were found, the index, and the index's range of bytes.
    Indexed(Found, &'a Index, Range<u64>),
    /// Blocks in a row that no index lists.
    Unlisted(Found),
    Unfinished(Range<u64>),
}

/// A block's number, count of games and text checksum, by which an index knows it, and then its position in
/// `Survey::parts`.
type Key = ((u64, u64, u32), usize);

/// The members, in the order that they lie in.
pub(super) fn members(survey: &Survey) -> Vec<Member<'_>> {
    let owners = owners(survey);
    let mut listed: BTreeMap<usize, Found> = BTreeMap::new();
    for (&place, &owner) in &owners {
        if let (range, Part::Block(label)) = &survey.parts[place] {
            listed.entry(owner).or_default().insert(label.number, (range.clone(), *label));
        }
    }
    let mut members = Vec::new();
    let mut in_row = false;
    for (place, (range, part)) in survey.parts.iter().enumerate() {
        match (part, members.last_mut()) {
            (Part::Block(_), _) if owners.contains_key(&place) => {}
            (Part::Block(label), Some(Member::Unlisted(found))) if in_row && fits(found, label) => {
                found.insert(label.number, (range.clone(), *label));
            }
            (Part::Block(label), _) => members.push(Member::Unlisted([(label.number, (range.clone(), *label))].into())),
            (Part::Index(index), _) => {
                members.push(Member::Indexed(listed.remove(&place).unwrap_or_default(), index, range.clone()));
            }
            (Part::Unfinished, _) => members.push(Member::Unfinished(range.clone())),
        }
        in_row = !owners.contains_key(&place);
    }
    members
}

/// Whether the block with this label can belong to the same member as the blocks in `found`.
fn fits(found: &Found, label: &Label) -> bool {
    !found.contains_key(&label.number)
        && found.last_key_value().is_some_and(|(&last, (_, other))| !other.is_last || label.number < last)
}

/// Maps each block that an index lists to that index. Both are given as positions in `Survey::parts`.
fn owners(survey: &Survey) -> BTreeMap<usize, usize> {
    let mut owners = BTreeMap::new();
    let mut missing = Vec::new();
    // The blocks since the last index, and those that lie within a member that does not list them.
    let mut near = BTreeSet::<Key>::new();
    let mut strays = BTreeSet::<Key>::new();
    let take = |pool: &mut BTreeSet<Key>, key| {
        let found = *pool.range((key, 0)..=(key, usize::MAX)).next_back()?;
        pool.take(&found).map(|(_, place)| place)
    };
    for (place, (range, part)) in survey.parts.iter().enumerate() {
        match part {
            Part::Block(label) => _ = near.insert(((label.number, label.games, label.text_checksum), place)),
            Part::Index(index) => {
                for (number, listing) in (0..).zip(&index.blocks) {
                    let key = (number, listing.games, listing.text_checksum);
                    match take(&mut near, key) {
                        Some(block) => _ = owners.insert(block, place),
                        None => missing.push((key, place)),
                    }
                }
                let start = range.start.saturating_sub(index.member_bytes);
                strays.extend(
                    std::mem::take(&mut near).into_iter().filter(|&(_, block)| survey.parts[block].0.end > start),
                );
            }
            Part::Unfinished => {}
        }
    }
    owners.extend(missing.into_iter().filter_map(|(key, index)| Some((take(&mut strays, key)?, index))));
    owners
}
