//! NetSig's degree bins. Genes are placed in rising order of degree, which makes each bin a range of places.

use std::ops::Range;

use oncoprop_network::Graph;

const MIN_GENES: usize = 20;

/// There is one bin for each degree that occurs. Bins may overlap.
pub struct Bins {
    pub bins: Vec<Bin>,
    /// By gene: its place, and the bin of its degree.
    pub genes: Vec<(usize, usize)>,
    /// By place.
    pub evidence: Vec<u64>,
}

pub struct Bin {
    pub places: Range<usize>,
    /// The genes with any evidence, counted from the start of the bin.
    pub evidence: Vec<(u32, u64)>,
    /// All the bins, in the order of the degrees d, d + 1, d − 1, d + 2 and so on.
    pub route: Vec<u32>,
}

impl Bins {
    pub fn new(graph: &Graph, evidence: &[u64], match_degree: bool) -> Self {
        let degree = |gene: usize| if match_degree { graph.degree(gene) } else { 0 };
        let mut order: Vec<usize> = (0..graph.len()).collect();
        order.sort_by_key(|&gene| degree(gene));
        let (mut genes, mut spans, mut start) = (vec![(0, 0); graph.len()], Vec::new(), 0);
        for equals in order.chunk_by(|&a, &b| degree(a) == degree(b)) {
            equals.iter().zip(start..).for_each(|(&gene, place)| genes[gene] = (place, spans.len()));
            spans.push((degree(equals[0]), start..start + equals.len()));
            start += equals.len();
        }
        let evidence: Vec<_> = order.iter().map(|&gene| evidence[gene]).collect();

        let bin = |(own, span): &(usize, Range<usize>)| {
            let mut route = Vec::from_iter(0..spans.len() as u32);
            route.sort_by_key(|&other| (spans[other as usize].0.abs_diff(*own), spans[other as usize].0 < *own));
            let mut places = span.clone();
            for (_, more) in route.iter().map(|&other| &spans[other as usize]) {
                if places.len() < MIN_GENES {
                    places = places.start.min(more.start)..places.end.max(more.end);
                }
            }
            let evidence = (0..).zip(evidence[places.clone()].iter().copied()).filter(|&(_, x)| x > 0).collect();
            Bin { places, evidence, route }
        };
        Self { bins: spans.iter().map(bin).collect(), genes, evidence }
    }
}
