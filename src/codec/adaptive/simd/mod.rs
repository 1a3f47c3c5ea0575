//! Vector arithmetic: a portable kernel, and a twin for AVX2 that gives the same numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod kernel;
mod layers;

#[cfg(feature = "train")]
pub(crate) use kernel::{CEILING, INPUT_SHIFT};
pub(crate) use kernel::{InputRow, Kernel, LANES, Task};
pub(crate) use layers::{ByteRow, Lanes, Layers, Portable, TABLE_ROWS, Table, UNITS, WordRow};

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
    use super::kernel::OutputRow;
    use super::*;
    use crate::random::Random;

    fn agrees<T: Task<Output: PartialEq + std::fmt::Debug>>(task: impl Fn() -> T) {
        assert_eq!(run(task()), task().run(Portable));
    }

    /// Runs the kernel's operations on random inputs from a seed, with rows of `W` chunks.
    struct Sample<const W: usize>(u64);

    impl<const W: usize> Task for Sample<W> {
        type Output = ([u8; 64], u32, u8, i32, [i16; 48], [i16; 64]);

        fn run(self, kernel: impl Kernel) -> Self::Output {
            let mut random = Random::new(self.0);
            let sets = [(); 8].map(|()| (random.below(usize::MAX) & random.below(usize::MAX)) as u64);
            let mut accumulator = [kernel.zeros(); W];
            let largest = 1 << random.below(16);
            for _ in 0..random.below(70) {
                let mut lane = |()| (random.below(2 * largest).wrapping_sub(largest) as i16).to_le_bytes();
                kernel.add_row(
                    &mut accumulator,
                    &[(); W].map(|()| [(); LANES].map(&mut lane).as_flattened().try_into().unwrap()),
                );
            }
            let rows: [OutputRow<W>; 2] =
                [(); 2].map(|()| [(); W].map(|()| [(); LANES].map(|()| random.below(256) as u8)));
            let runs = [(); 5].map(|()| [(); 64].map(|()| random.below(256) as u8));
            (
                kernel.expand([(sets[0], 1), (sets[1], 30), (sets[2], 100)]),
                kernel.select(sets[0], random.below(30) as u32),
                kernel.intersection_mask(sets[0] & sets[1], &sets),
                kernel.score(&kernel.clip_all(accumulator), rows.each_ref()),
                kernel.sum_bytes(runs.each_ref().map(|run| run.first_chunk().unwrap())),
                kernel.sum_bytes(runs.each_ref()),
            )
        }
    }

    struct LayerSample<'a>(u64, &'a Table);

    impl Task for LayerSample<'_> {
        type Output = (Lanes, Lanes, i32);

        fn run(self, kernel: impl Kernel) -> Self::Output {
            let mut random = Random::new(self.0);
            let rows: Vec<u16> = (0..random.below(70)).map(|_| random.below(1 << 16) as u16).collect();
            let start = [(); UNITS].map(|()| random.below(1 << 16) as i16 >> (self.0 % 12));
            let words = [(); UNITS].map(|()| [(); UNITS].map(|()| (random.below(1 << 16) as u16).to_le_bytes()));
            let sums = kernel.add_rows(&start, self.1, &rows);
            let product = kernel.multiply(&sums, &words);
            (sums, product, kernel.squared_dot(&sums, &product))
        }
    }

    #[test]
    fn each_kernel_has_the_layers_of_the_portable_one() {
        let mut random = Random::new(1);
        let rows: Vec<ByteRow> = (0..TABLE_ROWS).map(|_| [(); UNITS].map(|()| random.below(256) as u8)).collect();
        for seed in 0..500 {
            agrees(|| LayerSample(seed, rows.first_chunk().unwrap()));
        }
    }

    #[test]
    fn each_kernel_agrees_with_the_portable_one() {
        for seed in 0..2000 {
            agrees(|| Sample::<2>(seed));
            agrees(|| Sample::<3>(seed));
        }
    }
}
