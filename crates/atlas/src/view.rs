//! The atlas as a run may see it: its cohorts summed, without those that are left out.

use oncoprop_base::{RecordBatch, Result};
use oncoprop_genome::{ByClass, Effect};
use oncoprop_inputs::Drivers;
use oncoprop_selection::{
    Elsewhere, Gene, MODES, Missense, Modes, Neighbours, Protein, Spectrum, USUAL_MODES, log_sum, probability, table,
};
use rayon::prelude::*;

use crate::Content;
use crate::content::{Cohort, FACTOR_STEP};

/// The log odds that a gene drives some cancer, before any cohort is seen.
const SELECTED: f64 = -4.0;
/// The shares of the cohorts that such a gene drives, each with its probability, and the share for any other gene.
const REACHES: [(f64, f64); 3] = [(0.03, 0.6), (0.1, 0.3), (0.3, 0.1)];
const STRAY: f64 = 3e-4;
/// The usual ways of driving count for as much as this many cohorts in which the gene drives.
const USUAL_COHORTS: f64 = 0.6;

pub struct View<'a> {
    pub(crate) content: &'a Content,
    /// For each of the atlas's cohorts.
    pub(crate) is_kept: Vec<bool>,
    /// Whether it has only the proteins and their order.
    pub(crate) is_bare: bool,
    /// For each gene, the probability that it drives some cancer, and the expected number of these cohorts that it drives.
    selected: Vec<f64>,
    pub(crate) cancers: Vec<f64>,
}

impl Content {
    pub fn view(&self, left_out: &[String]) -> View<'_> {
        View::new(self, self.cohorts.iter().map(|cohort| !left_out.contains(&cohort.name)).collect(), false)
    }

    /// Facts about the genome, and nothing that any cohort, list of drivers or network says.
    pub fn bare(&self) -> View<'_> {
        View::new(self, vec![false; self.cohorts.len()], true)
    }
}

/// The probability that a gene drives one cohort, from its stored factor there.
fn drives(factor: i8, selected: f64) -> f64 {
    probability(f64::from(factor) * FACTOR_STEP + (0.001 + 0.08 * selected).ln())
}

impl<'a> View<'a> {
    fn new(content: &'a Content, is_kept: Vec<bool>, is_bare: bool) -> Self {
        let mut view = Self { content, is_kept, is_bare, selected: Vec::new(), cancers: Vec::new() };
        let factors = |gene: usize| view.cohorts().map(move |cohort| cohort.factors[gene]);
        // Each cohort's log-likelihood, by its stored factor, for a gene that drives this share of the cohorts.
        let table = |share: f64| -> [f64; 256] {
            std::array::from_fn(|byte| {
                log_sum((-share).ln_1p(), share.ln() + f64::from(byte as u8 as i8) * FACTOR_STEP)
            })
        };
        let (stray, reaches) = (table(STRAY), REACHES.map(|(share, chance)| (table(share), chance.ln())));
        let of_gene = |gene: usize| {
            let likelihood = |table: &[f64; 256]| factors(gene).map(|it| table[usize::from(it as u8)]).sum::<f64>();
            let driving = reaches.iter().map(|(table, log)| likelihood(table) + log).fold(f64::NEG_INFINITY, log_sum);
            let selected = probability(SELECTED + driving - likelihood(&stray));
            (selected, factors(gene).map(|factor| drives(factor, selected)).sum::<f64>())
        };
        (view.selected, view.cancers) = (0..content.genes.len()).into_par_iter().map(of_gene).unzip();
        view
    }

