//! The fourth stage: why each gene has its score.
//!
//! A reason is how far the log odds move when one kind of evidence is replaced by a typical gene's.
//! It needs only `predict`, so it serves any classifier, and it asks only fits that did not train on the gene.

mod kinds;
mod subjects;

use arrow_buffer::ScalarBuffer;
use oncoprop_plugin::{Host, Matrix, Model, Predictions, Result};
use oncoprop_protocol::scoring;
use oncoprop_recipe::Scale;
use rayon::prelude::*;

use crate::evaluation::Support;
use crate::runner::Key;
use crate::scorer::conversion::Conversion;
use crate::scorer::learned::Fitted;
use crate::scorer::vote::Ballot;
use crate::{Learned, Method, Runner};
pub use kinds::{Kind, of_method, summary};

/// The best genes, whose reasons are read most, get the mean of several fits. Every other gene gets one fit.
const BEST: usize = 300;
const FITS_OF_BEST: usize = 8;

pub struct Reasons {
    pub kinds: Vec<Kind>,
    /// For each kind and each gene, to two decimals.
    pub changes: Vec<Vec<f64>>,
}

impl Reasons {
    pub fn of(runner: &Runner, run: &Learned, methods: &[Method], support: Option<&Support>) -> Result<Self> {
        let (kinds, asked) = (kinds::of(run, methods), ask(run));
        let altered = support.map(|own| &own.altered[..]);
        let columns = &run.evidence.columns;
        let mut key = Key::new("reasons")
            .and((Vec::from_iter(kinds.iter().map(|kind| (&kind.columns, kind.altered))), altered))?;
        for column in kinds.iter().flat_map(|kind| &kind.columns).map(|&i| &columns[i]) {
            key = key.and(Conversion::of(column, &run.recipe))?.and_bytes(bytemuck::cast_slice(&column.values));
        }
        for (split, places) in &asked {
            key = key.and_split(&run.splits[*split])?.and(places)?;
            key = key.and(run.verdicts.votes[*split].rule.blend().map(|blend| &blend.weights))?;
            for fit in run.voters().map(|voter| &voter.fits[*split]) {
                key = key.and_bytes(&fit.model).and_bytes(bytemuck::cast_slice(&fit.probabilities));
            }
        }

        let compute = |host: &Host, step: &(dyn Fn() + Sync)| {
            let typical = columns.par_iter().map(|column| typical(&column.values, Conversion::of(column, &run.recipe)));
            let prober = Prober { run, kinds: &kinds, altered, typical: typical.collect(), host };
            let probe = |(split, places): &(usize, Vec<usize>)| prober.changes(*split, places).inspect(|_| step());
            Ok(means(run, &asked, &asked.par_iter().with_max_len(1).map(probe).collect::<Result<Vec<_>>>()?))
        };
        let changes = runner.stage("explaining", asked.len(), |step| runner.unit(&key, |host| compute(host, step)))?;
        Ok(Self { kinds, changes })
    }
}

/// The splits to ask, each with the places among its scored rows of the genes to ask about.
fn ask(run: &Learned) -> Vec<(usize, Vec<usize>)> {
    let mut wanted = vec![1; run.known.len()];
    run.order().iter().take(BEST).for_each(|&row| wanted[row] = FITS_OF_BEST);
    let mut asked = Vec::new();
    for (index, split) in scoring(&run.splits).map(|index| (index, &run.splits[index])) {
        let places: Vec<usize> = (0..split.scored.len()).filter(|&i| wanted[split.scored[i] as usize] > 0).collect();
        places.iter().for_each(|&place| wanted[split.scored[place] as usize] -= 1);
        asked.extend((!places.is_empty()).then_some((index, places)));
    }
    asked
}

/// For each kind and gene, the mean over the splits that were asked.
fn means(run: &Learned, asked: &[(usize, Vec<usize>)], answers: &[Vec<Vec<f64>>]) -> Vec<Vec<f64>> {
    let of_kind = |kind: usize| {
        let mut sums = vec![(0.0, 0.0); run.known.len()];
        for ((split, places), changes) in asked.iter().zip(answers) {
            for (&place, change) in places.iter().zip(&changes[kind]) {
                let (sum, count) = &mut sums[run.splits[*split].scored[place] as usize];
                (*sum, *count) = (*sum + change, *count + 1.0);
            }
        }
        // Adding zero turns -0 into 0.
        sums.into_iter().map(|(sum, count)| (100.0 * sum / count).round() / 100.0 + 0.0).collect()
    };
    (0..answers.first().map_or(0, Vec::len)).map(of_kind).collect()
}

/// The median as classifiers see it; or NaN, which is "not tested", if most values are.
fn typical(values: &[f64], conversion: Conversion) -> f64 {
    // Scales keep the order, so only the median needs its logarithm.
    let filled = Conversion { scale: Scale::Raw, ..conversion.clone() }.apply(values);
    let mut present: Vec<f64> = filled.iter().copied().filter(|x| !x.is_nan()).collect();
    let count = present.len();
    if 2 * count <= values.len() {
        return f64::NAN;
    }
    conversion.apply(&[*present.select_nth_unstable_by(count / 2, f64::total_cmp).1])[0]
}

