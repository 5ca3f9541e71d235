//! Tools that give each gene a P-value.

mod tools;

use std::collections::BTreeMap;

use oncoprop_inputs::dndscv::{self, Direction, POSITIVE};
use oncoprop_inputs::{Source, TESTED_GENES, Table, is_missing, lists_only_significant};
use oncoprop_plugin::{Description, Error, FEATURES, FeatureKind, Host, RecordBatch, Result, Settings, Tables, table};
use oncoprop_stats::benjamini_hochberg;

use self::tools::{COMMON_COLUMNS, TOOLS, Tool};
use crate::Importer;
use crate::files::{self, OWN_OUTPUT};

/// The importer of this entry of [`TOOLS`].
pub struct PValues<const TOOL: usize>;

/// NaN stands for a value that the tool did not give.
struct Test {
    gene: String,
    p: f64,
    q: f64,
    /// Whether its file has no column of q-values. A blank in one that has is the tool's refusal to give one.
    needs_q: bool,
    /// For a two-sided P that owes something to negative selection, what is left without that.
    positive: f64,
}

impl Test {
    fn weakness(&self) -> ([f64; 2], bool) {
        ([self.p, self.q].map(|value| if value.is_nan() { f64::INFINITY } else { value }), self.needs_q)
    }
}

impl<const TOOL: usize> Importer for PValues<TOOL> {
    fn describe() -> Description {
        let Tool { method, summary, citation, .. } = TOOLS[TOOL];
        crate::description(method, summary, citation).feature("p", FeatureKind::PValue)
    }

    fn read(inputs: &Tables, _: &Settings, host: &Host) -> Result<Tables> {
        Ok(Tables::default().with(FEATURES, to_table(&join(&TOOLS[TOOL], inputs, host)?)?.project(&[0, 1, 2])?))
    }
}

/// One test for each gene of all the files, in the order of their names.
fn join(tool: &Tool, inputs: &Tables, host: &Host) -> Result<Vec<Test>> {
    let (mut tests, mut repeats) = (BTreeMap::<String, Test>::new(), 0);
    for source in files::sources(inputs)? {
        host.check_cancelled()?;
        let written = parse(tool, &source).map_err(Error::bad_input)?;
        let needs_q = written.iter().all(|test| test.needs_q);
        for mut test in from_table(&host.resolve_genes(source.name(), to_table(&written)?)?, needs_q)? {
            // The tool's q is for the P that the host has replaced. This is Bonferroni's.
            if test.p == test.positive && !test.q.is_nan() {
                test.q = (test.p * written.len() as f64).clamp(test.q, 1.0);
            }
            let old = tests.get(&test.gene);
            repeats += usize::from(old.is_some());
            if old.is_none_or(|old| test.weakness() < old.weakness()) {
                tests.insert(test.gene.clone(), test);
            }
        }
    }
    let mut tests: Vec<Test> = tests.into_values().collect();
    if repeats > 0 {
        host.warn(&format!(
            "{}: a gene comes again in {repeats} of the imported rows; it keeps its lowest P-value, which overstates \
             its significance",
            tool.method
        ));
    }
    if tests.iter().all(|test| test.p.is_nan()) {
        host.warn(&format!("{}: the imported files give no gene a P-value", tool.method));
    }
    let mut p: Vec<f64> = tests.iter().map(|test| test.p).collect();
    if lists_only_significant(&p) {
        p.resize(p.len().max(TESTED_GENES), 1.0);
    }
    tests.iter_mut().zip(benjamini_hochberg(&p)).filter(|(test, _)| test.needs_q).for_each(|(test, q)| test.q = q);
    Ok(tests)
}

fn parse(tool: &Tool, source: &Source) -> oncoprop_inputs::Result<Vec<Test>> {
    let mut table = Table::open(source)?;
    if table.preview().next().is_none() {
        return Err(table.error("there are no rows of results", "Check that the tool ran to its end"));
    }
    let is_bare = tool.is_headerless && table.columns().is_empty();
    // NetSig can add a column of null statistics.
    let (gene, (p, q), widths) = if is_bare {
        (0, (2, None), 3..=4)
    } else {
        let values = value_columns(tool, &table)?;
        (files::gene_column(&table)?, values, 1..=table.columns().len())
    };
    let identifier = table.column(&["ENSID", "GENE_ID", "GENE"]).unwrap_or(gene);
    let direction = Direction::of(&table, p);

    let mut tests = Vec::new();
    while let Some(row) = table.next_row()? {
        if !widths.contains(&row.width()) {
            let expected = if is_bare { "a gene, a statistic and a P-value".into() } else { widths.end().to_string() };
            return Err(row.error(format!("the row has {} cells instead of {expected}", row.width()), OWN_OUTPUT));
        }
        let value = |column| Ok(files::p_value(&row, column)?.unwrap_or(f64::NAN));
        let gene = row.get(if is_missing(row.get(gene)) { identifier } else { gene });
        let (p, needs_q, q) = (value(p)?, q.is_none(), q.map_or(Ok(f64::NAN), value)?);
        let positive = direction.as_ref().and_then(|direction| direction.positive(&row, p)).unwrap_or(f64::NAN);
        tests.push(Test { gene: gene.into(), p, q, needs_q, positive });
    }
    Ok(tests)
}

/// The columns of P and q, once the table is known to be the right one.
fn value_columns(tool: &Tool, table: &Table) -> oncoprop_inputs::Result<(usize, Option<usize>)> {
    let find = |p: &str, q: &str| Some((table.column(&[p])?, table.column(&[q])));
    let of_dndscv = dndscv::P_VALUES.iter().filter(|_| tool.reads_dndscv);
    let mut own =
        of_dndscv.map(|(_, p)| find(p, &p.replacen('p', "q", 1))).chain(tool.columns.iter().map(|[p, q]| find(p, q)));
    if let Some(columns) = own.find_map(|columns| columns) {
        return Ok(columns);
    }
    if table.column(tool.marks).is_none()
        && let Some(Tool { method, .. }) = TOOLS.iter().find(|other| table.column(other.marks).is_some())
    {
        let cause = format!("these are the columns of {method}, not of {}", tool.method);
        return Err(table.error(cause, format!("Pass it as --import {method}=FILE")));
    }
    if let Some([_, subject, wanted]) = tool.wrong_table.filter(|[column, ..]| table.column(&[column]).is_some()) {
        return Err(table.error(format!("this table is about {subject}, not genes"), format!("Give {wanted}")));
    }
    Ok((table.require(COMMON_COLUMNS[0])?, table.column(COMMON_COLUMNS[1])))
}

fn to_table(tests: &[Test]) -> Result<RecordBatch> {
    table::new([
        ("gene", table::of_texts(tests.iter().map(|test| &test.gene))),
        ("p", table::of_numbers(tests.iter().map(|test| test.p))),
        ("q", table::of_numbers(tests.iter().map(|test| test.q))),
        (POSITIVE, table::of_numbers(tests.iter().map(|test| test.positive))),
    ])
}

fn from_table(tests: &RecordBatch, needs_q: bool) -> Result<Vec<Test>> {
    let numbers = |name| Ok::<_, Error>(table::numbers(tests, name)?.iter().map(|value| value.unwrap_or(f64::NAN)));
    let rows = table::texts(tests, "gene")?.iter().zip(numbers("p")?).zip(numbers("q")?).zip(numbers(POSITIVE)?);
    Ok(rows
        .filter_map(|(((gene, p), q), positive)| Some(Test { gene: gene?.into(), p, q, needs_q, positive }))
        .collect())
}
