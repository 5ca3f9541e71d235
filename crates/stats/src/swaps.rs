//! Random matrices of genes by patients that keep each gene's and each patient's number of events.

/// Scales random bits to a number below `count`. The bias, under `count` in 2^32, is not worth a branch in hot loops.
#[inline]
pub fn below(bits: u32, count: usize) -> usize {
    ((u64::from(bits) * count as u64) >> 32) as usize
}

/// The events, both as bits and as a list.
#[derive(Clone)]
pub struct EventMatrix {
    bits: Vec<u64>,
    /// Of each gene.
    words: usize,
    /// The first word of each event's gene, and its patient.
    events: Vec<(u32, u32)>,
}

impl EventMatrix {
    /// MEMo's swap attempts for each event, which take a chain away from the real matrix.
    pub const BURN_IN: usize = 100;

    /// Each gene comes as its distinct patients, which are numbered below `patients`.
    pub fn new(genes: impl IntoIterator<Item = impl IntoIterator<Item = usize>>, patients: usize) -> Self {
        let (mut bits, mut events, words) = (Vec::new(), Vec::new(), patients.div_ceil(64));
        for gene in genes {
            let start = bits.len();
            bits.resize(start + words, 0);
            for patient in gene {
                bits[start + patient / 64] |= 1 << (patient % 64);
                events.push((start as u32, patient as u32));
            }
        }
        Self { bits, words, events }
    }

    /// Lets random pairs of events trade patients, unless either gene has the other patient already. It tries `swaps`
    /// times for each event.
    pub fn shuffle(&mut self, swaps: usize, mut random: impl FnMut() -> u64) {
        let (bits, events) = (&mut self.bits[..], &mut self.events[..]);
        let word = |gene: u32, patient: u32| (gene + patient / 64) as usize;
        for _ in 0..swaps * events.len() {
            let draw = random();
            let [i, j] = [draw, draw >> 32].map(|bits| below(bits as u32, events.len()));
            let ((a, b), (c, d)) = (events[i], events[j]);
            // A refusal is hard to predict, so it is a mask and not a branch.
            let allowed = !(bits[word(a, d)] >> (d % 64) | bits[word(c, b)] >> (b % 64)) & 1;
            for (gene, patient) in [(a, b), (a, d), (c, b), (c, d)] {
                bits[word(gene, patient)] ^= allowed << (patient % 64);
            }
            let change = (b ^ d) * allowed as u32;
            (events[i].1, events[j].1) = (b ^ change, d ^ change);
        }
    }

    /// The patients with an event in any of these genes.
    #[inline]
    pub fn covered(&self, genes: &[usize]) -> u32 {
        let union = |word: usize| genes.iter().fold(0, |all, gene| all | self.bits[gene * self.words + word]);
        (0..self.words).map(|word| union(word).count_ones()).sum()
    }
}
