//! Lists of genes: plain ones, and the tables of the Cancer Gene Census, IntOGen and OncoKB.

use std::collections::BTreeSet;

use crate::choice::Choice;
use crate::error::{counted, listed, quoted};
use crate::genes::{Identity, is_date};
use crate::label_details::{self, Detail};
use crate::ledger::Ledger;
use crate::number::{is_digits, is_missing, parse_flag};
use crate::sources::is_chosen_type;
use crate::{Check, Options, Result, Role, Row, Table};

const TUMOUR_TYPE_COLUMNS: [&str; 8] = [
    "Tumour Types(Somatic)",
    "Tumour Types(Germline)",
    "Tumour Types (Somatic Mutations)",
    "Tumour Types (Germline Mutations)",
    "CANCER_TYPE",
    "cancer_types",
    "tumour_type",
    "tumor_type",
];

fn layout(table: &Table) -> &'static str {
    let has = |names: &[&str]| table.column(names).is_some();
    if has(&TUMOUR_TYPE_COLUMNS[..4]) {
        "Cancer Gene Census"
    } else if has(&["QVALUE_COMBINATION"]) {
        "IntOGen compendium"
    } else if has(&["OncoKB Annotated", "Is Oncogene", "OncoKB Oncogene"]) {
        "OncoKB gene list"
    } else {
        "gene list"
    }
}

/// For labels from a table that says more than their names, also gives what it says of each row that is kept.
pub(crate) fn read(
    mut table: Table,
    ledger: &mut Ledger,
    genes: &Choice<'_>,
    options: &Options,
) -> Result<Vec<Detail>> {
    table.require_rows()?;
    ledger.describe(layout(&table));
    let mut filter = Filter::new(&table, ledger, options)?;
    // A list pasted on one line has a gene in every cell.
    let is_one_line = table.columns().is_empty() && table.preview().count() == 1 && genes.len() == 0;
    let gene = if is_one_line { None } else { Some(genes.gene_column(&table)?) };
    let is_one_column = table.width() == 1;
    let is_labels = matches!(ledger.role, Role::Labels | Role::LaterLabels);
    let detailed = label_details::Columns::find(&table, &TUMOUR_TYPE_COLUMNS).filter(|_| is_labels);
    let needs_role = !options.skipped_checks.contains(&Check::Labels)
        && detailed.as_ref().is_some_and(|columns| columns.tells_non_drivers(&table));
    let (mut details, mut without_role) = (Vec::new(), 0);
    while let Some(row) = table.next_row()? {
        let (mut reason, detail) = (filter.reason(&row)?, detailed.as_ref().map(|columns| columns.read(&row)));
        if needs_role && reason.is_none() && detail.as_ref().is_some_and(|[.., role]| role.is_empty()) {
            reason = Some("neither an oncogene nor a tumour suppressor");
            without_role += 1;
        }
        let names: Vec<&str> = match gene {
            Some(gene) => vec![row.get(gene)],
            None => row.cells().filter(|cell| !cell.is_empty()).collect(),
        };
        for name in names {
            let name = if is_one_column {
                name.split(" #").next().unwrap_or(name).trim_end_matches([',', ';', ' '])
            } else {
                name
            };
            match reason {
                Some(reason) => ledger.refuse(&row, name, reason)?,
                None if is_phrase(name) => ledger.refuse(&row, name, "several words, not a gene's name")?,
                None => {
                    ledger.keep(row.line(), name)?;
                    details.extend(detail.clone().filter(|_| ledger.role == Role::Labels));
                }
            }
        }
    }
    if without_role > 0 {
        ledger.findings.push(Check::Labels.mended(format!(
            "OncoKB calls {} of {} neither oncogene nor tumour suppressor, and such genes are no labels.",
            counted(without_role, "gene"),
            ledger.name
        )));
    }
    filter.check(ledger).map(|()| details)
}

/// A title or a remark. `TP53 (7157)` and `2 Sep` are names.
fn is_phrase(name: &str) -> bool {
    let has_identifier =
        name.strip_suffix(')').and_then(|name| name.split_once(" (")).is_some_and(|(_, id)| is_digits(id));
    name.contains(char::is_whitespace) && !has_identifier && !is_date(name)
}

/// Decides which rows of a table belong to the list.
struct Filter<'a> {
    /// A column that says yes or no for each gene, and the answer that is wanted.
    flag: Option<(usize, bool)>,
    tier: Option<(usize, u8)>,
    type_columns: Vec<usize>,
    /// Each wanted type as given, as words, and whether any row has it.
    wanted_types: Vec<(&'a str, String, bool)>,
    seen_types: BTreeSet<String>,
}

