//! Runs a query that leaves out duplicates or has a limit on a pipe, which cannot be read twice. Each game is copied,
//! and is handed to the task only once the games before it have been judged.

use super::feed::{Origin, Report, feed_while};
use super::notes::Notes;
use super::task::{Adding, Task};
use super::{Copies, Found, Query};
use crate::duplicates::{Seen, Signature};
use crate::error::Result;
use crate::game::Depth;
use crate::values::Row;

struct Candidate {
    found: Found,
    source: Option<String>,
    /// `None` if duplicates are not looked for.
    signature: Option<Signature>,
}

/// A game is compared only with earlier ones.
pub(super) fn run<T: Task>(
    origin: &dyn Origin,
    query: &Query,
    task: &T,
    take: &mut dyn FnMut(T::Output) -> Result<()>,
) -> Result<Report> {
    let copy = |games: &mut Vec<Candidate>, row: &Row| {
        let signature = (query.copies != Copies::All).then(|| query.omitted.signature(row, query.encoding));
        games.push(Candidate {
            found: Found::blank().set(row).clone(),
            source: row.source.map(str::to_owned),
            signature,
        });
        size_of::<Candidate>()
    };
    let reading = match query.copies {
        // A copy has the comments as text, or not at all.
        Copies::All if query.depth == Depth::Remarks => Query { depth: Depth::Annotations, ..query.clone() },
        Copies::All => query.clone(),
        _ => query.clone().for_signatures(),
    };
    let mut seen = Seen::default();
    let mut duplicates = 0;
    let mut room = query.limit.unwrap_or(u64::MAX);
    let mut last = None;
    let notes = Notes::default();
    let report = feed_while(origin, &reading, &Adding(&copy), &mut |games| {
        let mut output = None;
        for Candidate { found, source, signature } in games {
            let stays = room == 0 || signature.is_none_or(|signature| seen.insert(found.number.index(), signature));
            duplicates += u64::from(!stays);
            if room > 0 && stays != (query.copies == Copies::Dropped) {
                let row = found.row().of_source(source.as_deref());
                task.add(output.get_or_insert_default(), &row);
                notes.after(&row);
                room -= 1;
                last = row.number;
            }
        }
        output.map_or(Ok(()), &mut *take).map(|()| room > 0)
    })?;
    let report = if room == 0 { report.up_to(last) } else { report };
    Ok(Report { duplicates, warnings: [report.warnings, notes.warnings(true)].concat() })
}
