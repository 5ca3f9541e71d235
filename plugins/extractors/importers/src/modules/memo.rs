//! MEMo's text report. No real one was at hand, so columns are found by likely names or by the user's numbers.

use oncoprop_inputs::{Source, Table};
use oncoprop_plugin::{Description, Host, Result, Settings, Tables};

use super::Modules;
use crate::Importer;
use crate::files::{self, OWN_OUTPUT};

const GENES: [&str; 5] = ["genes", "module genes", "gene set", "members", "module"];
const ADJUSTED: [&str; 9] =
    ["p adjusted", "adjusted p", "adjusted p-value", "p-value adjusted", "padj", "adj p", "q", "q-value", "fdr"];

pub struct Memo;

impl Importer for Memo {
    fn describe() -> Description {
        super::describe_links(
            "memo",
            "Reads the significant modules in MEMo's text report",
            "Ciriello et al., Genome Research 22:398, 2012",
        )
        .number("alpha", 0.05, 0.0, 1.0, "Call modules with an adjusted P-value below this")
        .integer("genes_column", 0, 0, 1000, "The column with a module's genes, from 1; 0 finds it by its header")
        .integer(
            "p_column",
            0,
            0,
            1000,
            "The column with the adjusted P-value, from 1; 0 finds it by its header",
        )
    }

    fn read(inputs: &Tables, settings: &Settings, host: &Host) -> Result<Tables> {
        let (genes, p) = (settings.integer("genes_column")?, settings.integer("p_column")?);
        let layout = Layout { genes: genes.checked_sub(1), p: p.checked_sub(1), alpha: settings.number("alpha")? };
        let genes = |source: &Source| Ok(Some(super::genes_of_events(source.name(), layout.parse(source)?, host)));
        super::link_tables("memo", &super::read(inputs, "MemoReport.txt", host, genes)?, inputs, settings, host)
    }
}

struct Layout {
    genes: Option<usize>,
    p: Option<usize>,
    alpha: f64,
}

impl Layout {
    fn parse(&self, source: &Source) -> oncoprop_inputs::Result<Modules> {
        let mut table = Table::open(source)?;
        let find = |column: Option<usize>, what: &str, parameter: &str| {
            column.filter(|&column| column < table.width()).ok_or_else(|| {
                let cause = format!("there is no column of {what} among the {} columns", table.width());
                table.error(cause, format!("Give its number in the parameter `{parameter}`"))
            })
        };
        let genes = find(self.genes.or_else(|| table.column(&GENES)), "genes", "genes_column")?;
        // The paper writes p* for the adjusted value, and the reader would take `p` for that name.
        let starred = table.columns().iter().position(|name| name.starts_with(['p', 'P']) && name.contains('*'));
        let p = find(self.p.or(starred).or_else(|| table.column(&ADJUSTED)), "adjusted P-values", "p_column")?;

        let mut modules = Vec::new();
        while let Some(row) = table.next_row()? {
            let labels = labels(row.get(genes));
            if labels.len() < 2 {
                return Err(row.error(format!("column {} does not list two genes or more", genes + 1), OWN_OUTPUT));
            }
            let is_bound = row.get(p).starts_with('<');
            if files::p_value(&row, p)?.is_some_and(|p| p < self.alpha || (is_bound && p == self.alpha)) {
                modules.push(labels);
            }
        }
        Ok(modules)
    }
}

/// The names in a cell such as `[CDK4 (14%), RB1 [8.5%]]`.
fn labels(cell: &str) -> Vec<String> {
    let words = cell.split([',', ';', ' ', '[', ']', '|']);
    let is_label = |word: &&str| !word.starts_with('(') && word.contains(char::is_alphabetic);
    words.filter(is_label).map(String::from).collect()
}
