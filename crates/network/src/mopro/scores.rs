//! The scores, checked and on the scale that is embedded.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{RecordBatch, StringArray};
use arrow_schema::DataType;
use foldhash::{HashMap, HashSet};

use super::table::{column, invalid};
use crate::Error;

pub struct Scores<'a> {
    pub names: Vec<String>,
    /// NaN for null.
    columns: Vec<Vec<f64>>,
    rows: HashMap<&'a str, usize>,
}

impl<'a> Scores<'a> {
    pub fn new(table: &RecordBatch, genes: &'a StringArray, p_values: &[String]) -> Result<Self, Error> {
        let names = table.schema_ref().fields().iter().map(|field| field.name());
        let names: Vec<String> = names.filter(|name| *name != "gene").cloned().collect();
        if let Some(absent) = p_values.iter().find(|name| !names.contains(name)) {
            return Err(invalid("scores", format!("the scores have no column `{absent}` to take as P-values")));
        }
        if names.is_empty() || names.iter().collect::<HashSet<_>>().len() < names.len() {
            let message = "the scores need one or more numeric columns besides `gene`, each with a name of its own";
            return Err(invalid("scores", message));
        }
        let columns =
            names.iter().map(|name| values(table, name, p_values.contains(name))).collect::<Result<_, _>>()?;
        let mut rows = HashMap::default();
        for (row, gene) in genes.iter().enumerate() {
            let gene = gene.ok_or_else(|| invalid("scores", format!("row {} of the scores has no gene", row + 1)))?;
            if rows.insert(gene, row).is_some() {
                return Err(invalid("scores", format!("the scores list {gene} twice")));
            }
        }
        Ok(Self { names, columns, rows })
    }

    /// Whether any score is known for the gene.
    pub fn has(&self, gene: &str) -> bool {
        self.rows.get(gene).is_some_and(|&row| self.columns.iter().any(|column| !column[row].is_nan()))
    }

    /// Each score of genes that the table has.
    pub fn of(&self, genes: &[String]) -> Vec<Vec<f64>> {
        let rows: Vec<usize> = genes.iter().map(|gene| self.rows[gene.as_str()]).collect();
        self.columns.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect()
    }
}

fn values(table: &RecordBatch, name: &str, is_p_value: bool) -> Result<Vec<f64>, Error> {
    let expected = if is_p_value { "a P-value" } else { "finite" };
    let check = |value: Option<f64>| match value.unwrap_or(f64::NAN) {
        x if x.is_nan() || (!is_p_value && x.is_finite()) => Ok(x),
        p if (0.0..=1.0).contains(&p) => Ok(oncoprop_stats::significance(p)),
        x => Err(invalid("scores", format!("`{name}` holds {x}, which is not {expected}"))),
    };
    column(table, "scores", name, &DataType::Float64)?.as_primitive::<Float64Type>().iter().map(check).collect()
}
