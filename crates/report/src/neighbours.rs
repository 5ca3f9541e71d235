//! Each gene's neighbours among the ranked genes.

use oncoprop_base::{Error, RecordBatch, Result};
use oncoprop_inputs::Study;
use oncoprop_network::Graph;
use rayon::prelude::*;
use serde::Serialize;

use crate::FEATURED;
use crate::columns::to_json;
use crate::ranking::Ranking;

/// The most neighbours that a panel draws.
const DRAWN: usize = 24;
/// The neighbours that the page holds for the genes that are not featured, over all networks. Each takes two bytes.
const BUDGET: usize = 480_000;

pub struct Network<'a> {
    pub name: &'a str,
    /// For each place in the ranking, its neighbours' places and the weights, best first.
    pub edges: Vec<Vec<(u32, f32)>>,
}

impl<'a> Network<'a> {
    /// The main network comes first.
    pub fn all(study: &'a Study, main: Option<&Graph>, ranking: &Ranking) -> Result<Vec<Self>> {
        let named = study.network_names.iter().map(String::as_str).zip(&study.networks);
        let functional = study.functional_network.iter().map(|table| ("functional linkage", table));
        let network = |(index, (name, table))| match main.filter(|_| index == 0) {
            Some(main) => Ok(Self::of(name, main, ranking)),
            None => Self::read(name, table, ranking),
        };
        named.chain(functional).enumerate().collect::<Vec<_>>().into_par_iter().map(network).collect()
    }

    pub fn read(name: &'a str, table: &RecordBatch, ranking: &Ranking) -> Result<Self> {
        let graph = Graph::from_table_where(table, |gene| ranking.place(gene).is_some()).map_err(Error::failed)?;
        Ok(Self::of(name, &graph, ranking))
    }

    fn of(name: &'a str, graph: &Graph, ranking: &Ranking) -> Self {
        let places: Vec<_> = graph.genes().iter().map(|gene| ranking.place(gene)).collect();
        let mut edges = vec![Vec::new(); ranking.genes.len()];
        for (gene, place) in places.iter().enumerate().filter_map(|(gene, &place)| Some((gene, place?))) {
            let ranked = graph.edges(gene).filter_map(|(other, weight)| Some((places[other]? as u32, weight as f32)));
            edges[place].extend(ranked);
            edges[place].sort_unstable_by_key(|&(other, _)| other);
        }
        Self { name, edges }
    }

    /// The neighbours that are known drivers, or those that are not; best first.
    pub fn neighbours(&self, place: usize, ranking: &Ranking, known: bool) -> impl Iterator<Item = usize> {
        self.edges[place].iter().map(|&(other, _)| other as usize).filter(move |&other| ranking.known[other] == known)
    }

    /// The best of both sorts. Known drivers get two thirds of the room, or what the others leave.
    fn shown(&self, place: usize, ranking: &Ranking, room: usize) -> Vec<usize> {
        let others = || self.neighbours(place, ranking, false);
        let for_known = room - others().take(room / 3).count();
        let known = self.neighbours(place, ranking, true).take(for_known);
        let mut shown: Vec<usize> = known.chain(others()).take(room).collect();
        shown.sort_unstable();
        shown
    }
}

/// For each network and gene: its degree, its known neighbours, and then the places of those to draw.
pub fn json(networks: &[Network], ranking: &Ranking) -> Result<String> {
    #[derive(Serialize)]
    struct Listed<'a> {
        name: &'a str,
        genes: Vec<Vec<usize>>,
    }
    let room = (BUDGET / (networks.len() * ranking.genes.len()).max(1)).min(DRAWN);
    let list = |network: &Network, place: usize| {
        let counts = [network.edges[place].len(), network.neighbours(place, ranking, true).count()];
        counts.into_iter().chain(network.shown(place, ranking, if place < FEATURED { DRAWN } else { room })).collect()
    };
    let listed = networks.iter().map(|network| Listed {
        name: network.name,
        genes: (0..ranking.genes.len()).map(|place| list(network, place)).collect(),
    });
    to_json(&listed.collect::<Vec<_>>())
}