impl<'a> Filter<'a> {
    fn new(table: &Table, ledger: &mut Ledger, options: &'a Options) -> Result<Self> {
        let role = ledger.role;
        let is_labels = matches!(role, Role::Labels | Role::LaterLabels);
        let flag = table.column(&["label", "is_driver", "driver", "known", "class"]).filter(|&column| {
            (is_labels || role == Role::Negatives)
                && table.values(column).next().is_some()
                && table.mostly(column, |cell| parse_flag(cell).is_some())
        });
        let flag = flag.or_else(|| {
            let is_binary = |column| {
                table.values(column).all(|cell| matches!(cell, "0" | "1"))
                    && table.values(column).any(|cell| cell == "0")
            };
            (is_labels && table.columns().is_empty() && table.width() == 2 && is_binary(1)).then_some(1)
        });
        if is_labels && flag.is_none() && options.label_column.is_none() && table.width() == 2 {
            let says = |column, answer| table.values(column).any(|cell| parse_flag(cell) == Some(answer));
            if let Some(column) = (0..2).find(|&column| {
                says(column, true) && says(column, false) && table.mostly(column, |cell| parse_flag(cell).is_some())
            }) {
                let cause = format!(
                    "the column {} says yes or no, perhaps of being a driver",
                    quoted(table.columns().get(column).map_or("", |name| name))
                );
                return Err(table.error(
                    cause,
                    "If so, name it `label`; to take every row, name the gene column with --label-column",
                ));
            }
        }
        let mut filter = Self {
            flag: flag.map(|column| (column, is_labels)),
            tier: options.tier.filter(|_| is_labels).and_then(|tier| Some((table.column(&["Tier"])?, tier))),
            type_columns: table.all_named(&TUMOUR_TYPE_COLUMNS),
            wanted_types: Vec::new(),
            seen_types: BTreeSet::new(),
        };
        if is_labels && !filter.type_columns.is_empty() {
            filter.wanted_types = options.tumour_types.iter().map(|name| (name.as_str(), words(name), false)).collect();
        }
        let unmet = [
            ("--tier", "tiers", options.tier.is_some() && filter.tier.is_none()),
            ("--tumour-type", "tumour types", !options.tumour_types.is_empty() && filter.wanted_types.is_empty()),
        ];
        for (flag, what, _) in unmet.into_iter().filter(|(.., is_unmet)| is_labels && *is_unmet) {
            let cause = format!("it has no column of {what}, so {flag} cannot apply");
            if role == Role::Labels {
                return Err(
                    table.error(cause, format!("Drop {flag}, or give a table that has them, such as the census"))
                );
            }
            ledger.note(cause);
        }
        Ok(filter)
    }

    /// Why a row is not on the list, if it is not.
    fn reason(&mut self, row: &Row<'_>) -> Result<Option<&'static str>> {
        if let Some((column, wanted)) = self.flag {
            let cell = row.get(column);
            match parse_flag(cell) {
                Some(flag) if flag == wanted => {}
                Some(true) => return Ok(Some("labelled as a driver")),
                Some(false) => return Ok(Some("labelled as not a driver")),
                None if is_missing(cell) => return Ok(Some("the label is missing")),
                None => {
                    return Err(row.error(format!("the label {} is neither yes nor no", quoted(cell)), "Write 1 or 0"));
                }
            }
        }
        let mut has_type = self.wanted_types.is_empty();
        if !has_type {
            for name in self.type_columns.iter().flat_map(|&column| row.get(column).split([',', ';'])) {
                let present = words(name);
                let is_wanted = |given: &str, words: &str| present.contains(words) || is_chosen_type(name, given);
                for (.., is_seen) in self.wanted_types.iter_mut().filter(|(given, words, _)| is_wanted(given, words)) {
                    (*is_seen, has_type) = (true, true);
                }
                if self.seen_types.len() < 1000 && !name.trim().is_empty() {
                    self.seen_types.insert(name.trim().to_owned());
                }
            }
        }
        if let Some((column, tier)) = self.tier
            && row.number(column)?.is_none_or(|found| found > f64::from(tier))
        {
            return Ok(Some("not in the chosen tier"));
        }
        Ok((!has_type).then_some("not of the chosen tumour type"))
    }

    /// A type that no row has is most likely misspelt, or from another source's vocabulary.
    fn check(&self, ledger: &mut Ledger) -> Result<()> {
        for (name, ..) in self.wanted_types.iter().filter(|(.., is_seen)| !is_seen) {
            let cause = format!("no gene has the tumour type {}", quoted(name));
            if ledger.role == Role::Labels {
                return Err(ledger.error(cause, format!("Use the file's own words: {}", listed(&self.seen_types, 100))));
            }
            ledger.note(cause);
        }
        Ok(())
    }
}

/// Lower-case words between spaces, so that `ALL` is not found in `small cell`.
fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

/// The genes of the files together, each once, in the order of their names.
pub(crate) fn union<'a>(ledgers: impl IntoIterator<Item = &'a mut Ledger>, identity: &Identity) -> Result<Vec<String>> {
    let mut seen = vec![false; identity.len()];
    for ledger in ledgers {
        ledger.keep_best(identity.len(), |_, basis| basis);
        ledger.require_used()?;
        ledger.used().for_each(|row| seen[ledger.meaning(row).gene as usize] = true);
    }
    Ok(identity.sorted(|gene| seen[gene as usize]).into_iter().map(|gene| identity.name(gene).to_owned()).collect())
}
