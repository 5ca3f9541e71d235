use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use oncoprop_host::{Registry, Session};
use oncoprop_plugin::arrow_array::{BooleanArray, Int64Array};
use oncoprop_plugin::{Error, FEATURES, Labels, RecordBatch, Result, Settings, Tables, Value, table};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub type Edges = Vec<(String, String, f64)>;

#[derive(Debug)]
pub struct Output {
    pub tables: Tables,
    pub warnings: Vec<String>,
}

/// One use of an extractor.
#[derive(Clone, Default)]
pub struct Job {
    method: &'static str,
    inputs: Tables,
    settings: Settings,
    labels: Option<Labels>,
}

impl Job {
    pub fn new(method: &'static str) -> Self {
        Self { method, ..Self::default() }
    }

    pub fn input(self, name: &str, table: RecordBatch) -> Self {
        Self { inputs: self.inputs.with(name, table), ..self }
    }

    pub fn set(self, name: &str, value: impl Into<Value>) -> Self {
        Self { settings: self.settings.with(name, value), ..self }
    }

    /// Lets every mutated gene through the frequency rule.
    pub fn all_genes(self) -> Self {
        self.set("min_patients", 1).set("min_share", 0)
    }

    pub fn labels(self, labels: Labels) -> Self {
        Self { labels: Some(labels), ..self }
    }

    fn attempt(&self, seed: u64) -> Result<Output> {
        let (registry, warnings) = (Registry::linked(&[oncoprop_network_extractors::PLUGINS])?, Mutex::new(Vec::new()));
        let session =
            Session { warn: &|text| warnings.lock().unwrap().push(text.to_owned()), ..Session::new(&registry) };
        let opened = registry.extractor(self.method)?.open(self.inputs.clone(), &self.settings, &session.host())?;
        let tables = opened.extract(self.labels.as_ref(), seed, &session.host())?;
        Ok(Output { tables, warnings: warnings.lock().unwrap().clone() })
    }

    pub fn run(&self) -> Output {
        self.attempt(1).unwrap()
    }

    pub fn assert_does_not_apply(&self, reason: &str) {
        let error = self.attempt(1).unwrap_err();
        assert!(matches!(&error, Error::NotApplicable(message) if message.contains(reason)), "{error:?}");
    }

    pub fn assert_refused(&self, reason: &str) {
        let error = self.attempt(1).unwrap_err();
        assert!(matches!(&error, Error::BadInput(message) if message.contains(reason)), "{error:?}");
    }

    pub fn assert_only_the_seed_matters(&self) {
        let run = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| self.attempt(seed).unwrap().tables.0)
        };
        assert_eq!(run(1, 7), run(3, 7));
        assert_ne!(run(1, 7), run(1, 8));
    }
}

impl Output {
    pub fn texts(&self, name: &str, column: &str) -> Vec<&str> {
        table::texts(self.tables.get(name).unwrap(), column).unwrap().iter().flatten().collect()
    }

    /// Counts and flags come as numbers too, and null as NaN.
    pub fn numbers(&self, name: &str, column: &str) -> Vec<f64> {
        let table = self.tables.get(name).unwrap();
        if let Ok(counts) = table::column::<Int64Array>(table, column) {
            counts.values().iter().map(|&count| count as f64).collect()
        } else if let Ok(flags) = table::column::<BooleanArray>(table, column) {
            flags.values().iter().map(f64::from).collect()
        } else {
            table::numbers(table, column).unwrap().iter().map(|x| x.unwrap_or(f64::NAN)).collect()
        }
    }

    /// A column by the table's first.
    pub fn keyed(&self, name: &str, column: &str) -> BTreeMap<&str, f64> {
        let key = self.tables.get(name).unwrap().schema_ref().field(0).name();
        self.texts(name, key).into_iter().zip(self.numbers(name, column)).collect()
    }

    pub fn called(&self) -> Vec<&str> {
        self.keyed(FEATURES, "called").into_iter().filter(|row| row.1 == 1.0).map(|row| row.0).collect()
    }

