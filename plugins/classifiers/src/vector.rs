//! Vector kernels. The instruction set is chosen at run time.

use pulp::{Arch, Simd, WithSimd};

/// Compiles `body` for each instruction set and runs the best. What it calls must be `#[inline(always)]`.
///
/// The compiler may not reorder or fuse floating-point operations, so every set gives the same bits.
macro_rules! vectorised {
    ($body:expr) => {
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorised;

/// Adds `factor` times `values` to `sums`.
pub fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    vectorised!(sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value));
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    dots([a], b)[0]
}

/// The dot product of each of `many` with `one`, which is read only once.
pub fn dots<const N: usize>(many: [&[f64]; N], one: &[f64]) -> [f64; N] {
    Arch::new().dispatch(Dots(many, one))
}

struct Dots<'a, const N: usize>([&'a [f64]; N], &'a [f64]);

impl<const N: usize> WithSimd for Dots<'_, N> {
    type Output = [f64; N];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f64; N] {
        let Self(many, one) = self;
        let (head, tail) = S::as_simd_f64s(one);
        let (mut heads, mut sums) = ([head; N], [simd.splat_f64s(0.0); N]);
        for k in 0..N {
            let (own_head, own_tail) = S::as_simd_f64s(&many[k][..one.len()]);
            heads[k] = &own_head[..head.len()];
            sums[k] = simd.mul_f64s(simd.partial_load_f64s(own_tail), simd.partial_load_f64s(tail));
        }
        for (i, &x) in head.iter().enumerate() {
            for k in 0..N {
                sums[k] = simd.mul_add_e_f64s(heads[k][i], x, sums[k]);
            }
        }
        let mut totals = [0.0; N];
        for k in 0..N {
            totals[k] = simd.reduce_sum_f64s(sums[k]);
        }
        totals
    }
}
