//! Computes the `Remark` of a comment straight from its numbers, without writing out its text. A plan serves all
//! comments of one template, which is a comment's text with the numbers taken out.
//!
//! A plan has no parsing rules of its own. It is found by writing the template with two sets of probe numbers, parsing
//! both with `Remark::read`, and seeing which number each value is proportional to. So it cannot drift from what the
//! text would give.

use std::time::Duration;

use super::Remark;

/// Numbers from this size up might overflow, so a comment that has one is parsed from its text.
const LARGEST: u64 = 1 << 32;

#[derive(Clone, Copy)]
pub(crate) struct RemarkPlan {
    /// The remark of one probe. It shows which values the template has, and the source and unit of its score.
    sample: Remark,
    /// How to compute the clock, the time spent and the score: the index of a number, the factor to multiply it by, and
    /// a constant that is used instead if the index is out of range.
    terms: [(usize, i64, i64); 3],
}

/// A remark's clock and time spent in nanoseconds, and its score in thousandths. A missing value is 0.
fn quantities(remark: Remark) -> Option<[i64; 3]> {
    let nanos = |time: Option<Duration>| i64::try_from(time.unwrap_or_default().as_nanos()).ok();
    Some([nanos(remark.clock)?, nanos(remark.elapsed)?, remark.score.map_or(0, |score| score.thousandths)])
}

impl RemarkPlan {
    /// Finds the plan for a template. `sizes` are the magnitudes of one comment's numbers, each in its own unit of at
    /// least a thousandth, and `read` writes and parses the template with the magnitudes that it is given.
    ///
    /// The plan holds for all magnitudes that are 0 exactly where `sizes` are. `None` if some value is neither constant
    /// nor a multiple of one number.
    pub(crate) fn find(sizes: &[u64], read: impl Fn(&[u64]) -> Remark) -> Option<Self> {
        let made_up = |first: u64, step: u64| -> Vec<u64> {
            (0..).zip(sizes).map(|(place, &size)| size.min(1) * (first + step * place) * 1000).collect()
        };
        let probes = [made_up(101, 2), made_up(977, 6)];
        let [sample, other] = probes.each_ref().map(|sizes| read(sizes));
        let found = quantities(sample)?;
        let found_other = quantities(other)?;
        let term = |which: usize| {
            let one = found[which];
            let two = found_other[which];
            let follows = |place: usize| {
                let factor = one.checked_div(probes[0][place] as i64).filter(|factor| factor.abs() < 1 << 30)?;
                ([one, two] == [0, 1].map(|probe| factor * probes[probe][place] as i64)).then_some((place, factor, 0))
            };
            if one == two { Some((usize::MAX, 0, one)) } else { (0..sizes.len()).find_map(follows) }
        };
        let plan = Self { sample, terms: [term(0)?, term(1)?, term(2)?] };
        let real = read(sizes);
        (plan.apply(&probes[1]) == Some(other) && plan.apply(sizes) == Some(real)).then_some(plan)
    }

    #[inline]
    pub(crate) fn apply(&self, sizes: &[u64]) -> Option<Remark> {
        sizes.iter().all(|&size| size < LARGEST).then_some(())?;
        let [clock, elapsed, thousandths] =
            self.terms.map(|(place, factor, constant)| sizes.get(place).map_or(constant, |&size| size as i64 * factor));
        Some(Remark {
            clock: self.sample.clock.map(|_| Duration::from_nanos(clock as u64)),
            elapsed: self.sample.elapsed.map(|_| Duration::from_nanos(elapsed as u64)),
            score: self.sample.score.map(|score| super::score::Score { thousandths, ..score }),
            ..self.sample
        })
    }
}
