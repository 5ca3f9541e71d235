//! Boosting's splits: the cut on any axis whose Newton step lowers the log loss most.

use oncoprop_plugin::{Result, Settings};

use super::packing::{Packing, Sums};
use crate::labels;
use crate::tree::{Cut, Rule, Sample};
use crate::vector::{CHUNK, Greatest, exp, vectorised};

/// With this few, the histograms of dozens of axes fit in the fastest cache.
pub const BINS: usize = 64;
/// The axes in a block of the histogram. Their bins interleave, so that a byte indexes the block.
const LANES: usize = CHUNK / BINS;
/// The blocks filled in one pass over the rows: 24 KiB.
const BLOCKS_AT_ONCE: usize = 12;
/// A side with less curvature would take a wild step.
const MIN_CURVATURE: f32 = 1e-3;

/// For each axis and bin, the packed sums of the rows in that bin or below.
type Histogram = Vec<[i64; CHUNK]>;

pub struct Node {
    total: i64,
    levels_left: usize,
    /// Absent if the node must be a leaf.
    histogram: Option<Histogram>,
    /// The sums to the left of the chosen cut.
    left: i64,
}

pub struct NewtonCuts {
    learning_rate: f32,
    depth: usize,
    min_leaf: i32,
    l2: f32,
    blocks: usize,
    /// For each row and block, where the row falls on each of the block's axes.
    slots: Vec<[u8; LANES]>,
    /// +1 for a positive and −1 for a negative.
    signs: Vec<f32>,
    scores: Vec<f32>,
    pulls: Vec<f32>,
    curvatures: Vec<f32>,
    packing: Packing,
    packed: Vec<i64>,
    spare: Vec<Histogram>,
}

impl NewtonCuts {
    pub fn new(sample: &Sample, labels: &[bool], prior: f64, settings: &Settings) -> Result<Self> {
        let (rows, blocks) = (sample.rows(), sample.bins.len().div_ceil(LANES));
        let mut slots = vec![std::array::from_fn(|lane| lane as u8); rows * blocks];
        for (axis, bins) in sample.bins.iter().enumerate() {
            for (row, &bin) in slots.chunks_mut(blocks).zip(bins) {
                row[axis / LANES][axis % LANES] += bin * LANES as u8;
            }
        }
        Ok(Self {
            learning_rate: settings.number("learning_rate")? as f32,
            depth: settings.integer("depth")?,
            min_leaf: settings.integer("min_leaf")? as i32,
            l2: settings.number("l2")? as f32,
            blocks,
            slots,
            signs: labels.iter().map(|&label| labels::sign(label) as f32).collect(),
            scores: vec![prior as f32; rows],
            pulls: vec![0.0; rows],
            curvatures: vec![0.0; rows],
            packing: Packing::default(),
            packed: vec![0; rows],
            spare: Vec::new(),
        })
    }

    /// Starts a round from the scores so far. Rows of weight 0 have no say, but their scores are kept up.
    pub fn root(&mut self, weights: &[f32], rows: &[u32]) -> Node {
        let (signs, scores) = (&self.signs[..weights.len()], &self.scores[..weights.len()]);
        let (pulls, curvatures) = (&mut self.pulls[..weights.len()], &mut self.curvatures[..weights.len()]);
        let packed = &mut self.packed[..weights.len()];
        self.packing = vectorised!(differentiate(signs, scores, weights, pulls, curvatures, packed));
        let histogram = self.histogram(rows);
        Node { total: histogram[0][CHUNK - 1], levels_left: self.depth, histogram: Some(histogram), left: 0 }
    }

    fn histogram(&mut self, rows: &[u32]) -> Histogram {
        let mut histogram = self.spare.pop().unwrap_or_default();
        histogram.clear();
        histogram.resize(self.blocks, [0; CHUNK]);
        for (pass, blocks) in histogram.chunks_mut(BLOCKS_AT_ONCE).enumerate() {
            fill(blocks, rows, &self.packed, &self.slots[pass * BLOCKS_AT_ONCE..], self.blocks);
            vectorised!(blocks.iter_mut().for_each(accumulate));
        }
        histogram
    }
}

