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
    pub windows: Vec<Window>,
    /// All the bins, in the order of the degrees d, d + 1, d − 1, d + 2 and so on.
    pub route: Vec<u32>,
}

/// Up to 32 places of a bin, as the bits of a word.
pub struct Window {
    pub mask: u32,
    /// The bit and the evidence of each gene that has any.
    pub evidence: Vec<(u32, u64)>,
}

impl Window {
    fn new(evidence: &[u64]) -> Self {
        let bits = evidence.iter().enumerate().filter(|&(_, &x)| x > 0).map(|(at, &x)| (1 << at, x));
        Self { mask: u32::MAX >> (32 - evidence.len()), evidence: bits.collect() }
    }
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
            Bin { windows: evidence[places.clone()].chunks(32).map(Window::new).collect(), places, route }
        };
        Self { bins: spans.iter().map(bin).collect(), genes, evidence }
    }
}
