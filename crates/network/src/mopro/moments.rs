//! The mean, standard deviation, skewness and excess kurtosis of a score over a shell.

use pulp::{Arch, Simd, WithSimd, bytemuck};

use super::shells::{Shell, insert};

pub type Moments = [f64; 4];

/// Sums always run in this many lanes, so every instruction set adds in the same order and gives the same bits.
const LANES: usize = 8;
/// A spread below this share of the mean is rounding error.
const CONSTANT: f64 = 1e-14;

/// Aligned to a cache line, since a vector that straddles two costs two loads.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Lanes([f64; LANES]);

const ZERO: Lanes = Lanes([0.0; LANES]);

/// For each byte, all bits set in the lanes of its set bits.
static MASKS: [Lanes; 256] = {
    let mut masks = [ZERO; 256];
    let mut cell = 0;
    while cell < 256 * LANES {
        let (byte, lane) = (cell / LANES, cell % LANES);
        masks[byte].0[lane] = f64::from_bits(u64::MAX * (byte as u64 >> lane & 1));
        cell += 1;
    }
    masks
};

/// The values of the 64 genes of one bitset word.
pub type Block = [Lanes; 64 / LANES];

pub struct Score {
    blocks: Vec<Block>,
    known: Vec<u64>,
}

impl Score {
    pub fn new(values: &[f64]) -> Self {
        let (mut blocks, mut known) = (Vec::new(), vec![0; values.len().div_ceil(64)]);
        pack(values.iter().copied(), values.len(), &mut blocks);
        (0..values.len()).filter(|&gene| !values[gene].is_nan()).for_each(|gene| insert(&mut known, gene as u32));
        Self { blocks, known }
    }

    /// `buffer` is scratch space.
    pub fn moments(&self, arch: Arch, shell: &Shell, buffer: &mut Vec<Block>) -> Moments {
        match *shell {
            Shell::Dense { bits } => {
                let words = bits.iter().zip(&self.known).map(|(bits, known)| bits & known);
                arch.dispatch(Masked { blocks: &self.blocks, words })
            }
            Shell::Listed(members) => {
                let value = |gene: usize| self.blocks[gene / 64][gene % 64 / LANES].0[gene % LANES];
                let known =
                    members.iter().map(|member| (member, value(member.gene as usize))).filter(|(_, x)| !x.is_nan());
                let count = pack(known.map(|(member, x)| member.weight() * x), members.len(), buffer);
                let words = (0..count).step_by(64).map(|start| u64::MAX >> 64_usize.saturating_sub(count - start));
                arch.dispatch(Masked { blocks: buffer, words })
            }
        }
    }
}

/// Writes up to `most` values to the start of `blocks`, and counts them.
fn pack(values: impl Iterator<Item = f64>, most: usize, blocks: &mut Vec<Block>) -> usize {
    blocks.resize(blocks.len().max(most.div_ceil(64)), [ZERO; 64 / LANES]);
    let lanes = blocks.as_flattened_mut();
    values.fold(0, |count, value| {
        lanes[count / LANES].0[count % LANES] = value;
        count + 1
    })
}

/// The moments of the values whose bits are set in `words`.
struct Masked<'a, W> {
    blocks: &'a [Block],
    words: W,
}

#[inline(always)]
fn vectors<S: Simd>(lanes: &Lanes) -> &[S::f64s] {
    bytemuck::cast_slice(&lanes.0)
}

#[inline(always)]
fn vectors_mut<S: Simd>(lanes: &mut Lanes) -> &mut [S::f64s] {
    bytemuck::cast_slice_mut(&mut lanes.0)
}

impl<W: Iterator<Item = u64> + Clone> WithSimd for Masked<'_, W> {
    type Output = Moments;

    /// Two passes, because sums of raw powers lose all their digits on nearly equal values.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Moments {
        let width = vectors::<S>(&ZERO).len();
        let (mut sums, mut count) = ([ZERO; 4], 0);
        for (block, word) in self.blocks.iter().zip(self.words.clone()) {
            count += word.count_ones();
            for (byte, &bits) in word.to_le_bytes().iter().enumerate() {
                let (values, mask) = (vectors::<S>(&block[byte]), vectors::<S>(&MASKS[bits as usize]));
                let sum = vectors_mut::<S>(&mut sums[byte % 4]);
                for i in 0..width {
                    sum[i] = simd.add_f64s(sum[i], simd.and_f64s(values[i], mask[i]));
                }
            }
        }
        if count == 0 {
            return [0.0; 4];
        }
        let mean_of = |lanes: Lanes| lanes.0.iter().sum::<f64>() / f64::from(count);
        let centre: f64 = sums.map(mean_of).iter().sum();

        let (mut sums, centres) = ([ZERO; 4], simd.splat_f64s(centre));
        for (block, word) in self.blocks.iter().zip(self.words) {
            for (lanes, bits) in block.iter().zip(word.to_le_bytes()) {
                let (values, mask) = (vectors::<S>(lanes), vectors::<S>(&MASKS[bits as usize]));
                for i in 0..width {
                    let d = simd.and_f64s(simd.sub_f64s(values[i], centres), mask[i]);
                    let square = simd.mul_f64s(d, d);
                    let powers = [d, square, simd.mul_f64s(square, d), simd.mul_f64s(square, square)];
                    for (sum, power) in sums.iter_mut().zip(powers) {
                        let sum = &mut vectors_mut::<S>(sum)[i];
                        *sum = simd.add_f64s(*sum, power);
                    }
                }
            }
        }
        standardise(centre, sums.map(mean_of))
    }
}

/// From the mean powers about `centre`, which misses the true mean by the rounding error `e`.
fn standardise(centre: f64, [e, r2, r3, r4]: [f64; 4]) -> Moments {
    let mean = centre + e;
    let m2 = r2 - e * e;
    let m3 = r3 - 3.0 * e * r2 + 2.0 * e * e * e;
    let m4 = r4 - 4.0 * e * r3 + 6.0 * e * e * r2 - 3.0 * e * e * e * e;
    if m2 <= (CONSTANT * mean) * (CONSTANT * mean) || m2 * m2 < f64::MIN_POSITIVE {
        return [mean, 0.0, 0.0, 0.0];
    }
    let sd = m2.sqrt();
    [mean, sd, m3 / (m2 * sd), m4 / (m2 * m2) - 3.0]
}
