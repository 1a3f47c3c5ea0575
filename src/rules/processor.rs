//! Detects the instruction sets of an x86-64 processor. The kernels of the lanes and of the move models are chosen by
//! it.

use std::arch::x86_64::__cpuid;
use std::sync::LazyLock;

/// Each level has all that the ones before it have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Instructions {
    Portable,
    /// AVX2, BMI1, BMI2, `lzcnt` and `popcnt`.
    Avx2,
    /// The same, on a processor whose `pdep` is quick.
    Avx2WithQuickPdep,
    /// AVX-512 F, VL, BW, DQ and VPOPCNTDQ.
    Avx512,
}

#[inline]
pub(crate) fn instructions() -> Instructions {
    static FOUND: LazyLock<Instructions> = LazyLock::new(detect);
    *FOUND
}

fn detect() -> Instructions {
    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    // Before Zen 3, which is family 0x19, AMD's and Hygon's processors take hundreds of cycles for `pdep`.
    let vendor = __cpuid(0).ebx.to_le_bytes();
    let version = __cpuid(1).eax;
    let family = (version >> 8 & 15) + (version >> 20 & 255);
    if !has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt") {
        Instructions::Portable
    } else if [*b"Auth", *b"Hygo"].contains(&vendor) && family < 0x19 {
        Instructions::Avx2
    } else if !has!("avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512vpopcntdq") {
        Instructions::Avx2WithQuickPdep
    } else {
        Instructions::Avx512
    }
}
