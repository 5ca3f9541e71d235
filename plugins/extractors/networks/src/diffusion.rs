//! How significant a gene's surroundings are.

use oncoprop_plugin::{Description, Error, Extractor, Host, Labels, Result, Settings, Tables};
use oncoprop_stats::significance;

use crate::spread::Spread;
use crate::{VERSION, scores, with_scores};

const NAMES: [&str; 4] = ["mean", "hits", "hit_share", "heat"];

pub struct Diffusion {
    spread: Spread,
    /// Each gene's −log10 P, capped, and whether it is a hit.
    start: Vec<[f64; 2]>,
}

impl Extractor for Diffusion {
    fn describe() -> Description {
        let description = Description::extractor("diffusion", VERSION, "Evidence for the genes around it in a network")
            .input("network", "Any gene network")
            .input("scores", "Gene scores: the first column that has values. Other scores than P-values are ranked")
            .number("hit", 0.01, 0.0, 1.0, "A gene with a P-value below this is a hit")
            .number("cap", 8.0, 1.0, 16.0, "The most that one gene adds, as -log10 P");
        with_scores(description, NAMES)
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        let (spread, hit, cap) = (Spread::open(&inputs)?, settings.number("hit")?, settings.number("cap")?);
        let scores =
            scores::first(&inputs, |_| true)?.ok_or_else(|| Error::not_applicable("the scores have no values"))?;
        let p = scores.p_values();
        let heat = scores::spread(&spread.graph, &scores.genes, p.iter().map(|&p| significance(p).min(cap)))?;
        let hits = scores::spread(&spread.graph, &scores.genes, p.iter().map(|&p| f64::from(p < hit)))?;
        Ok(Self { spread, start: heat.into_iter().zip(hits).map(Into::into).collect() })
    }

    fn extract(&self, _: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        let Self { spread, start } = self;
        let (near, heat) = (spread.means(start), spread.heat(start.iter().map(|own| own[0])));
        spread.features(NAMES, |gene| {
            let [mean, share] = near[gene];
            [mean, (share * spread.strengths[gene]).ln_1p(), share, heat[gene]]
        })
    }
}
