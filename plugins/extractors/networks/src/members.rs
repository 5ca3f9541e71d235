//! The genes that a method puts inside its modules, matched with a network.

use oncoprop_network::{Graph, gene_order};
use oncoprop_plugin::Host;

pub struct Members<'a> {
    /// The numbers of those in the network, in rising order.
    pub found: Vec<usize>,
    /// The same as a flag for each gene of the network.
    pub inside: Vec<bool>,
    /// The others, by name.
    pub absent: Vec<&'a str>,
}

impl<'a> Members<'a> {
    pub fn new(graph: &Graph, genes: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut found, mut inside, mut absent) = (Vec::new(), vec![false; graph.len()], Vec::new());
        for name in genes {
            match graph.find(name) {
                Some(gene) if inside[gene] => {}
                Some(gene) => {
                    inside[gene] = true;
                    found.push(gene);
                }
                None => absent.push(name),
            }
        }
        found.sort_unstable();
        absent.sort_unstable_by(|a, b| gene_order(a, b));
        absent.dedup();
        Self { found, inside, absent }
    }

    pub fn len(&self) -> usize {
        self.found.len() + self.absent.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Says when there are none, or when the network lacks some.
    pub fn warn(&self, method: &str, host: &Host) {
        const SHOWN: usize = 5;
        if self.is_empty() {
            host.warn(&format!("{method}: there is no module, so its feature is 0 for every gene"));
        } else if !self.absent.is_empty() {
            let (absent, all) = (self.absent.len(), self.len());
            let (names, more) =
                (self.absent[..absent.min(SHOWN)].join(", "), if absent > SHOWN { ", ..." } else { "" });
            host.warn(&format!("{method}: the network lacks {absent} of the {all} genes in modules ({names}{more})"));
        }
    }
}

/// The genes of the network, then the members that it lacks.
pub fn all_genes<'a>(graph: &'a Graph, members: &'a Members) -> impl Iterator<Item = &'a str> {
    graph.genes().iter().map(String::as_str).chain(members.absent.iter().copied())
}
