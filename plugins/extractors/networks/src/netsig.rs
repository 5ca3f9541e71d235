//! NetSig: are a gene's neighbours more significant than random genes of like degree?
//!
//! A gene's statistic is −2 Σ ln q over its neighbours, and its own value is not used.
//!
//! Departures from version 1.8: values are floored at 1e-16, a repeated edge counts once, and a draw that runs out of
//! genes ends short. `draw_neighbours` follows the authors' example command, and not their program's default.

mod bins;
mod null;

use std::f64::consts::LN_10;

use oncoprop_network::Graph;
use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, FeatureKind, Host, Labels, Result, Settings, Shared, Tables, table,
};
use oncoprop_stats::{benjamini_hochberg, significance};

use self::bins::Bins;
use self::null::Null;
use crate::{VERSION, random, scores};

/// Evidence is summed in whole units of this size, so that a tie does not depend on the order of the terms.
const UNIT: f64 = 1.0 / (1u64 << 32) as f64;
/// The original looks whether it can stop after 1,002 draws, 2,002 and so on.
const LOOK_EVERY: usize = 1000;
const ENOUGH_TO_STOP: usize = 2;

pub struct NetSig {
    graph: Shared<Graph>,
    /// Each gene's −2 ln q, in units of [`UNIT`].
    evidence: Vec<u64>,
    bins: Bins,
    draws: usize,
    min_neighbours: usize,
    draw_neighbours: bool,
    draw_self: bool,
    lower_tail: bool,
}

struct Test {
    statistic: u64,
    draws: usize,
    p: f64,
}

impl Extractor for NetSig {
    fn describe() -> Description {
        Description::extractor(
            "netsig",
            VERSION,
            "The significance of the gene's partners, against genes with as many partners",
        )
        .citation("Horn et al., Nature Methods 15:61, 2018")
        .input("network", "The interaction network; its weights are ignored")
        .input("scores", "Gene scores, of which the first column of P-values is used")
        .flag("adjust", true, "Turn the P-values into Benjamini-Hochberg q-values first; false uses them as given")
        .integer("draws", 10_000, 1, 100_000_000, "The most null draws for one gene")
        .integer("min_neighbours", 1, 1, 1000, "Give P = 1 unless this many neighbours have a value below 1")
        // The original's default is false, which calls over a hundred genes of InWeb3 on shuffled scores.
        .flag("draw_neighbours", true, "Let a null draw take the gene's real neighbours (the original's -g)")
        .flag("draw_self", false, "Let a null draw take the gene itself (the original's -G)")
        .flag("match_degree", true, "Draw genes of about the neighbours' degrees; false is the original's -r")
        .choice("tail", "upper", &["upper", "lower"], "The tail that is tested; lower is the original's -f")
        .feature("p", FeatureKind::PValue)
    }

    fn open(inputs: Tables, settings: &Settings, host: &Host) -> Result<Self> {
        let graph = crate::graph(&inputs, "network")?;
        let scores = scores::first(&inputs, |scores| scores.are_p_values)?;
        let scores =
            scores.ok_or_else(|| Error::not_applicable("it needs P-values, and the scores have no such column"))?;
        let values = if settings.flag("adjust")? { benjamini_hochberg(&scores.values) } else { scores.values };
        let evidence = scores::spread(&graph, &scores.genes, values.iter().map(|&q| 2.0 * LN_10 * significance(q)))?;
        let evidence: Vec<_> = evidence.iter().map(|x| (x / UNIT).ceil() as u64).collect();
        if evidence.iter().all(|&x| x == 0) {
            host.warn("netsig: no gene of the network has a value below 1, so every P-value is 1");
        }
        Ok(Self {
            bins: Bins::new(&graph, &evidence, settings.flag("match_degree")?),
            graph,
            evidence,
            draws: settings.integer("draws")?,
            min_neighbours: settings.integer("min_neighbours")?,
            draw_neighbours: settings.flag("draw_neighbours")?,
            draw_self: settings.flag("draw_self")?,
            lower_tail: settings.choice("tail")? == "lower",
        })
    }

    fn extract(&self, _: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
        let tests = host.parallel_map(self.graph.len(), |gene| self.test(gene, seed, host))?;
        let p: Vec<_> = tests.iter().map(|test| test.p).collect();
        let features = table::new([
            ("gene", table::of_texts(self.graph.genes())),
            ("p", table::of_numbers(p.iter().copied())),
            ("q", table::of_numbers(benjamini_hochberg(&p))),
            ("statistic", table::of_numbers(tests.iter().map(|test| test.statistic as f64 * UNIT))),
            ("degree", table::of_counts((0..self.graph.len()).map(|gene| self.graph.degree(gene)))),
            ("draws", table::of_counts(tests.iter().map(|test| test.draws))),
        ])?;
        Ok(Tables::default().with(FEATURES, features))
    }
}

impl NetSig {
    fn test(&self, gene: usize, seed: u64, host: &Host) -> Result<Test> {
        let neighbours = self.graph.neighbours(gene);
        let evidence = || neighbours.iter().map(|&to| self.evidence[to as usize]);
        if evidence().filter(|&x| x > 0).count() < self.min_neighbours {
            return Ok(Test { statistic: 0, draws: 0, p: 1.0 });
        }
        let statistic = evidence().sum();
        // Too few other genes would be left to replace the neighbours of such a hub.
        let barred = if self.draw_neighbours || 2 * neighbours.len() >= self.graph.len() { &[] } else { neighbours };
        let barred = barred.iter().copied().chain((!self.draw_self).then_some(gene as u32));
        let mut null = Null::new(&self.bins, neighbours, barred, random::stream(seed, gene));

        let (mut draws, mut reached) = (0, 0);
        for look in (ENOUGH_TO_STOP + LOOK_EVERY..).step_by(LOOK_EVERY) {
            host.check_cancelled()?;
            let reaches = |&null: &u64| if self.lower_tail { null <= statistic } else { null >= statistic };
            reached += null.by_ref().take(look.min(self.draws) - draws).filter(reaches).count();
            draws = look;
            if draws >= self.draws {
                break;
            } else if reached >= ENOUGH_TO_STOP {
                return Ok(Test { statistic, draws, p: reached as f64 / draws as f64 });
            }
        }
        Ok(Test { statistic, draws: self.draws, p: random::p_value(reached, self.draws) })
    }
}
