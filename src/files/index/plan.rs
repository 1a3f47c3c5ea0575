//! Decides which runs of blocks make the segments of an index.

use std::ops::Range;

/// The most positions in a segment, which bounds the memory that it takes to make one.
const MOST_POSITIONS: u64 = 100_000_000;

/// The runs of blocks, given how many positions each block has. The runs in `kept` have a segment already.
///
/// A new run takes in the run before it while that is no larger, as in a log-structured merge tree. So there are few
/// segments, and over many appends each game is indexed again only as often as its segment doubles.
pub(super) fn runs(positions: &[u64], kept: &[Range<usize>]) -> Vec<Range<usize>> {
    let size = |run: &Range<usize>| positions[run.clone()].iter().sum::<u64>();
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut kept = kept.iter().peekable();
    while let start = runs.last().map_or(0, |run| run.end)
        && start < positions.len()
    {
        if let Some(run) = kept.next_if(|run| run.start == start) {
            runs.push(run.clone());
            continue;
        }
        let mut sum = 0;
        let fitting =
            positions[start..kept.peek().map_or(positions.len(), |run| run.start)].iter().take_while(|&&more| {
                sum += more;
                sum <= MOST_POSITIONS
            });
        let mut new = start..start + fitting.count().max(1);
        while let Some(before) =
            runs.pop_if(|before| size(before) <= size(&new) && size(before) + size(&new) <= MOST_POSITIONS)
        {
            new.start = before.start;
        }
        runs.push(new);
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appends_leave_few_segments_and_a_large_one_alone() {
        let mut positions = vec![1_000_000];
        let mut kept = runs(&positions, &[]);
        let mut indexed = 0;
        for appends in 1..=100 {
            positions.resize(1 + appends, 1000);
            let planned = runs(&positions, &kept);
            indexed += planned.iter().filter(|run| !kept.contains(run)).map(Range::len).sum::<usize>();
            kept = planned;
        }
        assert_eq!(kept, [0..1, 1..65, 65..97, 97..101]);
        assert!(indexed < 400);
    }

    #[test]
    fn no_segment_outgrows_its_memory() {
        assert_eq!(runs(&[MOST_POSITIONS / 2; 5], &[]), [0..2, 2..4, 4..5]);
        assert_eq!(runs(&[9, 1, 1, 9], &[0..1, 3..4]), [0..1, 1..3, 3..4]);
    }
}
