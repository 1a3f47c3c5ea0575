//! The orders that a block's games list their tags in. A game may leave out tags of its order.

use super::letters;
use crate::codec::adaptive::columns::budget::Budget;
use crate::codec::adaptive::columns::selector::COUNT;
use crate::codec::adaptive::entropy::{Coder, ContextModel};

// Context IDs. `AFTER_ORDER + n` is the context for which order a game has after a game of order `n`.
const ORDERS: u64 = 0;
const NAMES: u64 = 1;
pub(super) const AFTER_ORDER: u64 = 2;

/// Tag names, in order.
pub(crate) type Order = Vec<Vec<u8>>;

pub(super) fn code<C: Coder>(model: &mut ContextModel<C>, given: &[Order], budget: &mut Budget) -> Option<Vec<Order>> {
    let mut orders = Vec::new();
    for index in 0..model.number(COUNT, [ORDERS], given.len() as u64, 2) {
        budget.spend(1)?;
        let names = given.get(index as usize).map_or(&[][..], Vec::as_slice);
        let mut order = Order::new();
        for place in 0..model.number(COUNT, [NAMES], names.len() as u64, 2) {
            // A name stands in at least one game, in brackets and with a value.
            budget.spend(12)?;
            let mut name = Vec::new();
            letters::code(model, names.get(place as usize).map_or(&[], Vec::as_slice), &[], &mut name, budget)?;
            order.push(name);
        }
        orders.push(order);
    }
    Some(orders)
}
