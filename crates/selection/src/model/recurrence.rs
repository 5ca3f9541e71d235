//! How many patients share a passenger site. The cohort itself shows this: where artefacts recur, recurrence proves less.

use crate::tally::{MISSENSE, SILENT, Site, Tallies};

/// Missense sites at CpGs have a place of their own after the classes.
const KINDS: usize = 7;
/// The exponents of the power laws by which artefacts recur.
const EXPONENTS: [f64; 4] = [5.0, 3.5, 2.5, 1.5];
/// Imagined sites of each law: single, shared by chance, and the power laws.
const PRIOR: [f64; 6] = [20.0, 0.3, 0.2, 0.1, 0.1, 0.02];
/// The same for mixed sites: shared by chance, and a steep power law.
const MIXED_PRIOR: [f64; 2] = [18.0, 2.0];
/// The power laws fade beyond this share of the patients, where drivers' hotspots go on.
const REACH: f64 = 0.08;
/// How much of a site that is known to recur for no good reason follows the law of a noisy gene.
const SUSPECT: f64 = 0.3;
/// The least chance that a site which one patient has is also another's, by chance alone.
const LEAST_AGAIN: f64 = 0.04;

/// A probability for each number of patients, from 1.
type Law = Vec<f64>;

pub struct Recurrence {
    /// For each kind, the sites whose patients all have one change.
    uniform: [Law; KINDS],
    /// Sites with different changes, which only chance makes, and each kind's share of them.
    mixed: Law,
    mixed_share: [f64; KINDS],
    /// The recurring sites of a noisy gene, and the share of its missense ones that are mixed.
    noisy: Law,
    noisy_mixed: f64,
}

fn kind(site: &Site) -> usize {
    if site.is_at_cpg { KINDS - 1 } else { site.class }
}

impl Recurrence {
    pub fn fit(tallies: &Tallies, neutral: &[f64]) -> Self {
        let most = tallies.patients.max(2);
        let fading = |n: f64| (-(n / (4.0 + REACH * most as f64)).powi(2)).exp();
        let mut histograms: [Vec<f64>; KINDS] = std::array::from_fn(|_| vec![0.0; most]);
        let (mut mixed, mut mixed_histogram) = ([0.0; KINDS], vec![0.0; most]);
        let (mut sites, mut crowding) = (1.0, 0.0);
        for (gene, weight) in tallies.genes.iter().zip(neutral) {
            for site in &gene.sites {
                // A new driver's hotspot must not be its own proof that such artefacts are common.
                let is_hotspot = site.class == MISSENSE && site.patients > 2;
                let weight = if is_hotspot { weight * fading(site.patients as f64) } else { *weight };
                let histogram = if site.is_mixed { &mut mixed_histogram } else { &mut histograms[kind(site)] };
                histogram[site.patients - 1] += weight;
                mixed[kind(site)] += weight * f64::from(site.is_mixed);
                (sites, crowding) = (sites + weight, crowding + weight * site.crowding);
            }
        }
        let missense = [MISSENSE, KINDS - 1];
        let shared: f64 = missense.iter().flat_map(|&kind| &histograms[kind][1..]).sum();
        let all_mixed: f64 = mixed.iter().sum();
        // Silent sites are never selected, so they are the surest guide to the artefacts among missense ones.
        let silent = histograms[SILENT].clone();
        histograms[MISSENSE].iter_mut().zip(silent).for_each(|(own, silent)| *own += silent / 2.0);

        let shared_law =
            |shape: &dyn Fn(f64) -> f64| normalised((1..=most).map(|n| if n > 1 { shape(n as f64) } else { 0.0 }));
        let again = (crowding / sites).max(LEAST_AGAIN);
        let chance = shared_law(&|n| again.powf(n));
        let mut laws = vec![normalised((1..=most).map(|n| f64::from(n == 1))), chance.clone()];
        laws.extend(EXPONENTS.map(|exponent| shared_law(&|n| n.powf(-exponent) * fading(n))));

        let mixed_share: [f64; KINDS] = std::array::from_fn(|kind| match missense.contains(&kind) {
            true => (mixed[kind] + 0.2) / (histograms[kind].iter().sum::<f64>() + mixed[kind] + 20.0),
            false => 0.0,
        });
        // Only repeats, which give indels and false splice sites, recur by the heaviest law.
        let has_heaviest = |kind: usize| kind > oncoprop_genome::Effect::Nonsense.class() && !missense.contains(&kind);
        let uniform =
            |kind: usize| mixture(&laws[..laws.len() - usize::from(!has_heaviest(kind))], &PRIOR, &histograms[kind]);
        Self {
            uniform: std::array::from_fn(uniform),
            mixed: mixture(&[chance, shared_law(&|n| n.powi(-6) * fading(n))], &MIXED_PRIOR, &mixed_histogram),
            mixed_share,
            noisy: shared_law(&|n| n.powf(-2.5) * fading(n)),
            noisy_mixed: (all_mixed + 0.5) / (shared + all_mixed + 5.0),
        }
    }

    /// The probability of a passenger site's number of patients, in a gene with this share of noisy sites.
    pub fn of(&self, site: &Site, noise: f64) -> f64 {
        let (index, mixed) = (site.patients - 1, self.mixed_share[kind(site)]);
        let (usual, noisy) = match site.is_mixed {
            true => (mixed * self.mixed[index], self.noisy_mixed * self.noisy[index]),
            false => {
                let uniform = if site.class == MISSENSE { 1.0 - self.noisy_mixed } else { 1.0 };
                ((1.0 - mixed) * self.uniform[kind(site)][index], uniform * self.noisy[index])
            }
        };
        // In a very large cohort chance alone fills a gene's residues, and the more so the higher its own rate is.
        let crowded = (10.0 * site.crowding.powi(2)).min(0.5);
        let by_chance = || (1.0 - site.crowding) * site.crowding.powi(index as i32) * site.variety();
        let usual = if crowded > 0.01 { (1.0 - crowded) * usual + crowded * by_chance() } else { usual };
        let suspect = SUSPECT * site.place.suspect;
        let usual = (1.0 - suspect) * usual + suspect * if index == 0 { 0.75 } else { 0.25 * noisy };
        (1.0 - noise) * usual + noise * noisy
    }
}

fn normalised(values: impl Iterator<Item = f64>) -> Law {
    let values: Vec<f64> = values.collect();
    let sum: f64 = values.iter().sum();
    values.into_iter().map(|value| value / sum).collect()
}

/// The mixture of `laws` that fits the histogram, by expectation and maximisation.
fn mixture(laws: &[Law], prior: &[f64], histogram: &[f64]) -> Law {
    let seen: Vec<(usize, f64)> = histogram.iter().copied().enumerate().filter(|it| it.1 > 0.0).collect();
    let at = |shares: &[f64], index: usize| laws.iter().zip(shares).map(|(law, share)| law[index] * share).sum::<f64>();
    let mut shares = normalised(laws.iter().map(|_| 1.0));
    for _ in 0..60 {
        let sites = |law: usize| {
            seen.iter().map(|&(index, count)| count * shares[law] * laws[law][index] / at(&shares, index)).sum::<f64>()
        };
        shares = normalised((0..laws.len()).map(|law| sites(law) + prior[law]));
    }
    (0..histogram.len()).map(|index| at(&shares, index)).collect()
}
