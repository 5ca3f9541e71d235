//! The first stage: runs the recipe's steps and the embedding, and joins their columns for the genes that are ranked.

pub mod embedding;
pub mod extracted;
pub mod features;
pub mod lineage;
pub mod shelf;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, BooleanArray, Float64Array};
use arrow_schema::{DataType, Field, Schema};
use oncoprop_plugin::{Error, RecordBatch, Result, table};
use oncoprop_protocol::Split;
use oncoprop_tables::column::{Kind, Origin};
use wildmatch::WildMatch;

use crate::Method;
use lineage::Lineage;

/// A column of evidence in the table that it came in.
#[derive(Clone)]
pub struct Found {
    pub name: String,
    pub origin: Origin,
    pub lineage: Lineage,
    pub kind: Kind,
    /// Absent for a method that was skipped or waits for labels. The table is shared, as each copy would list all its
    /// columns again.
    pub source: Option<(Arc<RecordBatch>, String)>,
}

impl Found {
    /// Every column of a table but `gene`.
    pub fn all(origin: &Origin, lineage: Lineage, batch: &RecordBatch) -> Vec<Self> {
        let (schema, batch) = (batch.schema(), Arc::new(batch.clone()));
        let found = schema.fields().iter().filter(|field| field.name() != "gene").map(|field| Self {
            name: field.name().clone(),
            origin: origin.clone(),
            lineage,
            kind: Kind::of(field),
            source: Some((batch.clone(), field.name().clone())),
        });
        found.collect()
    }

    /// The columns that a method describes.
    pub fn of(method: &Method, lineage: Lineage, output: Option<&RecordBatch>) -> Vec<Self> {
        let (features, output) = (&method.description().features, output.cloned().map(Arc::new));
        let found = features.iter().map(|feature| Self {
            name: if features.len() == 1 {
                method.name().into()
            } else {
                format!("{}_{}", method.name(), feature.name)
            },
            origin: Origin::Step(method.step.name.clone()),
            lineage,
            kind: feature.kind,
            source: output.clone().map(|batch| (batch, feature.name.clone())),
        });
        found.collect()
    }
}

/// The columns that the patterns select, among those that have values.
pub fn chosen<'a>(found: &'a [Found], patterns: &[String]) -> impl Iterator<Item = &'a Found> {
    found.iter().filter(|found| found.source.is_some() && selects(patterns, &found.name, &found.origin))
}

/// What the columns that the patterns select were made from, taken together.
pub fn lineage_of(found: &[Found], patterns: &[String]) -> Lineage {
    chosen(found, patterns).fold(Lineage::default(), |all, found| all | found.lineage)
}

/// One table of the columns that the patterns select, with the P-values marked. None if they select nothing.
pub fn table_of(found: &[Found], patterns: &[String]) -> Result<Option<RecordBatch>> {
    let chosen: Vec<Found> = chosen(found, patterns).cloned().collect();
    if chosen.is_empty() {
        return Ok(None);
    }
    let mut joined = Evidence::new(genes_of(tables_of(&chosen)));
    joined.join(&chosen)?;
    let fields = joined.columns.iter().map(|column| column.kind.field(&column.name));
    let schema = Schema::new([Field::new("gene", DataType::Utf8, true)].into_iter().chain(fields).collect::<Vec<_>>());
    let values = joined.columns.iter().map(|column| table::of_numbers(column.values.iter().copied()));
    Ok(Some(RecordBatch::try_new(schema.into(), [table::of_texts(&joined.genes)].into_iter().chain(values).collect())?))
}

/// The tables that these columns are in. Neighbours mostly share theirs, which then comes once.
pub fn tables_of(found: &[Found]) -> Vec<&RecordBatch> {
    let mut tables: Vec<&RecordBatch> = found.iter().filter_map(|found| Some(&*found.source.as_ref()?.0)).collect();
    tables.dedup_by(|a, b| Arc::ptr_eq(a.column(0), b.column(0)));
    tables
}

/// Whether a pattern, in which `*` stands for any text, is this column's name or group, and none that starts with `!` is.
pub fn selects(patterns: &[String], name: &str, origin: &Origin) -> bool {
    let matches = |pattern: &str| pattern == origin.group() || WildMatch::new(pattern).matches(name);
    patterns.iter().any(|pattern| matches(pattern)) && !patterns.iter().filter_map(|p| p.strip_prefix('!')).any(matches)
}

pub struct Column {
    pub name: String,
    pub origin: Origin,
    pub lineage: Lineage,
    pub kind: Kind,
    /// For each gene; NaN if it was not tested. With `by_split`, a mean of values that were made without the gene's own
    /// label. They are made with other genes' labels, so no model may learn from them.
    pub values: Vec<f64>,
    /// For a test that gives them: the P-values that its calls rest on, where `values` are as its authors define them.
    pub calibrated: Option<Vec<f64>>,
    /// The genes that the method itself reports.
    pub called: Option<Vec<bool>>,
    /// For a feature made from labels: its values in each split, for the training rows and then the scored rows.
    /// A repeat has only the training rows', and scores genes by `values`.
    pub by_split: Option<Vec<Vec<f64>>>,
}

impl Column {
    pub fn is_from(&self, method: &Method) -> bool {
        self.origin.step() == Some(&method.step.name)
    }

    /// The P-values to call genes by.
    pub fn trusted(&self) -> &[f64] {
        self.calibrated.as_ref().unwrap_or(&self.values)
    }

