//! The columns of mutation tables that the user names with `--maf-columns ROLE=NAME`.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::quoted;
use crate::table::vocabulary::key;
use crate::{Error, Result, Table};

const FLAG: &str = "--maf-columns";
pub(super) const SAMPLE: &str = "Tumor_Sample_Barcode";
pub(super) const NORMAL: &str = "Matched_Norm_Sample_Barcode";
/// Each role, and what a MAF calls it. The user may say either.
const ROLES: [(&str, &str); 18] = [
    ("gene", "Hugo_Symbol"),
    ("effect", "Variant_Classification"),
    ("sample", SAMPLE),
    ("patient", "patient"),
    ("cohort", "cohort"),
    ("chromosome", "Chromosome"),
    ("position", "Start_Position"),
    ("reference", "Reference_Allele"),
    ("alternate", "Tumor_Seq_Allele2"),
    ("protein_change", "HGVSp_Short"),
    ("build", "NCBI_Build"),
    ("filter", "FILTER"),
    ("status", "Mutation_Status"),
    ("population_frequency", "gnomAD_AF"),
    ("reference_reads", "t_ref_count"),
    ("alternate_reads", "t_alt_count"),
    ("depth", "t_depth"),
    ("normal", NORMAL),
];

pub(crate) struct Named {
    columns: Vec<Column>,
    files: usize,
}

struct Column {
    /// As a MAF calls it.
    role: &'static str,
    name: String,
    is_found: AtomicBool,
}

impl Named {
    /// `files` is the number of files of mutations.
    pub fn new(pairs: &[String], files: usize) -> Result<Self> {
        let mut columns: Vec<Column> = Vec::new();
        for pair in pairs.iter().flat_map(|text| split_list(text)) {
            let Some((role, name)) = pair.split_once('=').filter(|(_, name)| !name.trim().is_empty()) else {
                let cause = format!("{} is not a role and a column", quoted(pair));
                return Err(Error::new(FLAG, cause, "Write ROLE=NAME, as in gene=Symbol sample=Tumour"));
            };
            let Some(&(plain, role)) = ROLES.iter().find(|(plain, maf)| [key(plain), key(maf)].contains(&key(role)))
            else {
                let advice = format!("The roles are {}", ROLES.map(|(role, _)| role).join(", "));
                return Err(Error::new(FLAG, format!("{} is not a role", quoted(role)), advice));
            };
            if columns.iter().any(|column| column.role == role) {
                return Err(Error::new(FLAG, format!("`{plain}` is given twice"), "Name one column for each role"));
            }
            columns.push(Column { role, name: name.trim().to_owned(), is_found: AtomicBool::new(false) });
        }
        if files == 0 && !columns.is_empty() {
            return Err(Error::new(FLAG, "there are no mutations to apply it to", "Give them with --maf"));
        }
        Ok(Self { columns, files })
    }

    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    pub(super) fn has(&self, role: &str) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    /// Whether the user said `sample=file`: each file is one sample.
    pub(super) fn is_sample_the_file(&self) -> bool {
        self.columns.iter().any(Column::is_the_file)
    }

    /// The column that is named for `role`, if `table` has it. The only file must.
    pub(super) fn column(&self, table: &Table, role: &str) -> Result<Option<usize>> {
        let Some(column) = self.columns.iter().find(|column| column.role == role) else { return Ok(None) };
        let place = table.chosen(&column.name, FLAG)?;
        if place.is_some() || column.is_the_file() {
            column.is_found.store(true, Ordering::Relaxed);
        } else if self.files == 1 {
            return Err(table.lacks(&column.name, &format!("Correct {FLAG}")));
        }
        Ok(place)
    }

    /// Gives the named columns of `table` the names that they have in a MAF.
    pub(super) fn apply(&self, table: &mut Table) -> Result<()> {
        for Column { role, .. } in &self.columns {
            if let Some(column) = self.column(table, role)? {
                table.alias(role, column);
            }
        }
        Ok(())
    }

    /// Refuses a name that no file had.
    pub fn check(&self) -> Result<()> {
        match self.columns.iter().find(|column| !column.is_found.load(Ordering::Relaxed)) {
            Some(column) => Err(Error::new(
                FLAG,
                format!("no file has a column {} for that role", quoted(&column.name)),
                "Correct the name. In a VCF, only `sample` and `normal` can be named",
            )),
            None => Ok(()),
        }
    }
}

impl Column {
    fn is_the_file(&self) -> bool {
        self.role == SAMPLE && self.name == "file"
    }
}

/// `gene=A,sample=B` is two pairs, but a column's name may have a comma too.
fn split_list(text: &str) -> Vec<&str> {
    if text.split(',').all(|pair| pair.contains('=')) { text.split(',').collect() } else { vec![text] }
}
