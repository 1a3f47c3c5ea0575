//! Remembers the games seen so far, and decides whether a new game is a duplicate of one of them.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::crowd::Crowd;
use super::name::Name;
use super::signature::{Fact, Key, Signature};

/// More games than this with one mainline get an index.
const MOST_UNINDEXED: usize = 16;
const NONE: u32 = u32::MAX;

/// A game that is kept, unless a more complete copy has replaced it.
struct Kept {
    game: u64,
    /// The index in `Seen::kept` of the previous game with the same mainline, or `NONE`.
    earlier: u32,
    is_replaced: bool,
    known_tags: u16,
    /// The game's facts, sorted. They include those of the copies that were dropped in its favour, so that `Wang` does
    /// not stand for both `Wang,H` and `Wang,Y`. The value of a name is its index in `Seen::names`.
    facts: Box<[Fact]>,
}

#[derive(Default)]
pub(crate) struct Seen {
    kept: Vec<Kept>,
    /// For each mainline, the index in `kept` of the last game that has it.
    latest: FxHashMap<Key, u32>,
    crowds: FxHashMap<Key, Box<Crowd>>,
    names: Vec<Rc<Name>>,
    name_places: FxHashMap<Rc<Name>, u64>,
    /// The numbers of the games that were kept at first, and have since been replaced by a more complete copy.
    replaced: Vec<u64>,
    /// While reading ahead, the index of the first game in `kept` that has not been output yet. Games from there on can
    /// still be replaced.
    first_undecided: Option<usize>,
}

fn notes(facts: &[Fact]) -> &[Fact] {
    &facts[facts.partition_point(|fact| fact.slot() < Fact::NOTE)..]
}

fn in_slot(facts: &[Fact], slot: usize) -> impl Iterator<Item = u64> + Clone {
    facts[facts.partition_point(|fact| fact.slot() < slot)..]
        .iter()
        .take_while(move |fact| fact.slot() == slot)
        .map(|fact| fact.value())
}

fn has_notes_of(one: &[Fact], other: &[Fact]) -> bool {
    notes(other).iter().all(|note| notes(one).binary_search(note).is_ok())
}

/// The union of two sorted lists of facts. A name from `other` is left out if `one` has `MOST_SPELLINGS` for that
/// player already.
fn merged(one: &[Fact], other: &[Fact]) -> Box<[Fact]> {
    const MOST_SPELLINGS: usize = 8;
    let has_room =
        |fact: &&Fact| !Fact::NAMES.contains(&fact.slot()) || in_slot(one, fact.slot()).count() < MOST_SPELLINGS;
    let mut facts: Vec<_> = one.iter().chain(other.iter().filter(has_room)).copied().collect();
    facts.sort();
    facts.dedup();
    facts.into()
}

impl Seen {
    /// Starts a first pass over games that will be read a second time. None of them is output during this pass, so a
    /// later, more complete copy can still replace an earlier one.
    pub(crate) fn begin_reading_ahead(&mut self) {
        self.first_undecided = Some(self.kept.len());
    }

    /// Ends the first pass. Returns the numbers of the games that `insert` accepted, but that a more complete copy has
    /// since replaced.
    pub(crate) fn end_reading_ahead(&mut self) -> Vec<u64> {
        self.first_undecided = None;
        std::mem::take(&mut self.replaced)
    }

    /// Adds the game with this number, and returns whether to keep it. It is not kept if it is a copy of a kept game
    /// that has all of its notes.
    pub(crate) fn insert(&mut self, game: u64, Signature { key, names, mut facts, known_tags }: Signature) -> bool {
        // Past 2^32 games, later ones are kept but not remembered.
        let Some(place) = u32::try_from(self.kept.len()).ok().filter(|&place| place != NONE) else { return true };
        for (slot, name) in Fact::NAMES.into_iter().zip(names) {
            facts.extend(name.map(|name| Fact::new(slot, self.place_of(name))));
        }
        facts.sort();
        let mut facts: Box<[Fact]> = facts.into();
        let Some(candidates) = self.candidates(key, &facts, known_tags) else { return false };
        let fitting: Vec<_> = candidates.into_iter().filter(|&kept| self.fits(kept, &facts)).collect();
        let is_as_full = |&&place: &&u32| {
            let kept = &self.kept[place as usize];
            let can_yield = self.first_undecided.is_some_and(|first| first <= place as usize);
            let yields = can_yield && known_tags > kept.known_tags && has_notes_of(&facts, &kept.facts);
            has_notes_of(&kept.facts, &facts) && !yields
        };
        if let Some(&fuller) = fitting.iter().find(is_as_full) {
            let kept = &mut self.kept[fuller as usize].facts;
            *kept = merged(kept, &facts);
            return false;
        }
        for barer in fitting {
            if has_notes_of(&facts, &self.kept[barer as usize].facts) && self.fits(barer, &facts) {
                let kept = &mut self.kept[barer as usize];
                facts = merged(&facts, &kept.facts);
                kept.is_replaced = true;
                self.replaced.push(kept.game);
            }
        }
        let keys = self.crowds.contains_key(&key).then(|| self.keys(&facts));
        self.crowds.get_mut(&key).into_iter().zip(keys).for_each(|(crowd, keys)| crowd.add(place, &keys));
        let earlier = self.latest.insert(key, place).unwrap_or(NONE);
        self.kept.push(Kept { game, earlier, is_replaced: false, known_tags, facts });
        true
    }

