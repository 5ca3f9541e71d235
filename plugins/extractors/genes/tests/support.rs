//! Building inputs, running a method, and reading what it gave.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use oncoprop_gene_extractors::PLUGINS;
use oncoprop_host::{Registry, Session};
use oncoprop_inputs::{Check, Options, Role, Source, Study};
use oncoprop_plugin::arrow_array::{ArrayRef, Int32Array, Int64Array, StringArray};
use oncoprop_plugin::{Error, FEATURES, RecordBatch, Result, Settings, Tables, Value, table};

pub const TESTS: [&str; 5] = ["burden", "oncodrivefm", "oncodriveclust", "activedriver", "simon"];

pub const TYPES: [&str; 9] =
    ["AT_GC", "AT_CG", "AT_TA", "CG_TA", "CG_AT", "CG_GC", "CG_TA_GpG", "CG_AT_GpG", "CG_GC_GpG"];

/// `settings` is a JSON object.
pub fn try_run(method: &str, inputs: &Tables, settings: Value) -> Result<Tables> {
    let registry = Registry::linked(&[PLUGINS])?;
    let session = Session::new(&registry);
    let settings = Settings(settings.as_object().unwrap().clone().into_iter().collect());
    registry.extractor(method)?.open(inputs.clone(), &settings, &session.host())?.extract(None, 1, &session.host())
}

pub fn run(method: &str, inputs: &Tables, settings: Value) -> Tables {
    try_run(method, inputs, settings).unwrap()
}

/// Why the method does not apply.
pub fn declined(method: &str, inputs: &Tables, settings: Value) -> String {
    match try_run(method, inputs, settings) {
        Err(Error::NotApplicable(message)) => message,
        other => panic!("{method} gave {other:?}"),
    }
}

/// What is bad about the input.
pub fn refusal(method: &str, inputs: &Tables, settings: Value) -> String {
    match try_run(method, inputs, settings) {
        Err(Error::BadInput(message)) => message,
        other => panic!("{method} gave {other:?}"),
    }
}

/// A column of either numeric type, with NaN for null.
pub fn numbers(table: &RecordBatch, name: &str) -> Vec<f64> {
    match table::column::<Int64Array>(table, name) {
        Ok(counts) => counts.values().iter().map(|&count| count as f64).collect(),
        Err(_) => table::numbers(table, name).unwrap().iter().map(|value| value.unwrap_or(f64::NAN)).collect(),
    }
}

pub fn texts<'a>(table: &'a RecordBatch, name: &str) -> Vec<&'a str> {
    table::texts(table, name).unwrap().iter().flatten().collect()
}

/// The genes, most significant first.
pub fn ranking(result: &Tables) -> Vec<&str> {
    texts(result.get(FEATURES).unwrap(), "gene")
}

pub fn by_gene<'a>(result: &'a Tables, column: &str) -> BTreeMap<&'a str, f64> {
    ranking(result).into_iter().zip(numbers(result.get(FEATURES).unwrap(), column)).collect()
}

/// The q-values of the original programs, which adjust `p` as it is.
pub fn plain_q(result: &Tables) -> BTreeMap<&str, f64> {
    let p = numbers(result.get(FEATURES).unwrap(), "p");
    ranking(result).into_iter().zip(oncoprop_stats::benjamini_hochberg(&p)).collect()
}

pub fn background(result: &Tables) -> BTreeMap<&str, f64> {
    let table = result.get("background").unwrap();
    texts(table, "name").into_iter().zip(numbers(table, "value")).collect()
}

/// Two NaNs agree.
#[track_caller]
pub fn assert_close(value: f64, expected: f64, relative: f64) {
    let agree = (value - expected).abs() <= relative * expected.abs() || (value.is_nan() && expected.is_nan());
    assert!(agree, "{value} is not {expected}");
}

#[derive(Clone, Default)]
pub struct Mutation {
    pub gene: String,
    pub patient: String,
    pub effect: &'static str,
    /// The reference allele, the alternate allele and the context.
    pub bases: [Option<&'static str>; 3],
    pub position: Option<i32>,
    pub residues: [Option<String>; 2],
    pub sift: Option<f64>,
    pub polyphen: Option<f64>,
}

impl Mutation {
    pub fn new(gene: impl ToString, patient: impl ToString, effect: &'static str) -> Self {
        Self { gene: gene.to_string(), patient: patient.to_string(), effect, ..Self::default() }
    }

    pub fn at(self, position: i32) -> Self {
        Self { position: Some(position), ..self }
    }

