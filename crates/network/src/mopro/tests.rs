use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

fn graph(edges: &[(usize, usize, f64)]) -> Graph {
    let names: Vec<_> = (0..=edges.iter().map(|e| e.0.max(e.1)).max().unwrap()).map(|i| format!("G{i:04}")).collect();
    Graph::from_edges(edges.iter().map(|&(a, b, weight)| (&*names[a], &*names[b], weight)), |_| true).unwrap()
}

/// A few hubs and many leaves, so that dense and listed shells and both kinds of row all occur.
fn random_graph(rng: &mut Pcg64, genes: usize) -> Graph {
    let mut edge = |_| {
        let hub = (rng.random::<f64>().powi(3) * genes as f64) as usize;
        (hub, rng.random_range(0..genes), rng.random_range(0.05..1.0))
    };
    graph(&(0..genes * 3 / 2).map(&mut edge).chain([(0, 1, 0.5)]).collect::<Vec<_>>())
}

fn random_score(rng: &mut Pcg64, genes: usize, missing: f64) -> Vec<f64> {
    (0..genes).map(|_| if rng.random_bool(missing) { f64::NAN } else { -rng.random::<f64>().ln().powi(3) }).collect()
}

/// The definition, by listing every walk.
fn brute_force(graph: &Graph, score: &[f64], options: Options) -> Vec<Vec<f64>> {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let mut layer: Vec<Vec<f64>> = Vec::new();
    for gene in 0..graph.len() {
        let (mut row, mut walks, mut closer) = (vec![score[gene]], vec![(gene, 1.0)], vec![gene]);
        for _ in 0..options.hops {
            walks = walks.iter().flat_map(|&(at, w)| graph.edges(at).map(move |(to, edge)| (to, w * edge))).collect();
            walks.retain(|(end, _)| !closer.contains(end));
            walks.sort_by_key(|walk| walk.0);
            let mut values = Vec::new();
            for same in walks.chunk_by(|a, b| a.0 == b.0) {
                let weights: Vec<f64> = same.iter().map(|walk| walk.1).collect();
                closer.push(same[0].0);
                values.push(
                    score[same[0].0]
                        * match options.path {
                            PathRule::None => 1.0,
                            PathRule::Max => weights.iter().copied().fold(0.0, f64::max),
                            PathRule::Mean => mean(&weights),
                        },
                );
            }
            values.retain(|x| !x.is_nan());
            let central = |power| mean(&values.iter().map(|x| (x - mean(&values)).powi(power)).collect::<Vec<_>>());
            row.extend(match values.len() {
                0 => [0.0; 4],
                1 => [values[0], 0.0, 0.0, 0.0],
                _ => [
                    mean(&values),
                    central(2).sqrt(),
                    central(3) / central(2).powf(1.5),
                    central(4) / central(2).powi(2) - 3.0,
                ],
            });
        }
        layer.push(row);
    }
    let mut columns: Vec<Vec<f64>> = (0..layer[0].len()).map(|j| layer.iter().map(|row| row[j]).collect()).collect();
    for j in 0..layer[0].len() * options.steps {
        let around = |gene| graph.edges(gene).map(|(to, _)| columns[j][to]).filter(|x| !x.is_nan()).collect::<Vec<_>>();
        columns.push((0..graph.len()).map(|gene| mean(&around(gene))).collect());
    }
    columns
}

#[test]
fn agrees_with_brute_force_on_random_graphs() {
    let mut rng = Pcg64::seed_from_u64(1);
    for (case, genes) in [3, 5, 9, 20, 40, 64, 65, 100, 130, 200, 700, 1200].into_iter().enumerate() {
        let graph = random_graph(&mut rng, genes);
        let scores = [random_score(&mut rng, graph.len(), 0.0), random_score(&mut rng, graph.len(), 0.3)];
        for path in [PathRule::None, PathRule::Max, PathRule::Mean] {
            let options =
                Options { hops: [3, 4, 0, 1, 2][case % 5].min(if genes > 200 { 3 } else { 4 }), steps: case % 3, path };
            let ours = embed(&graph, &scores, options, &|| false).unwrap();
            let expected: Vec<_> = scores.iter().flat_map(|score| brute_force(&graph, score, options)).collect();
            let names = options.column_names(&["a", "b"]);
            assert_eq!((ours.len(), names.len()), (expected.len(), expected.len()));
            for (name, (ours, expected)) in names.iter().zip(ours.iter().zip(&expected)) {
                for (a, b) in ours.iter().zip(expected) {
                    let same = (a - b).abs() <= 1e-9 * (1.0 + b.abs()) || (a.is_nan() && b.is_nan());
                    assert!(same, "{genes} genes, {options:?}, {name}: {a} and {b}");
                }
            }
        }
    }
}

#[test]
fn scalar_and_vector_code_give_the_same_bits() {
    let mut rng = Pcg64::seed_from_u64(2);
    let graph = random_graph(&mut rng, 900);
    let scores = [random_score(&mut rng, graph.len(), 0.0)];
    let run = |arch| embed_on(arch, &graph, &scores, Options { hops: 3, ..Options::default() }, &|| false).unwrap();
    assert_eq!(run(Arch::Scalar), run(Arch::new()));
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new() {
        assert_eq!(run(Arch::Scalar), run(Arch::V3(avx2)));
    }
}

/// The first shell of the centre of a star whose leaves have these scores.
fn star(leaves: &[f64]) -> Result<Vec<f64>, Error> {
    let graph = graph(&(1..=leaves.len()).map(|leaf| (0, leaf, 1.0)).collect::<Vec<_>>());
    let options = Options { hops: 1, steps: 0, path: PathRule::None };
    Ok(embed(&graph, &[[&[0.0], leaves].concat()], options, &|| false)?[1..].iter().map(|column| column[0]).collect())
}

#[test]
fn a_constant_shell_has_no_spread() {
    assert_eq!(star(&[0.1; 5001]).unwrap(), [0.1, 0.0, 0.0, 0.0]);
}

#[test]
fn nearly_equal_values_keep_their_shape() {
    // Two equal values and one higher: the skewness is 1/√2 and the excess kurtosis is -1.5 at any scale.
    let moments = star(&[16.0, 16.0, 16.0 + 1e-9]).unwrap();
    assert!((moments[2] - 0.5_f64.sqrt()).abs() < 1e-9 && (moments[3] + 1.5).abs() < 1e-9, "{moments:?}");
}

#[test]
fn overflow_is_an_error() {
    assert!(matches!(star(&[1e100, -1e100]), Err(Error::Overflow)));
}

#[test]
fn columns_are_named_by_moment_hop_and_step() {
    let options = Options { hops: 1, steps: 1, path: PathRule::None };
    let names = "score_t0 mean_k1_t0 sd_k1_t0 skew_k1_t0 kurt_k1_t0 score_t1 mean_k1_t1 sd_k1_t1 skew_k1_t1 kurt_k1_t1";
    assert_eq!(options.column_names(&["p"]).join(" "), names);
    assert_eq!(options.column_names(&["brca", "ov"])[10], "ov_score_t0");
}
