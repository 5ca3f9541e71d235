//! Pairs of tumours that share too many rare mutations to be of two people. Each is compared with only a few others, so
//! the work grows with the mutations.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::Call;
use crate::calls::by_site;

/// A tumour's likely relatives are those near it in the lists of its rarest sites.
const RAREST_SITES: usize = 64;
const EACH_SIDE: usize = 4;
const COMPARED: usize = 3;
/// The shares of one sample's mutations that another of the same tumour may have.
const KEPT: [f64; 3] = [0.1, 0.3, 0.8];
/// A site that only the two have would be in about this many other tumours of a second such cohort.
const UNSEEN: f64 = 0.2;
/// The log odds, over all pairs, from which two are joined.
const LEAST_EVIDENCE: f64 = 4.0;

struct Sharing {
    /// The gene and the tumours of each site that several have.
    sites: Vec<(u32, Vec<u32>)>,
    /// Each tumour's places in `sites`, in order.
    shared: Vec<Vec<u32>>,
    loads: Vec<usize>,
    tumours: f64,
    mean_load: f64,
}

/// The calls are sorted, and `tumours` has the tumour of each sample. Only the `open` ones are paired.
pub fn pairs(calls: &[Call], tumours: &[u32], open: &[bool]) -> Vec<(usize, usize)> {
    let sharing = &Sharing::of(calls, tumours, open.len());
    let of_tumour = |a: usize| {
        let related = sharing.nearest(a).into_iter().filter(move |&b| open[b] && sharing.are_one(a, b));
        related.map(move |b| (a, b))
    };
    (0..open.len()).into_par_iter().filter(|&a| open[a]).flat_map_iter(of_tumour).collect()
}

impl Sharing {
    fn of(calls: &[Call], tumours: &[u32], count: usize) -> Self {
        let (mut sites, mut shared, mut loads) = (Vec::new(), vec![Vec::new(); count], vec![0; count]);
        let mut carriers = Vec::new();
        for site in by_site(calls) {
            carriers.clear();
            carriers.extend(site.iter().map(|call| tumours[call.owner as usize]));
            carriers.sort_unstable();
            carriers.dedup();
            carriers.iter().for_each(|&tumour| loads[tumour as usize] += 1);
            if carriers.len() > 1 {
                carriers.iter().for_each(|&tumour| shared[tumour as usize].push(sites.len() as u32));
                sites.push((site[0].gene, carriers.clone()));
            }
        }
        let tumours = loads.iter().filter(|&&load| load > 0).count() as f64;
        Self { sites, shared, tumours, mean_load: loads.iter().sum::<usize>() as f64 / tumours, loads }
    }

    fn carriers(&self, site: u32) -> &[u32] {
        &self.sites[site as usize].1
    }

    fn nearest(&self, tumour: usize) -> Vec<usize> {
        let mut sites = self.shared[tumour].clone();
        sites.sort_by_key(|&site| self.carriers(site).len());
        let mut met: Vec<u32> = Vec::new();
        for carriers in sites.into_iter().take(RAREST_SITES).map(|site| self.carriers(site)) {
            let own = carriers.partition_point(|&other| (other as usize) < tumour);
            let around = &carriers[own.saturating_sub(EACH_SIDE)..carriers.len().min(own + EACH_SIDE + 1)];
            met.extend(around.iter().filter(|&&other| other as usize != tumour));
        }
        met.sort_unstable();
        let mut often: Vec<&[u32]> = met.chunk_by(|a, b| a == b).collect();
        often.sort_by_key(|times| Reverse(times.len()));
        often.into_iter().take(COMPARED).map(|times| times[0] as usize).collect()
    }

    fn are_one(&self, a: usize, b: usize) -> bool {
        let (small, large) = if (self.loads[a], a) < (self.loads[b], b) { (a, b) } else { (b, a) };
        let is_in_both = |site: &u32| self.shared[large].binary_search(site).is_ok();
        let mut both: Vec<u32> = self.shared[small].iter().copied().filter(is_in_both).collect();
        let count = both.len();
        // A relapse may keep little of its primary. But a contaminated sample has a little of several others.
        let is_only = count >= 5 && 12 * count >= self.loads[small] && 5 * count >= 4 * self.shared[large].len();
        let is_much = 2 * count >= self.loads[small] || 5 * count >= self.loads[large] || is_only;
        // Inherited variants and artefacts are shared with everyone alike.
        let is_particular = 2 * count >= self.shared[small].len() && 4 * count >= self.shared[large].len();
        // One event can be called as several in a gene.
        both.dedup_by_key(|site| self.sites[*site as usize].0);
        if !is_much || !is_particular || both.len() < 2 {
            return false;
        }
        let burden = (self.loads[large] as f64 / self.mean_load).max(1.0);
        let chance = |site: u32| {
            let others = self.carriers(site).len() as f64 - 2.0;
            (burden * (others + UNSEEN) / (self.tumours - 2.0 + 2.0 * UNSEEN)).min(1.0)
        };
        let evidence = |kept: f64| {
            let shared: f64 = both.iter().map(|&site| (kept / chance(site) + 1.0 - kept).ln()).sum();
            shared + (self.loads[small] - count) as f64 * (1.0 - kept).ln()
        };
        KEPT.into_iter().any(|kept| evidence(kept) - (self.tumours.powi(2) / 2.0).ln() > LEAST_EVIDENCE)
    }
}
