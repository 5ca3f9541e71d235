//! The ensemble paper's feature for NetBox, MEMo and Dendrix: a gene's links to the genes inside modules.
//!
//! The paper gives weight 2 to a gene inside and 1 to one outside, which can be read in several ways. With n neighbours
//! inside modules, a member and any other gene get:
//!
//! - `neighbours`: 2n and n. A member with no link to another scores 0, which is common for Dendrix.
//! - `with-self`: 2(n + 1) and n.
//! - `offset`: n + 2 and n + 1.
//! - `best-module`: as `neighbours` for each module alone, and then the highest.

use oncoprop_network::Graph;
use oncoprop_plugin::{Description, FeatureKind, Host, RecordBatch, Result, Settings, Shared, Tables, table};

use crate::members::{self, Members};

/// The network, and one of the ways to read the paper's sentence about the feature.
pub struct Links {
    graph: Shared<Graph>,
    reading: Reading,
}

#[derive(Clone, Copy)]
enum Reading {
    Neighbours,
    WithSelf,
    Offset,
    BestModule,
}

impl Links {
    /// Adds the input, the parameter and the feature.
    pub fn describe(description: Description) -> Description {
        description
            .input("network", "The interaction network; its weights are ignored")
            .choice(
                "links",
                "neighbours",
                &["neighbours", "with-self", "offset", "best-module"],
                "Count a gene's neighbours inside modules, doubled for a member; count the gene too; add 2 for a \
                 member and 1 otherwise instead of doubling; or count within the gene's best module only",
            )
            .feature("links", FeatureKind::Score)
    }

    pub fn open(inputs: &Tables, settings: &Settings) -> Result<Self> {
        let reading = match settings.choice("links")? {
            "with-self" => Reading::WithSelf,
            "offset" => Reading::Offset,
            "best-module" => Reading::BestModule,
            _ => Reading::Neighbours,
        };
        Ok(Self { graph: crate::graph(inputs, "network")?, reading })
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// `gene`, `links` and `called` for the genes of the network, then the members that it lacks.
    pub fn features(&self, method: &str, modules: &[Vec<&str>], host: &Host) -> Result<RecordBatch> {
        let members = Members::new(&self.graph, modules.iter().flatten().copied());
        members.warn(method, host);
        let mut links = vec![0.0_f64; self.graph.len()];
        let mut raise = |members: &Members| {
            let mut counts = vec![0; self.graph.len()];
            members.found.iter().flat_map(|&gene| self.graph.neighbours(gene)).for_each(|&to| counts[to as usize] += 1);
            for ((links, count), &inside) in links.iter_mut().zip(counts).zip(&members.inside) {
                *links = links.max(self.value(count, inside));
            }
        };
        match self.reading {
            _ if members.is_empty() => {}
            Reading::BestModule => {
                modules.iter().for_each(|module| raise(&Members::new(&self.graph, module.iter().copied())))
            }
            _ => raise(&members),
        }
        let absent = || members.absent.iter();
        table::new([
            ("gene", table::of_texts(members::all_genes(&self.graph, &members))),
            ("links", table::of_numbers(links.into_iter().chain(absent().map(|_| self.value(0, true))))),
            ("called", table::of_flags(members.inside.iter().copied().chain(absent().map(|_| true)))),
        ])
    }

    fn value(&self, neighbours: u32, inside: bool) -> f64 {
        let weight = 1 + u32::from(inside);
        f64::from(match self.reading {
            Reading::Neighbours | Reading::BestModule => weight * neighbours,
            Reading::WithSelf => weight * (neighbours + u32::from(inside)),
            Reading::Offset => weight + neighbours,
        })
    }
}
