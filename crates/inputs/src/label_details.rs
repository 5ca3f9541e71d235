//! What the tables of IntOGen, the census and OncoKB say of each driver besides its name.

use arrow_array::RecordBatch;

use crate::batch::{batch, nullable, required, texts};
use crate::genes::Identity;
use crate::ledger::Ledger;
use crate::number::{is_missing, parse_flag};
use crate::{Result, Row, Table};

/// A row's cohort, cancer type and role. What is not known is empty.
pub(crate) type Detail = [String; 3];

pub(crate) struct Columns {
    cohort: Option<usize>,
    cancer_type: Option<usize>,
    role: Option<usize>,
    /// Whether the gene is an oncogene, and whether it is a suppressor.
    flags: [Option<usize>; 2],
}

impl Columns {
    /// None if the table has none of them.
    pub fn find(table: &Table, type_names: &[&str]) -> Option<Self> {
        let (cohort, cancer_type) = (table.column(&["COHORT"]), table.column(type_names));
        let role = table.column(&["ROLE", "Role in Cancer", "Gene Type"]);
        let flags = [["Is Oncogene", "OncoKB Oncogene"], ["Is Tumor Suppressor Gene", "OncoKB TSG"]];
        let flags = flags.map(|names| table.column(&names));
        [cohort, cancer_type, role, flags[0], flags[1]].iter().any(Option::is_some).then_some(Self {
            cohort,
            cancer_type,
            role,
            flags,
        })
    }

    /// Whether this is OncoKB's list, which also has genes that are merely on some panel, and says which those are.
    pub fn tells_non_drivers(&self, table: &Table) -> bool {
        let is_oncokb_word = |cell: &str| ["ONCOGENE_AND_TSG", "NEITHER", "INSUFFICIENT_EVIDENCE"].contains(&cell);
        let has_types =
            |column| table.column(&["OncoKB Annotated"]).is_some() || table.values(column).any(is_oncokb_word);
        self.flags.iter().all(Option::is_some) || table.column(&["Gene Type"]).is_some_and(has_types)
    }

    pub fn read(&self, row: &Row<'_>) -> Detail {
        let cell = |column: Option<usize>| column.map(|at| row.get(at)).filter(|cell| !is_missing(cell)).unwrap_or("");
        let role = cell(self.role).to_lowercase();
        let says = |flag: usize, words: &[&str]| {
            parse_flag(cell(self.flags[flag])) == Some(true)
                || role.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
        };
        let role = match (says(0, &["act", "oncogene", "both"]), says(1, &["lof", "tsg", "suppressor", "both"])) {
            (true, true) => "both",
            (true, false) => "oncogene",
            (false, true) => "suppressor",
            (false, false) => "",
        };
        [cell(self.cohort), cell(self.cancer_type), role].map(String::from)
    }
}

/// The rows of all the files, each with its gene.
#[derive(Default)]
pub(crate) struct Details<'a>(Vec<(&'a str, Detail)>);

impl<'a> Details<'a> {
    /// `rows` are none, or one for each of the ledger's. Call it before the rows that repeat a gene are left out.
    pub fn add(&mut self, rows: Vec<Detail>, ledger: &Ledger, identity: &'a Identity) {
        let used = rows.into_iter().enumerate().filter(|(row, _)| ledger.rows[*row].is_used());
        self.0.extend(used.map(|(row, detail)| (identity.name(ledger.meaning(row).gene), detail)));
    }

    pub fn finish(mut self) -> Result<Option<RecordBatch>> {
        self.0.sort_unstable();
        let mut columns = vec![required("gene", texts("--labels", self.0.iter().map(|(gene, _)| gene))?)];
        for (place, name) in ["cohort", "cancer_type", "role"].into_iter().enumerate() {
            columns.push(nullable(name, texts("--labels", self.0.iter().map(|(_, detail)| &detail[place]))?));
        }
        Ok((!self.0.is_empty()).then(|| batch(columns)))
    }
}
