//! The checks for extractors and importers.

mod awkward;
mod output;
mod repeatability;
mod study;

use oncoprop_plugin::{Description, ExtractorHandle, Host, Opened, RecordBatch, Result, Settings, Tables};

use self::study::Study;
use crate::Check;
use crate::Test::Extractor;
use crate::verdict::{Stop, Verdict};

const COMMON: &[Check] = &[
    Check::new(
        "output-shape",
        Extractor(output::shape),
        "give the table `features`: `gene` first, each gene once, and the described columns, null where not tested",
    ),
    Check::new("p-value-range", Extractor(output::p_values), "give P-values and q-values from 0 to 1"),
    Check::new("side-tables", Extractor(output::side_tables), "give once each table that it describes, and no other"),
    Check::new(
        "determinism",
        Extractor(repeatability::determinism),
        "give the same rows in the same order for the same inputs and seed, on any number of threads",
    ),
    Check::new(
        "concurrent-calls",
        Extractor(repeatability::concurrent_calls),
        "keep no state outside its handle, and leave that unchanged",
    ),
    Check::new(
        "optional-inputs",
        Extractor(awkward::optional_inputs),
        "work without any one of the inputs that it describes as optional",
    ),
    Check::new("few-rows", Extractor(awkward::few_rows), "take tables of any length, or say that it does not apply"),
    Check::new(
        "misnamed-columns",
        Extractor(awkward::misnamed_columns),
        "never call a table without its columns a case to which it does not apply",
    ),
    Check::new(
        "every-choice",
        Extractor(awkward::every_choice),
        "work with each value of its flags and choices, or say that it does not apply",
    ),
];

const WITH_LABELS: &[Check] = &[
    Check::new(
        "listed-genes",
        Extractor(output::listed_genes),
        "give a row to every gene in `labels`, above all to those whose label is hidden",
    ),
    Check::new(
        "forgets-labels",
        Extractor(repeatability::forgets_labels),
        "use only the labels of the call at hand, or they leak between folds",
    ),
    Check::new("one-class", Extractor(awkward::one_class), "take labels of one class, or say that it does not apply"),
];

const IMPORTER: &[Check] =
    &[Check::new("foreign-files", Extractor(awkward::foreign_files), "refuse a file that it cannot read as bad input")];

const SEED: u64 = 7;

pub fn checks(description: &Description) -> Vec<Check> {
    let groups = [(true, COMMON), (description.uses_labels, WITH_LABELS), (description.imports.is_some(), IMPORTER)];
    groups.into_iter().filter(|&(applies, _)| applies).flat_map(|(_, checks)| checks).copied().collect()
}

pub struct Subject<'a> {
    pub plugin: &'a ExtractorHandle,
    pub host: &'a Host<'a>,
}

impl Subject<'_> {
    fn description(&self) -> &Description {
        self.plugin.description()
    }

    /// The simulated tables that it asks for. The check is skipped if it needs another.
    fn inputs(&self) -> Verdict<Tables> {
        if let Some(method) = &self.description().imports {
            return Err(Stop::Skip(format!("the files of {method} cannot be simulated")));
        }
        let mut inputs = Tables::default();
        for input in &self.description().inputs {
            match Study::get()?.tables.find(&input.name) {
                Some(table) => inputs = inputs.with(&input.name, table.clone()),
                None if input.required => {
                    return Err(Stop::Skip(format!("the input `{}` cannot be simulated", input.name)));
                }
                None => {}
            }
        }
        Ok(inputs)
    }

    fn open(&self, inputs: Tables) -> Result<Opened> {
        self.plugin.open(inputs, &Settings::default(), self.host)
    }

    /// Calls it as for one fold: each number has its own seed, and hides its own genes' labels.
    fn extract(&self, opened: &Opened, fold: u64) -> Result<Vec<(String, RecordBatch)>> {
        let labels = self.description().uses_labels.then_some(Study::get()?.labels(fold));
        Ok(opened.extract(labels.as_ref(), SEED + fold, self.host)?.0)
    }

    fn run_on(&self, inputs: Tables) -> Result<Tables> {
        self.extract(&self.open(inputs)?, 0).map(Tables)
    }

    fn run(&self) -> Verdict<Tables> {
        Ok(self.run_on(self.inputs()?)?)
    }
}
