//! Sums up any number of score columns in a few, whatever their order.

use std::collections::BTreeMap;

use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, FeatureKind, Host, Labels, Result, Settings, Tables, table,
};
use oncoprop_stats::significance;

use crate::{VERSION, scores};

pub struct Summary(Tables);

impl Extractor for Summary {
    fn describe() -> Description {
        Description::extractor("summary", VERSION, "The strongest of several gene scores, and their sum")
            .input("scores", "Gene scores. Other scores than P-values are ranked, the highest first")
            .feature("best", FeatureKind::PValue)
            .feature("second", FeatureKind::PValue)
            .feature("third", FeatureKind::PValue)
            .feature("total", FeatureKind::Score)
    }

    fn open(inputs: Tables, _: &Settings, _: &Host) -> Result<Self> {
        Ok(Self(inputs))
    }

    fn extract(&self, _: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        let mut genes: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for scores in scores::all(&self.0)? {
            scores.genes.iter().zip(scores.p_values()).for_each(|(gene, p)| genes.entry(gene).or_default().push(p));
        }
        if genes.is_empty() {
            return Err(Error::not_applicable("the scores have no values"));
        }
        genes.values_mut().for_each(|p| p.sort_by(f64::total_cmp));
        let nth = |place: usize| table::of_numbers(genes.values().map(|p| p.get(place).copied()));
        let total = |p: &Vec<f64>| p.iter().copied().map(significance).sum::<f64>().ln_1p();
        let features = table::new([
            ("gene", table::of_texts(genes.keys())),
            ("best", nth(0)),
            ("second", nth(1)),
            ("third", nth(2)),
            ("total", table::of_numbers(genes.values().map(total))),
        ])?;
        Ok(Tables::default().with(FEATURES, features))
    }
}
