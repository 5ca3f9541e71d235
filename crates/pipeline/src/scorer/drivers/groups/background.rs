//! The passenger mutations that each group expects in each gene.

use std::collections::BTreeSet;

use oncoprop_genome::{ByClass, Effect};
use oncoprop_plugin::{RecordBatch, Result};
use oncoprop_selection::background;
use rayon::prelude::*;

use super::Member;
use crate::LoadedAtlas;

/// The residues of a protein that the atlas lacks.
const USUAL_LENGTH: usize = 450;

pub struct Backgrounds<'a> {
    /// Those that any group has tested, in order.
    genes: Vec<&'a str>,
    /// For each group and gene.
    expected: Vec<Vec<ByClass>>,
}

impl<'a> Backgrounds<'a> {
    pub fn of(members: &[Member<'a>], atlas: &LoadedAtlas) -> Result<Self> {
        let mut genes = BTreeSet::new();
        members.iter().try_for_each(|member| member.called.tested.genes().map(|own| genes.extend(own)))?;
        let genes = Vec::from_iter(genes);
        let lengths = Vec::from_iter(genes.iter().map(|gene| atlas.residues(gene).unwrap_or(USUAL_LENGTH) as f64));
        let expected = members.par_iter().map(|member| of_group(member, &genes, &lengths)).collect::<Result<_>>()?;
        Ok(Self { genes, expected })
    }

    /// As the test of all groups together takes it.
    pub fn sum(&self) -> Result<RecordBatch> {
        let sum = |gene: usize| std::array::from_fn(|class| self.expected.iter().map(|own| own[gene][class]).sum());
        let sums: Vec<ByClass> = (0..self.genes.len()).map(sum).collect();
        background::write(self.genes.iter().copied().zip(sums.iter().copied()))
    }

    pub fn altering(&self, group: usize, gene: &str) -> f64 {
        let Ok(place) = self.genes.binary_search(&gene) else { return 0.0 };
        Effect::CLASSES.iter().filter(|it| it.alters()).map(|it| self.expected[group][place][it.class()]).sum()
    }
}

/// What the group's test expects. Where it has not looked, as at a gene that only the other groups show to be on its
/// panel, a gene has the group's mean rate.
fn of_group(member: &Member, genes: &[&str], lengths: &[f64]) -> Result<Vec<ByClass>> {
    let Member { called, subject, tumours, .. } = member;
    let fitted = called.tested.background.as_ref().map(background::read).transpose()?.unwrap_or_default();
    let own =
        |gene: &str| fitted.get(gene).zip(subject.coverage.of(gene)).map(|(means, reach)| (*means, reach.patients));
    let own = Vec::from_iter(genes.iter().map(|gene| own(gene).unwrap_or_default()));

    let (mut totals, mut residues) = (ByClass::default(), 0.0);
    for ((means, patients), (gene, length)) in own.iter().zip(genes.iter().zip(lengths)) {
        totals.iter_mut().zip(means).for_each(|(total, mean)| *total += mean);
        residues += length * if fitted.is_empty() { tumours.sequenced(gene) } else { *patients } as f64;
    }
    if fitted.is_empty() {
        totals.fill(0.5);
        subject.cohort.all().for_each(|mutation| totals[mutation.effect.class()] += 1.0);
    }
    let completed = |((means, patients), (gene, length)): ((ByClass, usize), (&&str, &f64))| {
        let share = tumours.sequenced(gene).saturating_sub(patients) as f64 * length / residues;
        std::array::from_fn(|class| means[class] + share * totals[class])
    };
    Ok(own.into_iter().zip(genes.iter().zip(lengths)).map(completed).collect())
}
