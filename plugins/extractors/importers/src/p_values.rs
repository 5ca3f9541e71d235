//! Tools that give each gene a P-value.

mod tools;

use std::collections::HashMap;

use oncoprop_inputs::{Source, Table, is_missing};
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
}

impl<const TOOL: usize> Importer for PValues<TOOL> {
    fn describe() -> Description {
        let Tool { method, summary, citation, .. } = TOOLS[TOOL];
        crate::description(method, summary, citation).feature("p", FeatureKind::PValue)
    }

    fn read(inputs: &Tables, _: &Settings, host: &Host) -> Result<Tables> {
        Ok(Tables::default().with(FEATURES, to_table(&join(&TOOLS[TOOL], inputs, host)?)?))
    }
}

/// One test for each gene of all the files.
fn join(tool: &Tool, inputs: &Tables, host: &Host) -> Result<Vec<Test>> {
    let (mut tests, mut places, mut repeats) = (Vec::<Test>::new(), HashMap::<String, usize>::new(), 0);
    for source in files::sources(inputs)? {
        host.check_cancelled()?;
        let written = parse(tool, &source).map_err(Error::bad_input)?;
        for test in from_table(&host.resolve_genes(source.name(), to_table(&written)?)?)? {
            if let Some(&place) = places.get(&test.gene) {
                repeats += 1;
                if test.p < tests[place].p || tests[place].p.is_nan() {
                    tests[place] = test;
                }
            } else {
                places.insert(test.gene.clone(), tests.len());
                tests.push(test);
            }
        }
    }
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
    let adjusted = benjamini_hochberg(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
    tests.iter_mut().zip(adjusted).filter(|(test, _)| test.q.is_nan()).for_each(|(test, q)| test.q = q);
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

    let mut tests = Vec::new();
    while let Some(row) = table.next_row()? {
        if !widths.contains(&row.width()) {
            let expected = if is_bare { "a gene, a statistic and a P-value".into() } else { widths.end().to_string() };
            return Err(row.error(format!("the row has {} cells instead of {expected}", row.width()), OWN_OUTPUT));
        }
        let value = |column| Ok(files::p_value(&row, column)?.unwrap_or(f64::NAN));
        let gene = row.get(if is_missing(row.get(gene)) { identifier } else { gene });
        tests.push(Test { gene: gene.into(), p: value(p)?, q: q.map_or(Ok(f64::NAN), value)? });
    }
    Ok(tests)
}

/// The columns of P and q, once the table is known to be the right one.
fn value_columns(tool: &Tool, table: &Table) -> oncoprop_inputs::Result<(usize, Option<usize>)> {
    let own = tool.columns.iter().find_map(|[p, q]| Some((table.column(&[p])?, table.column(&[q]))));
    if let Some(columns) = own {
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
    ])
}

fn from_table(tests: &RecordBatch) -> Result<Vec<Test>> {
    let rows = table::texts(tests, "gene")?.iter().zip(table::numbers(tests, "p")?).zip(table::numbers(tests, "q")?);
    let value = |value: Option<f64>| value.unwrap_or(f64::NAN);
    Ok(rows.filter_map(|((gene, p), q)| Some(Test { gene: gene?.into(), p: value(p), q: value(q) })).collect())
}
