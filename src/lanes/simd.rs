//! Chooses the kernel for this processor. The tests compare each kernel that the processor can run with the portable
//! one.
#![allow(unsafe_code)]

use super::kernel::Task;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::_pdep_u64;

    use crate::rules::processor::instructions;

    use crate::lanes::kernel::{Kernel, Portable, Task, computed_rays};

    /// The kernel for AVX2 and AVX-512, which uses `pdep` if `DEPOSITS` is set. It is made only in the functions below,
    /// so a value proves that the processor has BMI2.
    #[derive(Clone, Copy)]
    struct Vectors<const DEPOSITS: bool>;

    impl<const DEPOSITS: bool> Kernel for Vectors<DEPOSITS> {
        #[inline(always)]
        fn rays(self, square: u64, occupied: u64) -> [u64; 2] {
            computed_rays(square, occupied)
        }

        #[inline(always)]
        fn select(self, set: u64, index: u32) -> u64 {
            // SAFETY: `self` shows that the processor has BMI2.
            if DEPOSITS { unsafe { _pdep_u64(1 << (index % 64), set) } } else { Portable.select(set, index) }
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn with_avx2<T: Task, const DEPOSITS: bool>(task: T) -> T::Output {
        task.run(Vectors::<DEPOSITS>)
    }

    #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512vpopcntdq,bmi1,bmi2,lzcnt,popcnt")]
    fn with_avx512<T: Task>(task: T) -> T::Output {
        task.run(Vectors::<true>)
    }

    /// Runs `task` with the best kernel that the processor has and whose number is at most `kernel`. The portable one
    /// is 0.
    pub(crate) fn run_at_most<T: Task>(kernel: usize, task: T) -> T::Output {
        // SAFETY: The kernels are numbered as the levels of `instructions` are, and the processor has that level.
        unsafe {
            match kernel.min(instructions() as usize) {
                0 => task.run(Portable),
                1 => with_avx2::<T, false>(task),
                2 => with_avx2::<T, true>(task),
                _ => with_avx512(task),
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
use x86::run_at_most;

#[cfg(not(target_arch = "x86_64"))]
fn run_at_most<T: Task>(_kernel: usize, task: T) -> T::Output {
    task.run(super::kernel::Portable)
}

#[cfg(test)]
thread_local! {
    /// The number of the highest kernel that a test lets this thread use.
    pub(crate) static MOST: std::cell::Cell<usize> = const { std::cell::Cell::new(usize::MAX) };
}

pub(crate) fn run<T: Task>(task: T) -> T::Output {
    #[cfg(test)]
    return run_at_most(MOST.get(), task);
    #[cfg(not(test))]
    run_at_most(usize::MAX, task)
}