    fn cohorts(&self) -> impl Iterator<Item = &'a Cohort> {
        self.content.cohorts.iter().zip(&self.is_kept).filter(|it| *it.1).map(|it| it.0)
    }

    pub(crate) fn drivers(&self) -> Drivers {
        let genes = || self.content.genes.iter().zip(&self.selected);
        Drivers {
            selected: genes().filter(|(_, selected)| **selected > 0.5).map(|(gene, _)| gene.name.clone()).collect(),
            listed: genes().filter(|(gene, _)| gene.known.is_some()).map(|(gene, _)| gene.name.clone()).collect(),
        }
    }

    /// The input `atlas` of an extractor.
    pub fn table(&self) -> Result<RecordBatch> {
        let ((lists, ends), learned) =
            rayon::join(|| self.missense(), || self.cohorts().next().map(|_| self.learned()));
        let gene = |(index, gene): (usize, &'a crate::content::Gene)| {
            let [positions, residues, patients] = lists.each_ref().map(|list| &list[ends[index]..ends[index + 1]]);
            let missense = Missense { positions, residues, patients };
            let elsewhere =
                learned.as_ref().map_or_else(Elsewhere::default, |all| Elsewhere { missense, ..all[index] });
            Gene { name: &gene.name, protein: gene.protein(), place: gene.place, elsewhere }
        };
        table::write(&self.content.genes.iter().enumerate().map(gene).collect::<Vec<_>>())
    }

    /// The positions, residues and patients of all the genes in turn, and where each gene's start and end.
    fn missense(&self) -> ([Vec<u32>; 3], Vec<usize>) {
        let all = &self.content.missense;
        let (mut lists, mut ends) = ([(); 3].map(|()| Vec::with_capacity(all.all().len())), vec![0]);
        for gene in 0..self.content.genes.len() {
            for entry in all.of(gene).iter().filter(|entry| self.is_kept[entry.cohort as usize]) {
                lists
                    .iter_mut()
                    .zip([entry.position, entry.residue, entry.patients])
                    .for_each(|(list, x)| list.push(x));
            }
            ends.push(lists[0].len());
        }
        (lists, ends)
    }

    /// Each gene's rates and ways of driving. Its silent sites always show its rate, and the others if it is no driver.
    fn learned(&self) -> Vec<Elsewhere<'static>> {
        let (observed, expected) = self.sites();
        let neutral = |gene: usize, effects: &[Effect]| {
            let sum = |sites: &ByClass| effects.iter().map(|effect| sites[effect.class()]).sum::<f64>();
            (sum(&observed[gene]) * (1.0 - self.selected[gene]), sum(&expected[gene]) * (1.0 - self.selected[gene]))
        };
        let substitutions: Vec<_> =
            (0..observed.len()).map(|gene| neutral(gene, &[Effect::Silent, Effect::Missense])).collect();
        let regions = Neighbours::new(self.content.genes.iter().map(|gene| gene.place)).rates(&substitutions, 20.0);
        let learn = |(gene, modes): (usize, Modes)| {
            let (silent, region) = ((observed[gene][0], expected[gene][0]), regions[gene]);
            let (altering, splice) =
                (neutral(gene, &[Effect::Missense, Effect::Nonsense]), neutral(gene, &[Effect::Splice]));
            let indels = neutral(gene, &[Effect::Frameshift, Effect::Inframe]);
            let rate = (silent.0 + altering.0 + 10.0) / (silent.1 + altering.1 + 10.0 / region);
            Elsewhere {
                // A very low rate means that these exomes missed the gene, which the user's need not have.
                rate: if rate > 0.5 { rate } else { 0.25 / rate.max(0.25) },
                region_rate: region.max(0.6),
                silent_rate: (silent.0 + 25.0) / (silent.1 * rate + 25.0),
                splice_rate: (splice.0 + 3.0) / (splice.1 * rate + 3.0),
                indel_rate: ((indels.0 + 4.0) / (indels.1 + 4.0)).max(0.4),
                selected: self.selected[gene],
                modes,
                missense: Missense::default(),
            }
        };
        self.modes().into_iter().enumerate().map(learn).collect()
    }

    /// Each gene's sites over the cohorts, and those that it would have at the average rate.
    fn sites(&self) -> (Vec<ByClass>, Vec<ByClass>) {
        let mut observed = vec![ByClass::default(); self.content.genes.len()];
        let mut spectrum = [0_u32; 6];
        for cohort in self.cohorts() {
            spectrum.iter_mut().zip(cohort.spectrum).for_each(|(sum, own)| *sum = sum.saturating_add(own));
            for (class, sites) in cohort.sites.iter().enumerate() {
                observed.iter_mut().zip(sites).for_each(|(sum, &own)| sum[class] += f64::from(own));
            }
        }
        let totals = std::array::from_fn(|class| observed.iter().map(|gene| gene[class]).sum());
        let proteins: Vec<(Protein, f64)> = self.content.genes.iter().map(|gene| (gene.protein(), 1.0)).collect();
        (observed, Spectrum(spectrum).expected(&proteins, &totals))
    }

    fn modes(&self) -> Vec<Modes> {
        let mut sums = vec![USUAL_MODES.map(|share| share * USUAL_COHORTS); self.content.genes.len()];
        for cohort in self.cohorts() {
            for (gene, modes) in cohort.modes.iter().map(|(gene, modes)| (*gene as usize, modes)) {
                let weight = drives(cohort.factors[gene], self.selected[gene]) / 255.0;
                (0..MODES).for_each(|mode| sums[gene][mode] += weight * f64::from(modes[mode]));
            }
        }
        sums.into_iter().map(|own| own.map(|part| part / own.iter().sum::<f64>())).collect()
    }
}
