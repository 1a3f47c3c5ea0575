//! Assigns each tag name to a column. It needs only the lists of tag names that a block's games have, in their order,
//! so the decoder arrives at the same columns as the encoder.

use super::known::{self, Known, SPECS, Spec};
use super::orders::Order;

/// Once there are this many columns, further tags that `SPECS` lacks share one overflow column. That column also takes
/// any tag that a game repeats.
pub(crate) const MOST_COLUMNS: usize = 64;
/// The tags whose presence tells apart the programs that write PGN. A dialect has a bit for each.
const TELLING: [&[u8]; 6] = [b"UTCDate", b"Date", b"GameId", b"EventDate", b"Link", b"GameDuration"];

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) column: usize,
    /// 1 for Black's tag of a pair.
    pub(super) side: usize,
    /// The tag's place in its order.
    pub(super) place: usize,
}

pub(crate) struct Plan {
    pub(super) orders: Vec<Order>,
    /// For each order, its tags in the order that they are coded in, and its dialect.
    pub(super) steps: Vec<(Vec<Step>, u64)>,
    /// Each column's name, with `*` for `White` and `Black`.
    pub(super) columns: Vec<(Vec<u8>, Spec)>,
}

/// The name of a tag's column, its side (1 for Black's tag of a pair), its rank in the order of coding, and its spec.
pub(super) fn classify(name: &[u8]) -> (Vec<u8>, usize, usize, Spec) {
    let paired =
        [b"White", b"Black"].iter().enumerate().find_map(|(side, word)| Some((side, name.strip_prefix(*word)?)));
    let (side, stem) = paired.unwrap_or((0, name));
    let listed = SPECS
        .iter()
        .copied()
        .enumerate()
        .find(|(_, spec)| spec.paired == paired.is_some() && spec.name.as_bytes() == stem);
    let (rank, spec) = listed.unwrap_or((SPECS.len(), if paired.is_some() { known::OTHER_PAIR } else { known::OTHER }));
    ([if paired.is_some() { &b"*"[..] } else { b"" }, stem].concat(), side, rank, spec)
}

impl Plan {
    pub(super) fn new(orders: Vec<Order>) -> Self {
        let mut columns = vec![(b"(other)".to_vec(), known::OVERFLOW)];
        let mut plan_order = |order: &Order| {
            let mut taken = [[false; 2]; MOST_COLUMNS + SPECS.len()];
            let mut steps = Vec::new();
            for (place, name) in order.iter().enumerate() {
                let (name, side, rank, spec) = classify(name);
                let column = columns
                    .iter()
                    .position(|column| column.0 == name && column.1.paired == spec.paired)
                    .or_else(|| {
                        (columns.len() < MOST_COLUMNS || rank < SPECS.len())
                            .then(|| columns.push((name, spec)))
                            .map(|()| columns.len() - 1)
                    });
                steps.push(
                    match column.filter(|&column| column > 0 && !std::mem::replace(&mut taken[column][side], true)) {
                        Some(column) => (rank, Step { column, side, place }),
                        None => (SPECS.len(), Step { column: 0, side: 0, place }),
                    },
                );
            }
            steps.sort_by_key(|&(rank, step)| (rank, step.side));
            let dialect = TELLING
                .iter()
                .fold(0, |dialect, telling| dialect * 2 + u64::from(order.iter().any(|name| name == telling)));
            (steps.into_iter().map(|(_, step)| step).collect(), dialect)
        };
        let steps = orders.iter().map(&mut plan_order).collect();
        Self { orders, steps, columns }
    }

    /// Each column's tags, such as `Site` or `WhiteElo/BlackElo`.
    pub(crate) fn labels(&self) -> impl Iterator<Item = Vec<u8>> {
        self.columns.iter().map(|(name, spec)| {
            if spec.paired { [b"White", &name[1..], b"/Black", &name[1..]].concat() } else { name.clone() }
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.orders.iter().flatten().map(Vec::as_slice)
    }

    /// The column of `White` and `Black`.
    pub(super) fn players(&self) -> Option<usize> {
        self.columns.iter().position(|(_, spec)| spec.known == Some(Known::White))
    }

    /// Whether decoding the `needed` columns also takes the stream that spells the players' names. A `Termination` that
    /// is not `wanted` needs the names only if `spelt_termination` is set.
    pub(super) fn needs_names(&self, wanted: &dyn Fn(&[u8]) -> bool, needed: &[bool], spelt_termination: bool) -> bool {
        let is_spelt =
            |spec: &Spec| spec.known != Some(Known::Termination) || spelt_termination || wanted(b"Termination");
        let refer_to_players = |(&needed, (_, spec)): (&bool, &(_, Spec))| {
            needed && spec.refers_to.contains(&Known::White) && is_spelt(spec)
        };
        wanted(b"White") || wanted(b"Black") || needed.iter().zip(&self.columns).any(refer_to_players)
    }

    /// For each column, whether it must be decoded to get the tags whose names `wanted` accepts.
    pub(super) fn needed(&self, wanted: &dyn Fn(&[u8]) -> bool) -> Vec<bool> {
        let mut needed = vec![false; self.columns.len()];
        let steps = self
            .orders
            .iter()
            .zip(&self.steps)
            .flat_map(|(order, (steps, _))| steps.iter().filter(|step| wanted(&order[step.place])));
        let mut pending: Vec<usize> = steps.map(|step| step.column).collect();
        while let Some(column) = pending.pop() {
            if !std::mem::replace(&mut needed[column], true) {
                for need in self.columns[column].1.needs() {
                    let holds = |spec: &Spec| {
                        spec.known
                            .is_some_and(|known| known == need || spec.paired && known as usize + 1 == need as usize)
                    };
                    pending.extend(self.columns.iter().position(|(_, spec)| holds(spec)));
                }
            }
        }
        needed
    }
}
