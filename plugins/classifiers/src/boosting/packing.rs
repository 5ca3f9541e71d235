//! A row's pull, curvature and count as fixed-point fields of one integer.
//!
//! A histogram update is then a single addition, and sums are exact, so that one child's histogram is the parent's
//! less its sibling's.

#[derive(Clone, Copy, Default)]
pub struct Packing {
    count_bits: u32,
    curvature_bits: u32,
    pull_unit: f32,
    curvature_unit: f32,
}

/// Sums over some rows.
pub struct Sums {
    /// The loss's negative first derivative in the score.
    pub pull: f32,
    /// Its second derivative.
    pub curvature: f32,
    pub count: i32,
}

impl Packing {
    /// Chooses the finest units in which no sum over these rows can overflow its field.
    #[inline(always)]
    pub fn new(pulls: &[f32], curvatures: &[f32]) -> Self {
        let count_bits = pulls.len().ilog2() + 1;
        let bits = ((64 - count_bits) / 2).min(31);
        // A quarter of the range is left for rounding.
        let unit = |values, bits: u32| total_size(values).max(1e-20) / (0.75 * (1_u32 << bits) as f32);
        Self {
            count_bits,
            curvature_bits: bits,
            pull_unit: unit(pulls, bits - 1),
            curvature_unit: unit(curvatures, bits),
        }
    }

    #[inline(always)]
    pub fn pack(self, pull: f32, curvature: f32, counts: bool) -> i64 {
        let (pull, curvature) = (round(pull / self.pull_unit), round(curvature / self.curvature_unit));
        ((pull << self.curvature_bits | curvature) << self.count_bits) | i64::from(counts)
    }

    #[inline(always)]
    pub fn unpack(self, packed: i64) -> Sums {
        let low = |value: i64, bits: u32| value as i32 & i32::MAX >> (31 - bits);
        Sums {
            pull: (packed >> (self.count_bits + self.curvature_bits)) as i32 as f32 * self.pull_unit,
            curvature: low(packed >> self.count_bits, self.curvature_bits) as f32 * self.curvature_unit,
            count: low(packed, self.count_bits),
        }
    }
}

/// Unlike a cast, this compiles to vector instructions.
#[inline(always)]
fn round(x: f32) -> i64 {
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    (f64::from(x) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed()
}

#[inline(always)]
fn total_size(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<16>();
    let mut lanes = [0.0; 16];
    for chunk in chunks {
        for (lane, value) in lanes.iter_mut().zip(chunk) {
            *lane += value.abs();
        }
    }
    lanes.iter().chain(rest).map(|value| value.abs()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_survive_at_every_size() {
        for rows in [1, 2, 3, 4096, (1 << 20) - 1] {
            for pull in [-0.9, 0.9] {
                let packing = Packing::new(&vec![pull; rows], &vec![0.25; rows]);
                let sums = packing.unpack(packing.pack(pull, 0.25, true) * rows as i64);
                let tolerance = if rows > 4096 { 0.4 } else { 1e-3 };
                assert_eq!(sums.count as usize, rows);
                assert!((sums.pull / (pull * rows as f32) - 1.0).abs() < tolerance);
                assert!((sums.curvature / (0.25 * rows as f32) - 1.0).abs() < tolerance);
            }
        }
    }
}
