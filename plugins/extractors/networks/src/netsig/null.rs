//! NetSig's null: each neighbour gives way to a random gene of about its degree, and no gene is drawn twice.
//!
//! A dense network needs over a billion picks, most from bins of about 20 genes that are largely used up. So many
//! draws run side by side, each with a bit for every gene, and a pick selects a random set bit without a branch.
//! The loops over lanes are written for the compiler to vectorise. They use integers only, so every processor agrees.

use std::array::from_fn;

use pulp::{Arch, Simd, WithSimd};
use rand::Rng;

use super::bins::{Bin, Bins, Window};
use crate::random::Random;

const LANES: usize = 64;
/// The most genes in a bin for which counting the free ones beats trying blindly. It must be below 256.
const NARROW: usize = 192;
/// Blind tries at a wide bin before its free genes are counted.
const TRIES: usize = 8;

/// A value for each of the draws that run side by side.
type Lanes<T = u32> = [T; LANES];

/// Gives null statistics for one gene, without end.
pub struct Null<'a> {
    bins: &'a Bins,
    /// The bin of each degree among the neighbours, in rising order, and how many have that degree.
    groups: Vec<(&'a Bin, u32)>,
    /// A bit for each place that may be drawn. A spare word at the end lets any window be read as two words.
    allowed: Vec<u32>,
    /// The same, less what each draw has taken.
    free: Vec<Lanes>,
    /// By bin: whether it is known to be used up in every draw.
    spent: Vec<bool>,
    /// How many genes each draw still needs for the group at hand.
    missing: Lanes,
    sums: Lanes<u64>,
    /// How many of `sums` have been given out.
    given: usize,
    random: Random,
    /// The state of a xoshiro128+ generator for each lane.
    state: [Lanes; 4],
}

impl<'a> Null<'a> {
    /// Draws that replace `neighbours` and never take a gene of `barred`.
    pub fn new(bins: &'a Bins, neighbours: &[u32], barred: impl Iterator<Item = u32>, mut random: Random) -> Self {
        let mut degrees: Vec<_> = neighbours.iter().map(|&gene| bins.genes[gene as usize].1).collect();
        degrees.sort_unstable();
        let mut allowed = vec![u32::MAX; bins.genes.len() / 32 + 2];
        barred.map(|gene| bins.genes[gene as usize].0).for_each(|place| allowed[place / 32] &= !(1 << (place % 32)));
        Self {
            bins,
            groups: degrees.chunk_by(|a, b| a == b).map(|group| (&bins.bins[group[0]], group.len() as u32)).collect(),
            free: vec![[0; LANES]; allowed.len()],
            allowed,
            spent: vec![false; bins.bins.len()],
            missing: [0; LANES],
            sums: [0; LANES],
            given: LANES,
            state: from_fn(|_| from_fn(|_| random.next_u32())),
            random,
        }
    }

    /// Fills `sums` with new draws.
    #[inline(always)]
    fn draw(&mut self) {
        for (free, &allowed) in self.free.iter_mut().zip(&self.allowed) {
            *free = [allowed; LANES];
        }
        self.spent.fill(false);
        self.sums = [0; LANES];
        for group in 0..self.groups.len() {
            let (own, size) = self.groups[group];
            self.missing = [size; LANES];
            // A small network can need several passes, or run out of genes.
            let mut before = [0; LANES];
            while !self.pass(&own.route) && self.missing != before {
                before = self.missing;
            }
        }
    }

    /// Takes one gene from each bin in turn, and tells whether every draw then has enough.
    #[inline(always)]
    fn pass(&mut self, route: &[u32]) -> bool {
        for &number in route {
            if self.spent[number as usize] {
                continue;
            }
            let bin = &self.bins.bins[number as usize];
            if bin.places.len() <= NARROW {
                self.spent[number as usize] = !self.pick_narrow(bin);
            } else {
                self.pick_wide(bin);
            }
            if any(&self.missing) == 0 {
                return true;
            }
        }
        false
    }

