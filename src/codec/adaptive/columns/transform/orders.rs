//! Finds the orders that a block's games list their tags in. Games that differ only by leaving some tags
//! out share an order, since a missing title is better predicted by the player than by the list.

use rustc_hash::FxHashMap;

use crate::codec::adaptive::columns::tags::Order;
use crate::game::Game;

/// Limits on the work of merging: an order of more than `LONGEST_MERGED` tags takes in no further lists, and only the
/// `MERGED_LISTS` longest lists are tried, against the first `MERGED_ORDERS` orders.
const LONGEST_MERGED: usize = 64;
const MERGED_LISTS: usize = 1024;
const MERGED_ORDERS: usize = 8;

/// Returns the tag orders, and for each game the index of an order that its tags are a subsequence of.
pub(crate) fn find<'a>(games: impl Iterator<Item = &'a Game>) -> (Vec<Order>, Vec<u32>) {
    let mut lists = Vec::<Vec<&[u8]>>::new();
    let mut places = FxHashMap::default();
    let mut of_game = Vec::<u32>::new();
    for game in games {
        let names = || game.tags.iter().map(|tag| game.text(tag.name));
        let same = of_game.last().copied().filter(|&last| lists[last as usize].iter().copied().eq(names()));
        of_game.push(same.unwrap_or_else(|| {
            *places.entry(names().collect::<Vec<_>>()).or_insert_with(|| {
                lists.push(names().collect());
                lists.len() as u32 - 1
            })
        }));
    }
    let mut longest_first: Vec<usize> = (0..lists.len()).collect();
    longest_first.sort_by_key(|&list| std::cmp::Reverse(lists[list].len()));
    let mut orders = Vec::<Vec<&[u8]>>::new();
    let mut of_list = vec![0; lists.len()];
    for (done, list) in longest_first.into_iter().enumerate() {
        let tried = if done < MERGED_LISTS { MERGED_ORDERS } else { 0 };
        let merged = orders
            .iter_mut()
            .take(tried)
            .position(|order| merge(order, &lists[list]).map(|merged| *order = merged).is_some());
        of_list[list] = merged.unwrap_or_else(|| {
            orders.push(lists[list].clone());
            orders.len() - 1
        });
    }
    let orders = orders.into_iter().map(|order| order.into_iter().map(<[u8]>::to_vec).collect()).collect();
    (orders, of_game.into_iter().map(|list| of_list[list as usize] as u32).collect())
}

/// A common supersequence of `order` and `list`. `None` if they conflict or differ too much.
fn merge<'a>(order: &[&'a [u8]], list: &[&'a [u8]]) -> Option<Vec<&'a [u8]>> {
    if order.len() > LONGEST_MERGED || list.len() * 3 < order.len() {
        return None;
    }
    let mut merged = Vec::new();
    let mut rest = order;
    for &name in list {
        if let Some(found) = rest.iter().position(|&other| other == name) {
            merged.extend_from_slice(&rest[..found]);
            rest = &rest[found + 1..];
        } else if order.contains(&name) {
            return None;
        }
        merged.push(name);
    }
    merged.extend_from_slice(rest);
    (merged.len() <= order.len() + list.len() / 4).then_some(merged)
}