struct Prober<'a> {
    run: &'a Learned,
    kinds: &'a [Kind],
    /// For each gene, if there is a cohort: whether its protein is altered.
    altered: Option<&'a [bool]>,
    /// For each column, as classifiers see it.
    typical: Vec<f64>,
    host: &'a Host<'a>,
}

/// One voter's model in one split.
struct Voter<'a> {
    model: Model,
    columns: &'a [usize],
    /// For the genes that are asked about, as they are.
    predictions: Predictions,
}

impl Prober<'_> {
    /// For each kind, the change for each of these places among the split's scored rows.
    fn changes(&self, split: usize, places: &[usize]) -> Result<Vec<Vec<f64>>> {
        let rule = &self.run.verdicts.votes[split].rule;
        let voters = self.run.voters().map(|voter| self.load(voter, split, places)).collect::<Result<Vec<_>>>()?;
        let has_say = |voter: usize| rule.blend().is_none_or(|blend| blend.weights[voter] != 0.0);
        let features: Vec<ScalarBuffer<f64>> =
            (0..self.typical.len()).map(|column| self.values(column, split, places)).collect();
        let before: Vec<Ballot> = voters.iter().map(|voter| (&voter.predictions).into()).collect();
        let of_kind = |kind: &Kind| {
            self.host.check_cancelled()?;
            // A gene whose evidence is typical already needs no prediction, and for sparse methods most are.
            let differs = |i: usize, &c: &usize| features[c][i].to_bits() != self.typical[c].to_bits();
            let row = |i: usize| self.run.splits[split].scored[places[i]] as usize;
            let applies = |i: usize| kind.altered.zip(self.altered).is_none_or(|(wanted, all)| all[row(i)] == wanted);
            let unusual = (0..places.len()).filter(|&i| applies(i) && kind.columns.iter().any(|c| differs(i, c)));
            let unusual: Vec<u32> = unusual.map(|i| i as u32).collect();
            let without = |(i, voter)| self.without(kind, voter, &features, if has_say(i) { &unusual } else { &[] });
            let replaced = voters.iter().enumerate().map(without).collect::<Result<Vec<_>>>()?;
            let after: Vec<Ballot> = replaced.iter().map(Ballot::from).collect();
            let change = |i| if applies(i) { rule.log_odds(&before, i) - rule.log_odds(&after, i) } else { 0.0 };
            Ok((0..places.len()).map(change).collect())
        };
        self.kinds.par_iter().with_max_len(1).map(of_kind).collect()
    }

    fn load<'v>(&self, voter: &'v Fitted, split: usize, places: &[usize]) -> Result<Voter<'v>> {
        let fit = &voter.fits[split];
        let asked = |all: &[f64]| places.iter().map(|&place| all[place]).collect();
        Ok(Voter {
            model: voter.learner.plugin.load(&fit.model, self.host)?,
            columns: &voter.views[fit.view].columns,
            predictions: Predictions { scores: asked(&fit.scores), probabilities: asked(&fit.probabilities) },
        })
    }

    /// One column as the split's models saw it.
    fn values(&self, column: usize, index: usize, places: &[usize]) -> ScalarBuffer<f64> {
        let (column, split) = (&self.run.evidence.columns[column], &self.run.splits[index]);
        let value = |&place: &usize| match &column.by_split {
            Some(by_split) if !split.is_repeat => by_split[index][split.training.rows.len() + place],
            _ => column.values[split.scored[place] as usize],
        };
        Conversion::of(column, &self.run.recipe).apply(&places.iter().map(value).collect::<Vec<_>>())
    }

    /// The voter's predictions with the kind's columns at their typical values, for the genes at `unusual`.
    fn without(
        &self,
        kind: &Kind,
        voter: &Voter,
        features: &[ScalarBuffer<f64>],
        unusual: &[u32],
    ) -> Result<Predictions> {
        let (mut predictions, genes) = (voter.predictions.clone(), voter.predictions.scores.len());
        if unusual.is_empty() || !voter.columns.iter().any(|column| kind.columns.contains(column)) {
            return Ok(predictions);
        }
        let column = |c: &usize| match kind.columns.contains(c) {
            true => vec![self.typical[*c]; genes].into(),
            false => features[*c].clone(),
        };
        let names: Vec<String> = voter.columns.iter().map(|&c| self.run.evidence.columns[c].name.clone()).collect();
        let matrix = Matrix::new(names, voter.columns.iter().map(column).collect::<Vec<ScalarBuffer<f64>>>())?;
        // Leaving out a few rows would cost more in copying than it saves.
        if 4 * unusual.len() > 3 * genes {
            return voter.model.predict(&matrix, self.host);
        }
        let Predictions { scores, probabilities } = voter.model.predict(&matrix.take(unusual), self.host)?;
        for (i, &gene) in unusual.iter().enumerate() {
            predictions.scores[gene as usize] = scores[i];
            predictions.probabilities[gene as usize] = probabilities[i];
        }
        Ok(predictions)
    }
}
