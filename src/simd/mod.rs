//! Vector arithmetic: a portable kernel, and an AVX2 twin that gives the same numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod v1;

#[cfg(feature = "train")]
pub(crate) use v1::{CEILING, INPUT_SHIFT};
pub(crate) use v1::{InputRow, Kernel, LANES, OutputRow, Portable};

/// Work that is compiled once for each kernel. `run` should be `#[inline(always)]`.
pub(crate) trait Task {
    type Output;
    fn run(self, kernel: impl Kernel) -> Self::Output;
}

/// Runs a task with the best kernel that this processor has.
#[inline]
pub(crate) fn run<T: Task>(task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = avx2::Avx2::detect() {
        return kernel.run(task);
    }
    task.run(Portable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    struct Sample(u64);

    impl Task for Sample {
        type Output = ([u8; 64], u32, u8, i32);

        fn run(self, kernel: impl Kernel) -> Self::Output {
            let mut random = Random::new(self.0);
            let sets = [(); 8].map(|()| (random.below(usize::MAX) & random.below(usize::MAX)) as u64);
            let (mut accumulator, largest) = ([kernel.zeros(); 3], 1 << random.below(16));
            for _ in 0..random.below(70) {
                let mut lane = |()| (random.below(2 * largest).wrapping_sub(largest) as i16).to_le_bytes();
                kernel.add_row(
                    &mut accumulator,
                    &[(); 3].map(|()| [(); LANES].map(&mut lane).as_flattened().try_into().unwrap()),
                );
            }
            let rows: [OutputRow<3>; 2] =
                [(); 2].map(|()| [(); 3].map(|()| [(); LANES].map(|()| random.below(256) as u8)));
            (
                kernel.expand([(sets[0], 1), (sets[1], 30), (sets[2], 100)]),
                kernel.select(sets[0], random.below(30) as u32),
                kernel.intersection_mask(sets[0] & sets[1], &sets),
                kernel.score(&kernel.clip_all(accumulator), rows.each_ref()),
            )
        }
    }

    #[test]
    fn the_best_kernel_agrees_with_the_portable_one() {
        for seed in 0..2000 {
            assert_eq!(run(Sample(seed)), Sample(seed).run(Portable));
        }
    }
}