    /// Each module's genes, with commas between them.
    pub fn modules(&self) -> BTreeSet<String> {
        let mut modules = BTreeMap::<u32, Vec<&str>>::new();
        for (gene, module) in self.keyed("modules", "module") {
            modules.entry(module as u32).or_default().push(gene);
        }
        modules.values().map(|genes| genes.join(",")).collect()
    }
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// Four standard errors of a share estimated from this many draws, and room for the added one.
pub fn sampling_error(p: f64, draws: f64) -> f64 {
    4.0 * (p * (1.0 - p) / draws).sqrt() + 3.0 / draws
}

/// Reads `A-B B-C:0.5`, where a weight is 1 unless given.
pub fn edges(text: &str) -> Edges {
    let edge = |edge: &str| {
        let (pair, weight) = edge.split_once(':').unwrap_or((edge, "1"));
        let (a, b) = pair.split_once('-').unwrap();
        (a.into(), b.into(), weight.parse().unwrap())
    };
    text.split_whitespace().map(edge).collect()
}

pub fn gene(number: usize) -> String {
    format!("G{number:03}")
}

pub fn random(seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(seed)
}

/// A ring, so that every gene is there, with random chords and weights.
pub fn random_edges(genes: usize, density: f64, random: &mut Pcg64Mcg) -> Vec<(usize, usize, f64)> {
    let pairs = (0..genes).flat_map(|a| (a + 1..genes).map(move |b| (a, b)));
    let edge = |(a, b): (usize, usize)| {
        ([1, genes - 1].contains(&(b - a)) || random.random_bool(density))
            .then(|| (a, b, random.random_range(0.2..1.0)))
    };
    pairs.filter_map(edge).collect()
}

pub fn named(edges: &[(usize, usize, f64)]) -> Edges {
    edges.iter().map(|&(a, b, weight)| (gene(a), gene(b), weight)).collect()
}

pub fn network(edges: &Edges) -> RecordBatch {
    table::new([
        ("gene_a", table::of_texts(edges.iter().map(|edge| &edge.0))),
        ("gene_b", table::of_texts(edges.iter().map(|edge| &edge.1))),
        ("weight", table::of_numbers(edges.iter().map(|edge| edge.2))),
    ])
    .unwrap()
}

/// From gene, patient and effect.
pub fn mutations_with_effects(rows: &[(String, usize, &str)]) -> RecordBatch {
    table::new([
        ("gene", table::of_texts(rows.iter().map(|row| &row.0))),
        ("patient", table::of_texts(rows.iter().map(|row| row.1.to_string()))),
        ("effect", table::of_texts(rows.iter().map(|row| row.2))),
    ])
    .unwrap()
}

/// Missense mutations, from each gene's patients.
pub fn mutations(genes: impl IntoIterator<Item = (impl ToString, impl IntoIterator<Item = usize>)>) -> RecordBatch {
    let rows =
        genes.into_iter().flat_map(|(gene, all)| all.into_iter().map(move |i| (gene.to_string(), i, "missense")));
    mutations_with_effects(&rows.collect::<Vec<_>>())
}

/// Gives each gene the same value as `p` and as `q`.
pub fn significance(rows: &[(impl AsRef<str>, f64)]) -> RecordBatch {
    let values = || table::of_numbers(rows.iter().map(|row| row.1));
    table::new([("gene", table::of_texts(rows.iter().map(|row| &row.0))), ("p", values()), ("q", values())]).unwrap()
}

/// A score table whose second column is marked as P-values, and whose first is not.
pub fn p_values(rows: &[(impl AsRef<str>, f64)]) -> RecordBatch {
    let genes = ("gene", table::of_texts(rows.iter().map(|row| &row.0)));
    let columns =
        [("z", table::of_numbers(rows.iter().map(|_| -1.0))), ("p", table::of_numbers(rows.iter().map(|r| r.1)))];
    let (schema, columns, _) = table::new([genes].into_iter().chain(columns)).unwrap().into_parts();
    let mut fields: Vec<_> = schema.fields().iter().map(|field| (**field).clone()).collect();
    fields[2].metadata_mut().insert("kind".to_owned(), "p_value".to_owned());
    RecordBatch::try_new(Arc::new(arrow_schema::Schema::new(fields)), columns).unwrap()
}

/// Newman's Q from its definition, of genes numbered from 0.
pub fn modularity(edges: &[(usize, usize, f64)], labels: &[usize]) -> f64 {
    let total: f64 = edges.iter().map(|edge| edge.2).sum();
    let term = |module: usize| {
        let ends = |&(a, b, _): &(usize, usize, f64)| f64::from(labels[a] == module) + f64::from(labels[b] == module);
        let inside: f64 = edges.iter().filter(|edge| ends(edge) == 2.0).map(|edge| edge.2).sum();
        inside / total - (edges.iter().map(|edge| ends(edge) * edge.2).sum::<f64>() / (2.0 * total)).powi(2)
    };
    (0..labels.len()).map(term).sum()
}
