//! Posting lists from the key of a rare position to the groups of games that may reach it: a Golomb-coded set.
//!
//! A key decides a page, and a slot within that page. A page lists the numbers `slot × groups + group` in rising order,
//! as Rice codes of their distances. Keys may share a slot, so a group is only a place to look.

use std::ops::Range;

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};

use super::keys::Key;
use crate::bytes::wire;
use crate::error::Result;

/// A group is a block, or this many games of a larger one. To search them takes about as long as to open the block.
const GROUP_GAMES: u64 = 1 << 14;
const SLOT_BITS: u32 = 16;
/// With 16 slots for each entry, one lookup in 16 names a group that lacks the key. A page then takes about 6 kB.
const PAGE_ENTRIES: usize = 1 << (SLOT_BITS - 4);

/// The groups of a block that has these games.
pub(super) fn groups(games: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    games.clone().step_by(GROUP_GAMES as usize).map(move |start| start..games.end.min(start + GROUP_GAMES))
}

/// The place of a game's group among those of its block.
pub(super) fn group_of(game_in_block: u64) -> usize {
    (game_in_block / GROUP_GAMES) as usize
}

/// The page and the slot of a short key.
fn place(key: u32, pages: usize) -> (usize, u64) {
    let scaled = (u64::from(key) * pages as u64) >> (32 - SLOT_BITS);
    ((scaled >> SLOT_BITS) as usize, scaled % (1 << SLOT_BITS))
}

pub(super) fn page_of(key: Key, pages: usize) -> usize {
    place(key.short(), pages).0
}

/// `keys` has the short keys of each group, sorted.
pub(super) fn write_pages(keys: &[Vec<u32>]) -> Result<Vec<Vec<u8>>> {
    let pages = keys.iter().map(Vec::len).sum::<usize>().div_ceil(PAGE_ENTRIES).max(1);
    let groups = keys.len() as u64;
    let mut unwritten: Vec<&[u32]> = keys.iter().map(Vec::as_slice).collect();
    let mut numbers = Vec::new();
    let write = |page| {
        numbers.clear();
        for (group, keys) in (0..).zip(&mut unwritten) {
            let slots = keys.iter().map(|&key| place(key, pages)).take_while(|&(own, _)| own == page);
            let before = numbers.len();
            numbers.extend(slots.map(|(_, slot)| slot * groups + group));
            *keys = &keys[numbers.len() - before..];
        }
        numbers.sort_unstable();
        numbers.dedup();
        write_page(&numbers)
    };
    (0..pages).map(write).collect()
}

fn write_page(numbers: &[u64]) -> Result<Vec<u8>> {
    let mean_distance = numbers.last().map_or(0, |last| last / numbers.len() as u64);
    let low_bits = mean_distance.max(1).ilog2();
    let mut page = vec![low_bits as u8];
    wire::put(numbers.len() as u64, &mut page);
    let mut bits = BitWriter::endian(page, BigEndian);
    for (number, before) in numbers.iter().zip([0].iter().chain(numbers)) {
        bits.write_unary::<1>(((number - before) >> low_bits) as u32)?;
        bits.write_var(low_bits, (number - before) % (1 << low_bits))?;
    }
    bits.byte_align()?;
    Ok(bits.into_writer())
}

/// The groups that a key's page lists for it. `None` if the page makes no sense.
pub(super) fn find(mut page: &[u8], key: Key, pages: usize, groups: usize) -> Option<Vec<usize>> {
    let low_bits = u32::from(*page.split_off_first()?);
    let count = wire::take(&mut page)?;
    let first = place(key.short(), pages).1 * groups as u64;
    let mut bits = BitReader::endian(page, BigEndian);
    let mut number = 0u64;
    let mut found = Vec::new();
    for _ in 0..count {
        let high = u64::from(bits.read_unary::<1>().ok()?).checked_shl(low_bits)?;
        number = number.checked_add(high | bits.read_var::<u64>(low_bits).ok()?)?;
        match number.checked_sub(first) {
            Some(group) if group < groups as u64 => found.push(group as usize),
            Some(_) => break,
            None => {}
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn every_key_finds_its_group_and_few_others() {
        let mut random = Random::new(1);
        for (groups, keys) in [(1, 0), (1, 1), (3, 50), (40, 1000)] {
            let mut key = || (random.below(1 << 16) << 16 | random.below(1 << 16)) as u32;
            let mut lists: Vec<Vec<u32>> = (0..groups).map(|_| (0..keys).map(|_| key()).collect()).collect();
            lists[0].extend([0, u32::MAX]);
            lists.iter_mut().for_each(|list| list.sort_unstable());
            let pages = write_pages(&lists).unwrap();
            let mut lookups = 0;
            let mut named = 0;
            for (group, list) in lists.iter().enumerate() {
                for key in list.iter().step_by(1 + keys / 10).chain(list.last()) {
                    let key = Key(u64::from(*key) << 32);
                    let found = find(&pages[page_of(key, pages.len())], key, pages.len(), groups).unwrap();
                    assert!(found.contains(&group));
                    lookups += 1;
                    named += found.len();
                }
            }
            assert!(4 * named <= 5 * lookups, "{named} groups for {lookups} keys");
        }
    }
}
