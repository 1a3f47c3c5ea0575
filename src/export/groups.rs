//! Sorts the games that a query chooses, and groups them by the value of a field.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::order::{Order, SortKey};
use super::sorter::{RUN_BYTES, Record, Sorted, Sorter};
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::files::Database;
use crate::game::{Depth, GameNumber};
use crate::parallel::locked;
use crate::pgn::SHARE_BYTES;
use crate::query::{Adding, Gathered, Query};
use crate::values::{Row, Value};
use crate::warning::{Warning, WarningKind};

pub(super) struct Group {
    /// The value that the group's games share, as text. `None` if it is unknown.
    pub(super) value: Option<String>,
    pub(super) bytes: usize,
}

pub(super) struct Groups {
    /// The groups, by the prefix that the sort keys of their games share. They must be read in this order.
    pub(super) all: BTreeMap<Vec<u8>, Group>,
    sorted: Arc<Mutex<Sorted>>,
    sources: Arc<[Option<Arc<str>>]>,
}

/// A game's record, the length of the group's prefix in its key, the name of its source, and a bit for each sorting or
/// grouping field that the game has.
type Entry = (Record, usize, Option<String>, u64);

fn bytes_of(value: Value) -> Vec<u8> {
    let day = |date: crate::values::Date| date.to_string().replace('.', "-");
    match value {
        Value::Flag(flag) => flag.to_string().into(),
        Value::Integer(number) => number.to_string().into(),
        Value::Float(number) => number.to_string().into(),
        Value::Date(date) => day(date).into(),
        Value::Moment(date, time) => {
            format!("{}T{:02}-{:02}-{:02}", day(date), time / 3600, time / 60 % 60, time % 60).into()
        }
        Value::Bytes(bytes) => bytes.into_owned(),
        Value::Text(text) => text.into_owned().into(),
    }
}

/// The key prefix of the group whose value is unknown. Any other prefix is the value's length in 8 bytes and then the
/// value, so this one sorts last.
const UNKNOWN: [u8; 8] = [u8::MAX; 8];

fn entry(row: &Row, by: Option<&SortKey>, order: &Order, encoding: Encoding) -> Entry {
    let value = |by: &SortKey| {
        by.value(row)
            .map(bytes_of)
            .map_or(UNKNOWN.to_vec(), |value| [&(value.len() as u64).to_be_bytes()[..], &value].concat())
    };
    let mut key = by.map(value).unwrap_or_default();
    let group_bytes = key.len();
    order.add_key(row, encoding, &mut key);
    let has = |(place, field): (usize, &SortKey)| {
        u64::from(field.column.is_some() || row.game.value(&field.name).is_some()) << (place % 64)
    };
    let present = by.into_iter().chain(order.fields()).enumerate().map(has).fold(0, |all, bit| all | bit);
    let record = Record {
        key,
        index: row.number.map_or(0, GameNumber::index),
        source: 0,
        text: row.text.unwrap_or_default().to_vec(),
    };
    (record, group_bytes, row.source.map(str::to_owned), present)
}

impl Groups {
    /// Reads and sorts all games that `query` chooses. If `by` is `None`, they form one group with an empty prefix.
    pub(super) fn new(database: &Database, query: &Query, by: Option<&SortKey>, order: &Order) -> Result<Self> {
        let fields = || by.into_iter().chain(order.fields());
        let encoding = query.encoding;
        let depth = fields().map(SortKey::depth).filter(|&depth| depth != Depth::Text).fold(Depth::Tags, Depth::max);
        let query = query.clone().decoding_only(depth, true, Some(fields().flat_map(SortKey::tags).collect()), &[]);
        let query = query.ignoring_moves(!fields().any(|field| field.column.is_some_and(|column| column.uses_moves())));
        let mut sorter = Sorter::new(RUN_BYTES);
        let mut all = BTreeMap::<Vec<u8>, Group>::new();
        let mut sources = Vec::<Option<Arc<str>>>::new();
        let mut present = 0;
        let add = |entries: &mut Vec<Entry>, row: &Row| entries.push_mut(entry(row, by, order, encoding)).0.bytes();
        let in_temporary = |error: std::io::Error| Error::from(error).in_file(std::env::temp_dir());
        database.run(&query, &Adding(&add), |entries| {
            for (record, group_bytes, source, own) in entries {
                let prefix = &record.key[..group_bytes];
                let source = source.as_deref();
                if !all.contains_key(prefix) {
                    let value = prefix
                        .get(UNKNOWN.len()..)
                        .filter(|_| prefix != UNKNOWN)
                        .map(|value| encoding.decode(value).0.into_owned());
                    all.insert(prefix.to_vec(), Group { value, bytes: 0 });
                }
                all.get_mut(prefix).into_iter().for_each(|group| group.bytes += record.text.len());
                sources
                    .extend(sources.last().is_none_or(|last| last.as_deref() != source).then(|| source.map(Arc::from)));
                present |= own;
                sorter.push(Record { source: sources.len() as u64 - 1, ..record }).map_err(in_temporary)?;
            }
            Ok(())
        })?;
        let unmet = fields().enumerate().filter(|(place, _)| !all.is_empty() && present >> (place % 64) & 1 == 0);
        database.keep((), unmet.map(|(_, field)| Warning::new(WarningKind::NoSuchField(field.name.clone()))));
        Ok(Self { all, sorted: Arc::new(Mutex::new(sorter.finish().map_err(in_temporary)?)), sources: sources.into() })
    }

    /// The first `most` games of the next group, whose keys start with `prefix`, as a database to read from.
    pub(super) fn games(&self, prefix: &[u8], most: Option<u64>) -> Database {
        let room = Mutex::new(0..most.unwrap_or(u64::MAX));
        let sorted = Arc::clone(&self.sorted);
        let sources = Arc::clone(&self.sources);
        let prefix = prefix.to_vec();
        Database::gathering(Box::new(move || {
            let mut sorted = locked(&sorted);
            let mut games = Gathered { text: Vec::new(), ends: Vec::new(), origins: Vec::new() };
            while games.text.len() < SHARE_BYTES
                && locked(&room).next().is_some()
                && let Some(record) = sorted.next(&prefix)?
            {
                games.text.extend(record.text);
                games.ends.push(games.text.len());
                games.origins.push((GameNumber::after(record.index), sources[record.source as usize].clone()));
            }
            Ok(Some(games).filter(|games| !games.ends.is_empty()))
        }))
    }
}
