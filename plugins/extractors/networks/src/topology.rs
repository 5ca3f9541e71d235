//! The shape of the network around each gene, which lets a model tell a hub from a member of one large complex.
//!
//! `partner_degree` is the partners' mean log degree, and `attention` the log of the sum of their reciprocal degrees.

use oncoprop_plugin::{Description, Extractor, Host, Labels, Result, Settings, Tables};

use crate::spread::Spread;
use crate::{VERSION, with_scores};

const NAMES: [&str; 5] = ["degree", "strength", "clustering", "partner_degree", "attention"];

pub struct Topology(Spread);

impl Extractor for Topology {
    fn describe() -> Description {
        let description = Description::extractor(
            "topology",
            VERSION,
            "The number of its partners in a network, and how many of them interact",
        );
        with_scores(description.input("network", "Any gene network"), NAMES)
    }

    fn open(inputs: Tables, _: &Settings, _: &Host) -> Result<Self> {
        Spread::open(&inputs).map(Self)
    }

    fn extract(&self, _: Option<&Labels>, _: u64, host: &Host) -> Result<Tables> {
        let graph = &self.0.graph;
        let later: Vec<&[u32]> = (0..graph.len())
            .map(|gene| &graph.neighbours(gene)[graph.neighbours(gene).partition_point(|&to| (to as usize) < gene)..])
            .collect();
        // Each triangle is met once, from its lowest gene.
        let (mut triangles, mut marked) = (vec![0_u64; graph.len()], vec![0_u64; graph.len()]);
        for (gene, own) in later.iter().enumerate() {
            host.check_cancelled()?;
            own.iter().for_each(|&to| marked[to as usize] = 1);
            for &middle in *own {
                let mut closed = 0;
                for &last in later[middle as usize] {
                    closed += marked[last as usize];
                    triangles[last as usize] += marked[last as usize];
                }
                triangles[middle as usize] += closed;
                triangles[gene] += closed;
            }
            own.iter().for_each(|&to| marked[to as usize] = 0);
        }

        let degrees: Vec<f64> = (0..graph.len()).map(|gene| graph.degree(gene) as f64).collect();
        let logs: Vec<f64> = degrees.iter().map(|degree| degree.ln_1p()).collect();
        self.0.features(NAMES, |gene| {
            let (degree, partners) = (degrees[gene], graph.neighbours(gene).iter().map(|&to| to as usize));
            [
                logs[gene],
                self.0.strengths[gene].ln_1p(),
                2.0 * triangles[gene] as f64 / (degree * (degree - 1.0)).max(1.0),
                partners.clone().map(|to| logs[to]).sum::<f64>() / degree,
                partners.map(|to| 1.0 / degrees[to]).sum::<f64>().ln(),
            ]
        })
    }
}