    pub fn is_empty(&self) -> bool {
        self.by_split.is_none() && self.values.iter().all(|x| x.is_nan())
    }

    /// Its values for the training rows and then the scored rows of the split at `index`.
    pub fn in_split(&self, index: usize, split: &Split) -> Cow<'_, [f64]> {
        let own = self.by_split.as_ref().map_or(&[][..], |by_split| &by_split[index]);
        let others = split.rows().skip(own.len()).map(|row| self.values[row as usize]);
        if own.len() == split.rows().count() { own.into() } else { own.iter().copied().chain(others).collect() }
    }

    /// Higher is stronger, and an untested gene comes last.
    pub fn strength(&self) -> Vec<f64> {
        let sign = if self.kind == Kind::PValue { -1.0 } else { 1.0 };
        self.values.iter().map(|&x| if x.is_nan() { f64::NEG_INFINITY } else { sign * x }).collect()
    }
}

pub struct Evidence {
    pub genes: Vec<String>,
    rows: HashMap<String, usize>,
    pub columns: Vec<Column>,
}

impl Evidence {
    pub fn new(genes: Vec<String>) -> Self {
        Self { rows: genes.iter().cloned().zip(0..).collect(), genes, columns: Vec::new() }
    }

    pub fn row(&self, gene: &str) -> Option<usize> {
        self.rows.get(gene).copied()
    }

    /// For each gene, whether it is in the list.
    pub fn flags(&self, list: &[String]) -> Vec<bool> {
        let mut flags = vec![false; self.genes.len()];
        list.iter().filter_map(|gene| self.row(gene)).for_each(|row| flags[row] = true);
        flags
    }

    /// Joins columns on their genes. One whose name is taken gets its group's name in front.
    pub fn join(&mut self, found: &[Found]) -> Result<()> {
        // Neighbouring columns mostly share their table, whose genes are then looked up once.
        let same_table = |a: &Found, b: &Found| {
            a.source.as_ref().zip(b.source.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(&a.0, &b.0))
        };
        let mut taken: HashSet<String> = self.columns.iter().map(|column| column.name.clone()).collect();
        for group in found.chunk_by(same_table) {
            let batch = group[0].source.as_ref().map(|(batch, _)| batch);
            let mut places = vec![None; self.genes.len()];
            if let Some(batch) = batch {
                let genes = table::texts(batch, "gene")?.iter().enumerate();
                genes
                    .filter_map(|(place, gene)| Some((self.row(gene?)?, place)))
                    .for_each(|(row, place)| places[row] = Some(place));
            }
            let called = batch.and_then(|batch| table::column::<BooleanArray>(batch, "called").ok());
            // Searching a table of thousands of columns for each of them would take seconds.
            let columns = batch.iter().flat_map(|batch| batch.schema_ref().fields().iter().zip(batch.columns()).rev());
            let columns: HashMap<&String, &ArrayRef> = columns.map(|(field, column)| (field.name(), column)).collect();
            let numbers = |name: &String| {
                let column = columns.get(name).ok_or_else(|| Error::bad_input(format!("no column `{name}`")))?;
                table::downcast::<Float64Array>(column).map_err(|error| error.within(format!("column `{name}`")))
            };
            let values = |given: Option<&Float64Array>| -> Vec<f64> {
                let valid = |&place: &Option<usize>| given.zip(place).filter(|(given, i)| given.is_valid(*i));
                places.iter().map(|place| valid(place).map_or(f64::NAN, |(given, i)| given.value(i))).collect()
            };
            for Found { name, origin, lineage, kind, source } in group {
                let given = source.as_ref().map(|(_, column)| numbers(column)).transpose()?;
                let calibrated = source.as_ref().filter(|_| origin.step().is_some() && *kind == Kind::PValue);
                let calibrated = calibrated.and_then(|(_, column)| numbers(&format!("{column}_calibrated")).ok());
                let mut name = name.clone();
                while name == "gene" || !taken.insert(name.clone()) {
                    name = format!("{}_{name}", origin.group());
                }
                self.columns.push(Column {
                    name,
                    origin: origin.clone(),
                    lineage: *lineage,
                    kind: *kind,
                    values: values(given),
                    calibrated: calibrated.is_some().then(|| values(calibrated)),
                    called: called
                        .map(|c| places.iter().map(|p| p.is_some_and(|i| c.is_valid(i) && c.value(i))).collect()),
                    by_split: None,
                });
            }
        }
        Ok(())
    }

    /// The positions of the columns that the patterns select.
    pub fn select(&self, patterns: &[String]) -> Vec<usize> {
        (0..self.columns.len()).filter(|&i| selects(patterns, &self.columns[i].name, &self.columns[i].origin)).collect()
    }
}

/// The genes that these tables name, in any of their gene columns.
pub fn genes_of<'a>(tables: impl IntoIterator<Item = &'a RecordBatch>) -> Vec<String> {
    let columns =
        tables.into_iter().flat_map(|batch| ["gene", "gene_a", "gene_b"].map(|name| table::texts(batch, name).ok()));
    let genes: HashSet<&str> = columns.flatten().flatten().flatten().collect();
    let mut genes: Vec<String> = genes.into_iter().map(String::from).collect();
    genes.sort_unstable_by(|a, b| oncoprop_network::gene_order(a, b));
    genes
}
