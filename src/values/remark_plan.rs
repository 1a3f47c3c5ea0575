//! Reads the comments of one template from their numbers, without writing them out.
//!
//! It has no rules of its own. It writes the template with two sets of made-up numbers, has [`Remark::read`] read both,
//! and sees which number each value follows. So it cannot drift from what the text would give.

use std::time::Duration;

use super::Remark;

/// Larger numbers might overflow, and are left to the text.
const LARGEST: u64 = 1 << 32;

#[derive(Clone, Copy)]
pub(crate) struct RemarkPlan {
    /// What kinds of value there are, and the side and unit of a score.
    sample: Remark,
    /// For the clock, the time spent and the score: the place of a number, a factor for it, and a constant.
    terms: [(usize, i64, i64); 3],
}

/// Times are in nanoseconds.
fn quantities(remark: Remark) -> Option<[i64; 3]> {
    let nanos = |time: Option<Duration>| i64::try_from(time.unwrap_or_default().as_nanos()).ok();
    Some([nanos(remark.clock)?, nanos(remark.elapsed)?, remark.score.map_or(0, |score| score.thousandths)])
}

impl RemarkPlan {
    /// `read` writes and reads the comment with numbers of these sizes, each in its own unit of at least a thousandth. The plan
    /// holds for all sizes that are 0 just where `sizes` are. `None` if a value is no multiple of one number.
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