#[inline(always)]
fn differentiate(
    signs: &[f32],
    scores: &[f32],
    weights: &[f32],
    pulls: &mut [f32],
    curvatures: &mut [f32],
    packed: &mut [i64],
) -> Packing {
    for row in 0..weights.len() {
        let odds = exp(signs[row] * scores[row]);
        let wrong = 1.0 / (1.0 + odds);
        pulls[row] = weights[row] * signs[row] * wrong;
        curvatures[row] = weights[row] * wrong * (odds * wrong);
    }
    let packing = Packing::new(pulls, curvatures);
    for row in 0..weights.len() {
        packed[row] = packing.pack(pulls[row], curvatures[row], weights[row] > 0.0);
    }
    packing
}

/// Most of a fit's time is spent here.
#[inline(never)]
fn fill(blocks: &mut [[i64; CHUNK]], rows: &[u32], packed: &[i64], slots: &[[u8; LANES]], stride: usize) {
    for &row in rows {
        let (value, slots) = (packed[row as usize], &slots[row as usize * stride..][..blocks.len()]);
        for (block, &slots) in blocks.iter_mut().zip(slots) {
            for slot in slots {
                block[usize::from(slot)] += value;
            }
        }
    }
}

#[inline(always)]
fn accumulate(block: &mut [i64; CHUNK]) {
    let mut sums = [0; LANES];
    for bin in block.as_chunks_mut::<LANES>().0 {
        sums = std::array::from_fn(|lane| sums[lane] + bin[lane]);
        *bin = sums;
    }
}

impl Rule for NewtonCuts {
    type Node = Node;

    fn cut(&mut self, node: &mut Node, _: &[u32]) -> Option<Cut> {
        let histogram = node.histogram.as_ref()?;
        let (packing, l2, min_leaf) = (self.packing, self.l2, self.min_leaf);
        let (packed_total, total) = (node.total, packing.unpack(node.total));
        let merit = move |sums: &Sums| sums.pull * sums.pull / (sums.curvature + l2);
        let allowed = move |sums: &Sums| (sums.count >= min_leaf) & (sums.curvature >= MIN_CURVATURE);
        let unsplit = merit(&total);
        let mut greatest = Greatest::NONE;
        vectorised!(for (index, block) in histogram.iter().enumerate() {
            greatest.offer(
                index,
                #[inline(always)]
                move |slot| {
                    let (left, right) = (packing.unpack(block[slot]), packing.unpack(packed_total - block[slot]));
                    let gain = merit(&left) + merit(&right) - unsplit;
                    if allowed(&left) & allowed(&right) { gain } else { 0.0 }
                },
            );
        });
        // A smaller gain is rounding error.
        let best = greatest.above(1e-6 * unsplit).filter(|_| allowed(&total))?;
        let (block, slot) = (best / CHUNK, best % CHUNK);
        node.left = histogram[block][slot];
        Some(Cut { axis: block * LANES + slot % LANES, bin: (slot / LANES) as u8 })
    }

    fn children(&mut self, node: Node, left: &[u32], right: &[u32]) -> [Node; 2] {
        let levels_left = node.levels_left - 1;
        let child = |total| Node { total, levels_left, histogram: None, left: 0 };
        let mut children = [child(node.left), child(node.total - node.left)];
        let (sides, smaller) = ([left, right], usize::from(right.len() < left.len()));
        let may_split = sides.map(|rows| levels_left > 0 && rows.len() >= 2 * self.min_leaf as usize);
        match node.histogram {
            Some(mut large) if may_split[1 - smaller] => {
                let small = self.histogram(sides[smaller]);
                let pairs = large.as_flattened_mut().iter_mut().zip(small.as_flattened());
                vectorised!(pairs.for_each(|(large, small)| *large -= small));
                children[1 - smaller].histogram = Some(large);
                if may_split[smaller] {
                    children[smaller].histogram = Some(small);
                } else {
                    self.spare.push(small);
                }
            }
            unused => self.spare.extend(unused),
        }
        children
    }

    fn leaf(&mut self, node: Node, rows: &[u32]) -> f64 {
        self.spare.extend(node.histogram);
        let sums = self.packing.unpack(node.total);
        let step = self.learning_rate * sums.pull / (sums.curvature + self.l2).max(MIN_CURVATURE);
        rows.iter().for_each(|&row| self.scores[row as usize] += step);
        step.into()
    }
}
