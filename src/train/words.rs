//! Collects the vocabulary: values of tags that name a kind of game, never a player or an event.

use std::collections::BTreeMap;
use std::path::Path;

use super::each_chunk;
use crate::codec::adaptive::columns;
use crate::error::Result;

/// The tags whose values are collected, and how often a value must occur.
const TAGS: [(&str, u32); 11] = [
    ("TimeControl", 20),
    ("Event", 20),
    ("Result", 1),
    ("ECO", 1),
    ("Opening", 1),
    ("Variation", 1),
    ("ECOUrl", 1),
    ("Termination", 3),
    ("Variant", 1),
    ("Timezone", 1),
    ("WhiteTitle", 1),
];

/// A copy of a tag's value if it belongs in the vocabulary, and `None` if it is particular to a player or an event.
fn generic(tag: &str, value: &[u8], players: [&[u8]; 2]) -> Option<Vec<u8>> {
    let names_a_player =
        players.iter().any(|player| !player.is_empty() && memchr::memmem::find(value, player).is_some());
    let is_kind_of_game = value.ends_with(b" game") || value == b"Live Chess" || value == b"?";
    (!value.contains(&b'\t') && (tag != "Event" || is_kind_of_game) && (tag != "Termination" || !names_a_player))
        .then(|| value.to_vec())
}

pub(super) fn learn(corpus: &Path) -> Result<Vec<u8>> {
    type List = BTreeMap<Vec<u8>, u32>;
    let mut lists: BTreeMap<(usize, Vec<u8>, Vec<u8>), List> = BTreeMap::new();
    let places = TAGS.map(|(tag, _)| columns::vocabulary_list(tag.as_bytes()));
    each_chunk(corpus, 8 << 20, |_, entries| {
        for game in entries.iter().map(|entry| &entry.game) {
            let value = |tag: &str| game.values(tag).next();
            let players = ["White", "Black"].map(|side| value(side).unwrap_or_default());
            for (index, ((tag, _), place)) in TAGS.iter().zip(&places).enumerate() {
                if let Some((column, key)) = place
                    && let Some(word) = value(tag).and_then(|word| generic(tag, word, players))
                {
                    let key = key.and_then(value).unwrap_or_default().to_vec();
                    *lists.entry((index, column.clone(), key)).or_default().entry(word).or_default() += 1;
                }
            }
        }
        Ok(true)
    })?;
    let mut file = Vec::new();
    for ((index, column, key), list) in lists {
        let mut words: Vec<_> = list.into_iter().filter(|(_, count)| *count >= TAGS[index].1).collect();
        words.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        file.extend(
            [column, key].into_iter().chain(words.into_iter().map(|(word, _)| word)).collect::<Vec<_>>().join(&b'\t'),
        );
        file.push(b'\n');
    }
    Ok(file)
}
