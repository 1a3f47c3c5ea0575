//! A vector of floats, as wide as a layer. There are two dot products, because the order of summing affects the
//! rounding, and each network must keep its order to reproduce its shipped file.

#[derive(Clone, Copy)]
pub(super) struct Vector<const N: usize>(pub(super) [f32; N]);

impl<const N: usize> Vector<N> {
    pub(super) const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    pub(super) fn add(&mut self, factor: f32, other: &Self) {
        for (lane, other) in self.0.iter_mut().zip(&other.0) {
            *lane += factor * other;
        }
    }

    #[inline(always)]
    pub(super) fn with(mut self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for (lane, &other) in self.0.iter_mut().zip(&other.0) {
            *lane = combine(*lane, other);
        }
        self
    }

    /// The dot product, summed by folding the vector in halves. That order suits SIMD, and is the same on every
    /// processor.
    #[inline(always)]
    pub(super) fn dot_by_halves(&self, other: &Self) -> f32 {
        let Self(mut products) = self.with(other, |a, b| a * b);
        let mut half = N / 2;
        while half > 0 {
            for lane in 0..half {
                products[lane] += products[lane + half];
            }
            half /= 2;
        }
        products[0]
    }

    /// The dot product, summed in 16 lanes and then by halves. The order is fixed, so every processor gets the same
    /// result.
    #[inline(always)]
    pub(super) fn dot_by_sixteens(&self, other: &Self) -> f32 {
        let mut sums = [0.0; 16];
        for (ours, theirs) in self.0.as_chunks::<16>().0.iter().zip(other.0.as_chunks::<16>().0) {
            for lane in 0..16 {
                sums[lane] += ours[lane] * theirs[lane];
            }
        }
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                sums[lane] += sums[lane + half];
            }
        }
        sums[0]
    }
}
