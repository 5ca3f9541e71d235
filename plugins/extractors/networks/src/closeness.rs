//! How close each gene lies to the known drivers, against how close it lies to training genes of any kind.
//!
//! - `count` is ln(1 + the weight of the edges to known drivers).
//! - `share` and `excess` set that weight against the weight to all training genes, as a log ratio and a z-like score.
//! - `second` and `third` are the same log ratio for the ends of random walks of two and three steps.
//! - `heat` spreads from the drivers over four steps, halving at each, with the hubs damped.

mod partners;

use oncoprop_plugin::{Description, Error, Extractor, Host, Labels, Result, Settings, Tables};

use crate::spread::Spread;
use crate::{VERSION, with_scores};
use partners::Partners;

const NAMES: [&str; 7] = ["count", "share", "excess", "second", "third", "heat", "partners"];
/// Imagined neighbours of the usual mix, which steady the share of a gene that has few.
const PRIOR_NEIGHBOURS: f64 = 2.0;
/// Likewise for the share of a longer walk's ends.
const PRIOR_ENDS: f64 = 0.01;

pub struct Closeness {
    spread: Spread,
    partners: Partners,
}

impl Extractor for Closeness {
    fn describe() -> Description {
        let description = Description::extractor("closeness", VERSION, "Closeness to known drivers in a network")
            .input("network", "Any gene network")
            .number("ridge", 2.0, 1e-3, 1e6, "The penalty on the regression of labels on partners; larger is smoother")
            .uses_labels();
        with_scores(description, NAMES)
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        let spread = Spread::open(&inputs)?;
        Ok(Self { partners: Partners::new(&spread, settings.number("ridge")?), spread })
    }

    fn extract(&self, labels: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        let (spread, labels) = (&self.spread, labels.ok_or_else(|| Error::bad_input("closeness needs labels"))?);
        let graph = &spread.graph;
        let mut seen: Vec<(usize, bool)> =
            labels.iter().filter_map(|(gene, label)| Some((graph.find(gene)?, label?))).collect();
        seen.sort_unstable();
        // With no negatives to compare with, every other gene stands in for one.
        if seen.iter().all(|&(_, label)| label) {
            seen = (0..graph.len()).map(|gene| (gene, seen.binary_search(&(gene, true)).is_ok())).collect();
        }
        let rate = seen.iter().filter(|&&(_, label)| label).count() as f64 / seen.len() as f64;
        if rate == 0.0 {
            return spread.features(NAMES, |_| [0.0; NAMES.len()]);
        }

        // For each gene: whether it is a driver, and whether it has a label at all.
        let mut marks = vec![[0.0; 2]; graph.len()];
        seen.iter().for_each(|&(gene, label)| marks[gene] = [f64::from(label), 1.0]);
        let first = spread.means(&marks);
        let second = spread.means(&first);
        let third = spread.means(&second);
        let heat = spread.heat(marks.iter().map(|mark| mark[0]));
        let partners = self.partners.predict(spread, &seen, rate);
        let enrichment = |[drivers, all]: [f64; 2], prior: f64| ((drivers / rate + prior) / (all + prior)).ln();
        spread.features(NAMES, |gene| {
            let near @ [drivers, all] = first[gene].map(|mean| mean * spread.strengths[gene]);
            [
                drivers.ln_1p(),
                enrichment(near, PRIOR_NEIGHBOURS),
                (drivers - rate * all) / (all + 1.0).sqrt(),
                enrichment(second[gene], PRIOR_ENDS),
                enrichment(third[gene], PRIOR_ENDS),
                heat[gene],
                partners[gene],
            ]
        })
    }
}