    fn place_of(&mut self, name: Name) -> u64 {
        self.name_places.get(&name).copied().unwrap_or_else(|| {
            let name = Rc::new(name);
            let place = self.names.len() as u64;
            self.names.push(Rc::clone(&name));
            self.name_places.insert(name, place);
            place
        })
    }

    /// The indices in `kept` of the games that may be the same as one with these facts. `None` if the index shows that
    /// an earlier game had exactly the same facts.
    fn candidates(&mut self, key: Key, facts: &[Fact], known_tags: u16) -> Option<Vec<u32>> {
        let earlier = |&place: &u32| Some(self.kept[place as usize].earlier).filter(|&earlier| earlier != NONE);
        let mut latest: Vec<_> =
            std::iter::successors(self.latest.get(&key).copied(), earlier).take(MOST_UNINDEXED + 1).collect();
        latest.reverse();
        if latest.len() <= MOST_UNINDEXED {
            return Some(latest);
        }
        let mut crowd = self.crowds.remove(&key).unwrap_or_else(|| {
            let mut crowd = Box::<Crowd>::default();
            latest.iter().for_each(|&place| crowd.add(place, &self.keys(&self.kept[place as usize].facts)));
            crowd
        });
        let digest = std::hash::BuildHasherDefault::<twox_hash::XxHash3_64>::default().hash_one((facts, known_tags));
        let candidates = crowd.digests.insert(digest).then(|| {
            let mut candidates = crowd.candidates(&self.keys(facts)).unwrap_or(latest);
            // The candidates may have been chosen by name, but a shared ID outranks differing names, so add the games
            // that share one.
            let is_id = |fact: &Fact| fact.slot() == Fact::ADDRESS || Fact::FIDE_IDS.contains(&fact.slot());
            candidates.extend(crowd.sharing(facts.iter().copied().filter(is_id)));
            candidates.sort_unstable();
            candidates.dedup();
            candidates
        });
        self.crowds.insert(key, crowd);
        candidates
    }

    /// Turns a game's facts into the keys that a `Crowd` indexes. Each name becomes its `Name::keys`. Notes,
    /// `Fact::EVENT` and `Fact::DAY_OF_EVENT` are left out.
    fn keys(&self, facts: &[Fact]) -> Vec<Fact> {
        let mut keys: Vec<_> = facts.iter().copied().take_while(|fact| fact.slot() <= Fact::ADDRESS).collect();
        for slot in Fact::NAMES {
            keys.extend(
                in_slot(facts, slot).flat_map(|name| self.names[name as usize].keys()).map(|key| Fact::new(slot, key)),
            );
        }
        keys.dedup();
        keys
    }

    /// Whether a game with these facts can be the same as the game at index `kept`. False if that game has been
    /// replaced.
    fn fits(&self, kept: u32, facts: &[Fact]) -> bool {
        let Kept { facts: known, is_replaced: false, .. } = &self.kept[kept as usize] else { return false };
        let agrees = |fact: &Fact| in_slot(known, fact.slot()).all(|value| value == fact.value());
        let names_fit = |side: usize| {
            let [own, opponent] = [side, 1 - side].map(|side| in_slot(known, Fact::NAMES[side]));
            // `Zephyr` could be short for `Zephyr dev`, but not where the two play each other.
            let fits = |name: u64, other: u64| {
                name == other
                    || !opponent.clone().any(|opponent| opponent == name)
                        && self.names[name as usize].fits(&self.names[other as usize])
            };
            in_slot(facts, Fact::NAMES[side]).all(|name| own.clone().all(|other| fits(name, other)))
        };
        let both_have = |slot| in_slot(known, slot).next().is_some() && in_slot(facts, slot).next().is_some();
        let share = |slot| in_slot(known, slot).any(|value| in_slot(facts, slot).any(|other| other == value));
        let is_same_player = |side: usize| share(Fact::ADDRESS) || share(Fact::FIDE_IDS[side]) || names_fit(side);
        facts.iter().take_while(|fact| fact.slot() < Fact::SLOTS).all(agrees)
            && (!both_have(Fact::EVENT) || share(Fact::EVENT) || share(Fact::DAY_OF_EVENT) || share(Fact::ADDRESS))
            && is_same_player(0)
            && is_same_player(1)
    }
}
