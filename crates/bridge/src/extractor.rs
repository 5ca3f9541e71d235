//! A script as an extractor.

use std::sync::atomic::{AtomicU64, Ordering};

use arrow_array::{ArrayRef, RecordBatch};
use oncoprop_plugin::{Description, Error, Extractor, FEATURES, Host, Labels, Result, Settings, Tables, json, table};

use crate::message::Request;
use crate::running::Inputs;
use crate::{Running, slots, tables};

pub struct Opened<const SLOT: usize>(Inputs);

impl<const SLOT: usize> Extractor for Opened<SLOT> {
    fn describe() -> Description {
        slots::description(SLOT)
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        open(inputs, settings).map(Self)
    }

    fn extract(&self, labels: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
        extract(slots::script(SLOT), &self.0, labels, seed, host)
    }
}

fn open(inputs: Tables, settings: &Settings) -> Result<Inputs> {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let mut open = Request::new("open", json!({ "settings": settings }));
    for (name, table) in &inputs.0 {
        open = open.with(name, tables::encode(table)?);
    }
    Ok(Inputs { number: OPENED.fetch_add(1, Ordering::Relaxed), open })
}

fn extract(script: &Running, inputs: &Inputs, labels: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
    let mut request = Request::new("extract", json!({ "seed": crate::seed(seed) }));
    if let Some(labels) = labels {
        let (genes, labels): (Vec<_>, Vec<_>) = labels.iter().unzip();
        let labels = table::new([("gene", table::of_texts(genes)), ("label", table::of_flags(labels))])?;
        request = request.with("labels", tables::encode(&labels)?);
    }
    let tidy = |name: &str, stream: &[u8]| {
        let table = tables::decode(stream)?;
        if name == FEATURES { features(&script.description, &table) } else { table::new(columns(&table, |_| false)?) }
    };
    script.call(Some(inputs), request, host, |reply| {
        reply
            .parts
            .iter()
            .map(|(name, stream)| Ok((name.clone(), tidy(name, stream)?)))
            .collect::<Result<_>>()
            .map(Tables)
    })
}

/// With `gene` first, and the described columns as float64.
fn features(description: &Description, table: &RecordBatch) -> Result<RecordBatch> {
    let described = || description.features.iter().map(|feature| feature.name.as_str());
    if let Some(name) = described().chain(["gene"]).find(|name| table.column_by_name(name).is_none()) {
        let own = Vec::from_iter(table.schema_ref().fields().iter().map(|field| field.name().as_str())).join(", ");
        return Err(Error::failed(format!("its result has no column `{name}`; it has: {own}")));
    }
    let mut columns = columns(table, |name| described().any(|own| own == name))?;
    columns.sort_by_key(|(name, _)| *name != "gene");
    // An empty column has whatever type its language guessed.
    if table.num_rows() == 0 {
        columns[0].1 = table::of_texts([""; 0]);
    }
    table::new(columns)
}

fn columns(table: &RecordBatch, is_feature: impl Fn(&str) -> bool) -> Result<Vec<(&str, ArrayRef)>> {
    let names = table.schema_ref().fields().iter().map(|field| field.name().as_str());
    let column = |(name, values)| {
        let values = if is_feature(name) { tables::numbers(values) } else { tables::plain(values) };
        Ok((name, values.map_err(|error| error.within(format!("its column `{name}`")))?))
    };
    names.zip(table.columns()).map(column).collect()
}
