//! Times each method that the given files allow, on one thread. Reading the files is not counted.
//!
//!     cargo run --release -p oncoprop-network-extractors --example time_methods -- ROLE=FILE... [PARAMETER=JSON...]
//!
//! The roles are `network`, `functional_network`, `mutations`, `scores`, `labels` and `symbols`. MEMo takes its
//! candidates from the first column of `scores`. `methods=a,b` picks methods. CPU time comes from Linux's `/proc`.

use std::error::Error;

use oncoprop_host::{Registry, Session};
use oncoprop_inputs::{Options, Role, Source, Study};
use oncoprop_plugin::{FEATURES, Labels, RecordBatch, Settings, Tables, Value, table};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROLES: [(&str, Role); 6] = [
    ("network", Role::Network),
    ("functional_network", Role::FunctionalNetwork),
    ("mutations", Role::Mutations),
    ("scores", Role::Scores),
    ("labels", Role::Labels),
    ("symbols", Role::Symbols),
];
/// Methods that use labels are called once for each fold, so one call is too short to time.
const FOLDS: u32 = 200;

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (mut files, mut given, mut methods) = (Vec::new(), Settings::default(), None);
    for argument in std::env::args().skip(1) {
        let (name, value) = argument.split_once('=').ok_or("write each argument as NAME=VALUE")?;
        match ROLES.iter().find(|(role, _)| *role == name) {
            Some(&(_, role)) => files.push((role, Source::open(value)?)),
            None if name == "methods" => methods = Some(value.to_owned()),
            None => given = given.with(name, value.parse::<Value>()?),
        }
    }
    let study = Study::read(files, &Options::default())?;
    let tables = [
        ("network", study.networks.first().cloned()),
        ("functional_network", study.functional_network),
        ("mutations", study.mutations),
        ("significance", study.scores.as_ref().map(significance).transpose()?),
        ("scores", study.scores),
    ];
    let inputs = Tables(tables.into_iter().filter_map(|(name, table)| Some((name.into(), table?))).collect());
    let labels = Labels::new(study.labels.iter().flatten().map(|gene| (gene.as_str(), Some(true))));

    let registry = Registry::linked(&[oncoprop_network_extractors::PLUGINS])?;
    let session = Session { warn: &|message| eprintln!("  {message}"), ..Session::new(&registry) };
    for description in registry.entries().map(|entry| entry.handle.description()) {
        let name = &description.name;
        let is_picked = methods.as_ref().is_none_or(|methods| methods.split(',').any(|method| method == name));
        if !is_picked || description.inputs.iter().any(|input| inputs.find(&input.name).is_none()) {
            continue;
        }
        let mut settings = given.clone();
        settings.0.retain(|name, _| description.parameters.iter().any(|parameter| parameter.name == *name));
        let (labels, calls) = if description.uses_labels { (Some(&labels), FOLDS) } else { (None, 1) };

        let start = cpu_seconds()?;
        let opened = registry.extractor(name)?.open(inputs.clone(), &settings, &session.host())?;
        let (open, mut output) = (cpu_seconds()?, Tables::default());
        for _ in 0..calls {
            output = opened.extract(labels, 0, &session.host())?;
        }
        let extract = (cpu_seconds()? - open) / f64::from(calls);
        let sides = output.0.iter().filter(|(name, _)| name != FEATURES);
        let sides: Vec<_> = sides.map(|(name, table)| format!("{} {name}", table.num_rows())).collect();
        println!("{name}: open {:.3} s, extract {extract:.5} s; rows: {}", open - start, sides.join(", "));
    }
    Ok(())
}

fn significance(scores: &RecordBatch) -> Result<RecordBatch> {
    let p = table::numbers(scores, scores.schema_ref().field(1).name())?.iter().map(|p| p.unwrap_or(f64::NAN));
    let q = table::of_numbers(oncoprop_stats::benjamini_hochberg(&p.collect::<Vec<_>>()));
    Ok(table::new([("gene", scores.column(0).clone()), ("p", scores.column(1).clone()), ("q", q)])?)
}

fn cpu_seconds() -> Result<f64> {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(figures.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e9)
}