    /// Picks by rank among the free genes, 32 places at a time, and tells whether any draw had a free gene there.
    #[inline(always)]
    fn pick_narrow(&mut self, bin: &Bin) -> bool {
        let (first, shift) = (bin.places.start / 32, bin.places.start % 32);
        // Two shifts, since one by 32 is not defined.
        let read = |low: u32, high: u32, window: &Window| (low >> shift | high << 1 << (31 - shift)) & window.mask;
        let mut counts = [0; LANES];
        for (window, words) in bin.windows.iter().zip(self.free[first..].windows(2)) {
            for (lane, count) in counts.iter_mut().enumerate() {
                *count += bit_counts(read(words[0][lane], words[1][lane], window))[0];
            }
        }
        let any_free = any(&counts) != 0;
        for (count, &missing) in counts.iter_mut().zip(&self.missing) {
            *count = if missing > 0 { *count } else { 0 };
        }
        if any(&counts) == 0 {
            return any_free;
        }

        let (mut ranks, [s0, s1, s2, s3]) = ([0; LANES], &mut self.state);
        for lane in 0..LANES {
            let (a, b, c, d) = (s0[lane], s1[lane], s2[lane] ^ s0[lane], s3[lane] ^ s1[lane]);
            let rank = ((a.wrapping_add(s3[lane]) >> 8) * counts[lane]) >> 24;
            (s0[lane], s1[lane], s2[lane], s3[lane]) = (a ^ d, b ^ c, c ^ b << 9, d.rotate_left(11));
            ranks[lane] = if counts[lane] > 0 { rank } else { u32::MAX };
            self.missing[lane] -= u32::from(counts[lane] > 0);
        }
        for (window, word) in bin.windows.iter().zip(first..) {
            let Some([low, high]) = self.free[word..].first_chunk_mut() else { break };
            let mut picks = [0; LANES];
            for lane in 0..LANES {
                let free = read(low[lane], high[lane], window);
                picks[lane] = nth_bit(free, ranks[lane]);
                // After a pick this wraps, to a rank that no later window has.
                ranks[lane] = ranks[lane].wrapping_sub(bit_counts(free)[0]);
                low[lane] ^= picks[lane] << shift;
                high[lane] ^= picks[lane] >> 1 >> (31 - shift);
            }
            for &(bit, evidence) in &window.evidence {
                for (sum, &pick) in self.sums.iter_mut().zip(&picks) {
                    *sum += if pick == bit { evidence } else { 0 };
                }
            }
        }
        true
    }

    /// A wide bin is seldom much used, so a blind try nearly always finds a free gene.
    #[inline(always)]
    fn pick_wide(&mut self, bin: &Bin) {
        let (mut random, places) = (self.random.clone(), &bin.places);
        for lane in 0..LANES {
            if self.missing[lane] == 0 {
                continue;
            }
            let is_free = |place: &usize| self.free[place / 32][lane] >> (place % 32) & 1 == 1;
            let mut below = |count| oncoprop_stats::below(random.next_u32(), count);
            let blind = (0..TRIES).map(|_| places.start + below(places.len())).find(is_free);
            let free = || places.clone().filter(is_free);
            if let Some(place) = blind.or_else(|| free().nth(below(free().count()))) {
                self.free[place / 32][lane] ^= 1 << (place % 32);
                self.sums[lane] += self.bins.evidence[place];
                self.missing[lane] -= 1;
            }
        }
        self.random = random;
    }
}

impl Iterator for Null<'_> {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        if self.given == LANES {
            Arch::new().dispatch(&mut *self);
            self.given = 0;
        }
        self.given += 1;
        Some(self.sums[self.given - 1])
    }
}

/// Compiles [`Null::draw`] for each instruction set.
impl WithSimd for &mut Null<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        self.draw();
    }
}

#[inline(always)]
fn any(lanes: &Lanes) -> u32 {
    let mut bits = 0;
    for lane in lanes {
        bits |= lane;
    }
    bits
}

/// The number of set bits in the word, then in each of its runs of 16, 8, 4, 2 and 1.
#[inline(always)]
fn bit_counts(bits: u32) -> [u32; 6] {
    let twos = bits - (bits >> 1 & 0x5555_5555);
    let fours = (twos & 0x3333_3333) + (twos >> 2 & 0x3333_3333);
    let eights = (fours + (fours >> 4)) & 0x0f0f_0f0f;
    let halves = (eights + (eights >> 8)) & 0x00ff_00ff;
    [(halves + (halves >> 16)) & 0xff, halves, eights, fours, twos, bits]
}

/// The set bit of this rank, counted from 0, or 0 if there are too few.
#[inline(always)]
fn nth_bit(bits: u32, rank: u32) -> u32 {
    let [all, halves, eights, fours, twos, ones] = bit_counts(bits);
    let (mut left, mut at) = (rank, 0);
    for (counts, width) in [(halves, 16), (eights, 8), (fours, 4), (twos, 2), (ones, 1)] {
        let below = counts >> at & ((1 << width) - 1);
        at += if left >= below { width } else { 0 };
        left -= if left >= below { below } else { 0 };
    }
    u32::from(rank < all) << at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_give_the_set_bits_in_order_and_then_nothing() {
        let mut random = crate::random::stream(0, 0);
        for bits in [0, 1, 1 << 31, u32::MAX].into_iter().chain((0..200).map(|_| random.next_u32())) {
            let expected = (0..32).map(|at| bits & 1 << at).filter(|&bit| bit != 0).chain([0; 40]);
            assert!((0..40).map(|rank| nth_bit(bits, rank)).eq(expected.take(40)), "{bits:b}");
            assert_eq!(nth_bit(bits, u32::MAX), 0);
        }
    }
}
