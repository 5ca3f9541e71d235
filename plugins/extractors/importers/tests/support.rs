use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use oncoprop_host::{Registry, Session};
use oncoprop_inputs::{Options, Role, Source, Study};
use oncoprop_plugin::arrow_array::{BooleanArray, LargeBinaryArray};
use oncoprop_plugin::{Error, FEATURES, Result, Settings, Tables, table};

/// A path of five genes, with rising weights, and a branch.
const NETWORK: &str = "AKT1\tBRAF\t0.1\nBRAF\tCDK4\t0.2\nCDK4\tEGFR\t0.4\nEGFR\tHLA-A\t0.8\nCDK4\tKMT2C\t0.5\n";
const SYMBOLS: &str = "hgnc_id\tsymbol\tprev_symbol\talias_symbol\tlocus_group\tstatus\tentrez_id\tensembl_gene_id\n\
                       HGNC:13726\tKMT2C\tMLL3\t\tprotein-coding gene\tApproved\t58508\tENSG00000055609\n";

pub struct Imported {
    pub tables: Tables,
    pub warnings: Vec<String>,
}

/// Imports beside a small network, with one old symbol to resolve.
pub fn import_with(method: &str, files: &[(&str, &str)], settings: &Settings) -> Result<Imported> {
    let inputs = [(Role::Network, "network.tsv", NETWORK), (Role::Symbols, "hgnc.txt", SYMBOLS)];
    let inputs = inputs.map(|(role, name, text)| (role, Source::from_bytes(name, text)));
    let files: Vec<_> = files.iter().map(|&(name, text)| (name, text.into())).collect();
    import_beside(inputs.into(), method, &files, settings)
}

pub fn import(method: &str, text: &str) -> Imported {
    import_with(method, &[("out.txt", text)], &Settings::default()).unwrap()
}

/// The message with which a file is refused.
pub fn refusal(method: &str, text: &str) -> String {
    match import_with(method, &[("out.txt", text)], &Settings::default()) {
        Err(Error::BadInput(message)) => message.replace(&format!("import-{method}: "), ""),
        other => panic!("not refused as bad input: {:?}", other.map(|imported| imported.tables)),
    }
}

pub fn import_beside(
    inputs: Vec<(Role, Source)>,
    method: &str,
    files: &[(&str, Vec<u8>)],
    settings: &Settings,
) -> Result<Imported> {
    let study = Study::read(inputs, &Options::default()).unwrap();
    let contents = Arc::new(LargeBinaryArray::from_iter_values(files.iter().map(|file| &file.1)));
    let files = table::new([("name", table::of_texts(files.iter().map(|file| file.0))), ("content", contents)])?;
    let registry = Registry::linked(&[oncoprop_importers::PLUGINS])?;
    let importer = registry.extractor(&format!("import-{method}"))?;
    assert_eq!(importer.description().imports.as_deref(), Some(method));
    let mut inputs = Tables::default().with("files", files);
    if let Some(input) = importer.description().inputs.get(1) {
        inputs = inputs.with(&input.name, study.networks[0].clone());
    }

    let (study, warnings) = (Mutex::new(study), Mutex::new(Vec::new()));
    let session = Session {
        warn: &|message| warnings.lock().unwrap().push(message.to_owned()),
        resolve_genes: &|file, table| study.lock().unwrap().resolve_table(&table, file).map_err(Error::bad_input),
        ..Session::new(&registry)
    };
    let tables = importer.open(inputs, settings, &session.host())?.extract(None, 0, &session.host())?;
    Ok(Imported { tables, warnings: warnings.lock().unwrap().clone() })
}

impl Imported {
    fn genes(&self) -> impl Iterator<Item = &str> {
        table::texts(self.tables.get(FEATURES).unwrap(), "gene").unwrap().iter().flatten()
    }

    pub fn column(&self, name: &str) -> BTreeMap<&str, Option<f64>> {
        self.genes().zip(table::numbers(self.tables.get(FEATURES).unwrap(), name).unwrap()).collect()
    }

    /// `gene=value` for each gene in the order of names, with `-` for null.
    pub fn show(&self, name: &str) -> String {
        let show = |(gene, x): (_, Option<f64>)| format!("{gene}={}", x.map_or("-".into(), |x| format!("{x:?}")));
        self.column(name).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    pub fn called(&self) -> Vec<&str> {
        let flags = table::column::<BooleanArray>(self.tables.get(FEATURES).unwrap(), "called").unwrap();
        let mut genes: Vec<_> = self.genes().zip(flags).filter(|row| row.1 == Some(true)).map(|row| row.0).collect();
        genes.sort_unstable();
        genes
    }
}
