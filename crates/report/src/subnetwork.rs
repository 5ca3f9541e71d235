//! The top new candidates, the known drivers that rank among them, and the edges between all these.

use oncoprop_base::Result;
use serde::Serialize;
use serde_json::json;

use crate::neighbours::Network;
use crate::ranking::Ranking;
use crate::templates;

const MOST_GENES: usize = 500;

#[derive(Serialize)]
pub struct Subnetwork<'a> {
    /// It has this many genes, from the best on.
    genes: usize,
    networks: Vec<&'a str>,
    /// The places of two genes, the network's position, and the weight.
    edges: Vec<(usize, usize, usize, f32)>,
}

impl<'a> Subnetwork<'a> {
    pub fn new(ranking: &Ranking, networks: &[Network<'a>], top: usize) -> Self {
        let new = (0..ranking.genes.len()).filter(|&place| !ranking.known[place]);
        let genes = new.take(top).last().map_or(0, |last| last + 1).min(MOST_GENES);
        let mut edges = Vec::new();
        for (index, network) in networks.iter().enumerate() {
            for (a, neighbours) in network.edges[..genes].iter().enumerate() {
                let better = neighbours.iter().take_while(|&&(b, _)| (b as usize) < a);
                edges.extend(better.map(|&(b, weight)| (b as usize, a, index, weight)));
            }
        }
        Self { genes, networks: networks.iter().map(|network| network.name).collect(), edges }
    }

    pub fn graphml(&self, Ranking { genes, scores, known, called, .. }: &Ranking) -> Result<String> {
        let node = |i: usize| {
            let (known, called) = (known[i].to_string(), called[i].to_string());
            json!({ "name": genes[i], "score": scores[i], "known": known, "called": called })
        };
        let edge = |&(a, b, network, weight): &(usize, usize, usize, f32)| json!({ "a": a + 1, "b": b + 1, "network": self.networks[network], "weight": weight.to_string() });
        let nodes: Vec<_> = (0..self.genes).map(node).collect();
        let edges: Vec<_> = self.edges.iter().map(edge).collect();
        let xml = templates::render("subnetwork.graphml", &json!({ "nodes": nodes, "edges": edges }))?;
        // XML 1.0 has no way to write these.
        let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
        Ok(xml.replace(is_forbidden, "\u{fffd}") + "\n")
    }
}