    pub fn replacing(self, from: &str, to: &str) -> Self {
        Self { residues: [Some(from.into()), Some(to.into())], ..self }
    }
}

pub fn mutations(rows: &[Mutation]) -> Tables {
    let text = |get: fn(&Mutation) -> Option<&str>| Arc::new(rows.iter().map(get).collect::<StringArray>()) as ArrayRef;
    let table = table::new([
        ("gene", text(|row| Some(&row.gene))),
        ("patient", text(|row| Some(&row.patient))),
        ("effect", text(|row| Some(row.effect))),
        ("reference", text(|row| row.bases[0])),
        ("alternate", text(|row| row.bases[1])),
        ("context", text(|row| row.bases[2])),
        ("protein_position", Arc::new(rows.iter().map(|row| row.position).collect::<Int32Array>())),
        ("residue", text(|row| row.residues[0].as_deref())),
        ("new_residue", text(|row| row.residues[1].as_deref())),
        ("sift", table::of_numbers(rows.iter().map(|row| row.sift))),
        ("polyphen", table::of_numbers(rows.iter().map(|row| row.polyphen))),
    ]);
    Tables::default().with("mutations", table.unwrap())
}

/// Genes `G0`, `G1` and so on of 900 bases. Of each type of change, 70 are silent, 210 missense and 20 nonsense.
pub fn equal_site_counts(genes: usize) -> RecordBatch {
    let all = |value: f64| table::of_numbers(vec![value; genes]);
    let names = table::of_texts((0..genes).map(|gene| format!("G{gene}")));
    let mut columns = vec![("gene".to_string(), names), ("CDS_size".into(), all(900.0))];
    for (effect, count) in [("silent", 70.0), ("missense", 210.0), ("nonsense", 20.0), ("splicing", 0.0)] {
        columns.extend(TYPES.map(|kind| (format!("{kind}_{effect}"), all(count))));
    }
    table::new(columns).unwrap()
}

/// `inputs` with the table of this name put in its place.
pub fn replace(inputs: &Tables, name: &str, table: RecordBatch) -> Tables {
    Tables(inputs.0.iter().filter(|(own, _)| own != name).cloned().collect()).with(name, table)
}

fn read(sources: Vec<(Role, Source)>, skipped_checks: Vec<Check>) -> Tables {
    let study = Study::read(sources, &Options { skipped_checks, ..Options::default() }).unwrap();
    Tables(study.reference.into_iter().collect()).with("mutations", study.mutations.unwrap())
}

/// The demo's kind of cohort: genes `G0` to `G2999`, of which the first `drivers` are drivers.
pub fn simulated(drivers: usize, seed: u64) -> Tables {
    let (genes, flags): (Vec<_>, Vec<_>) = (0..3000).map(|gene| (format!("G{gene}"), gene < drivers)).unzip();
    let source = |(name, text): (String, String)| {
        (if name.ends_with(".maf") { Role::Mutations } else { Role::Reference }, Source::from_bytes(name, text))
    };
    read(oncoprop_simulate::cohort::files(&genes, &flags, seed).into_iter().map(source).collect(), Vec::new())
}

pub fn read_data(path: &str) -> Vec<u8> {
    let folder = PathBuf::from(std::env::var_os("ONCOPROP_DATA").expect("ONCOPROP_DATA names the data folder"));
    std::fs::read(folder.join(path)).unwrap()
}

/// A cohort such as `gdc/BRCA`, with the reference tables.
pub fn real(cohort: &str) -> Tables {
    real_without(cohort, Vec::new())
}

/// With every tumour, as the original programs had it.
pub fn unchecked(cohort: &str) -> Tables {
    real_without(cohort, vec![Check::Hypermutated, Check::Noisy])
}

fn real_without(cohort: &str, skipped_checks: Vec<Check>) -> Tables {
    let source = |role, path: String| (role, Source::from_bytes(path.as_str(), read_data(&path)));
    let tables = "hgnc_complete_set.txt site_counts_hg19.tsv site_counts_hg38.tsv gene_covariates.tsv proteins.tsv \
                  phosphosites.tsv kinase_domains.tsv";
    let reference = tables.split(' ').map(|name| source(Role::Reference, format!("reference/{name}.gz")));
    read(reference.chain([source(Role::Mutations, format!("cohorts/{cohort}.maf.gz"))]).collect(), skipped_checks)
}

/// A row of a tab-separated file, as it was written.
pub struct Record(HashMap<String, String>);

impl Record {
    pub fn text(&self, name: &str) -> &str {
        &self.0[name]
    }

    /// NaN for anything but a number.
    pub fn number(&self, name: &str) -> f64 {
        self.text(name).parse().unwrap_or(f64::NAN)
    }
}

pub fn records(path: &str) -> Vec<Record> {
    let (bytes, mut text) = (read_data(path), String::new());
    let mut reader: Box<dyn Read> =
        if path.ends_with(".gz") { Box::new(flate2::read::GzDecoder::new(&bytes[..])) } else { Box::new(&bytes[..]) };
    reader.read_to_string(&mut text).unwrap();
    let cells = |line: &str| line.split('\t').map(String::from).collect::<Vec<_>>();
    let header = cells(text.lines().next().unwrap());
    text.lines().skip(1).map(|line| Record(header.iter().cloned().zip(cells(line)).collect())).collect()
}
