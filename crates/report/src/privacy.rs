//! Keeps the identifiers of patients and tumours off the page, so that it can be passed on.
//!
//! Users' words reach a page by many ways: file names, notes, plugins' warnings, quoted cells, columns. So the page's
//! text is searched for every identifier in the MAFs and the table of samples, and each becomes `[hidden N]`.

use std::collections::BTreeSet;

use foldhash::HashMap;
use oncoprop_inputs::{Role, Study};
use serde_json::Value;

use crate::Command;

/// A shorter identifier could be part of any word, and a shorter number any count.
const DISTINCTIVE: usize = 4;
/// Fields that hold only the program's and the plugins' own words. A patient may be called `2013`.
const OWN_FIELDS: [&str; 4] = ["flag", "kind", "references", "version"];

struct Identifier {
    number: usize,
    spellings: Vec<String>,
    /// It has letters and digits enough to be found inside other words, in any spelling.
    is_distinctive: bool,
    /// It names only a file or a folder, and could be an ordinary word.
    is_ordinary: bool,
}

#[derive(Default)]
pub struct Privacy {
    /// By [`folded`] text.
    known: HashMap<Vec<u8>, Identifier>,
    lengths: BTreeSet<usize>,
    /// Whether a column or a network bears an identifier, as in a table with a column for each tumour.
    is_in_tables: bool,
    /// Whether a MAF's name bears one. The page then only counts the MAFs.
    pub hides_mafs: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Text,
    /// A file's name, in which any part may be an identifier.
    Name,
}

/// Programs change a name's case, and the marks between its parts.
fn folded(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| if b"._ ".contains(&byte) { b'-' } else { byte.to_ascii_lowercase() }).collect()
}

impl Privacy {
    pub fn new(study: &Study) -> Self {
        let mut privacy = Self::default();
        study.identifiers.names.iter().for_each(|name| privacy.add(name, false));
        study.identifiers.paths.iter().for_each(|name| privacy.add(name, true));

        let tables = study.scores.iter().chain(&study.features);
        let columns = tables.flat_map(|table| table.schema_ref().fields().iter().map(|field| field.name()));
        let (mafs, others): (Vec<_>, Vec<_>) = study.reports().into_iter().partition(|it| it.role == Role::Mutations);
        let files = others.iter().filter_map(|file| file.name.rsplit(['/', '\\']).next());
        privacy.is_in_tables = columns.map(String::as_str).chain(files).any(|name| privacy.text(name) != name);
        privacy.hides_mafs = mafs.iter().any(|file| privacy.name(&file.name) != file.name);
        privacy
    }

    fn add(&mut self, name: &str, is_path: bool) {
        let count = |kind: fn(char) -> bool| name.chars().filter(|&c| kind(c)).count();
        let (letters, digits) = (count(char::is_alphabetic), count(char::is_numeric));
        if letters + digits < if letters == 0 { DISTINCTIVE } else { 2 } {
            return;
        }
        let new = Identifier {
            number: self.known.len() + 1,
            spellings: Vec::new(),
            is_distinctive: letters > 0 && digits > 0 && letters + digits >= DISTINCTIVE,
            is_ordinary: is_path && name.chars().all(char::is_lowercase),
        };
        self.known.entry(folded(name)).or_insert(new).spellings.push(name.into());
        self.lengths.insert(name.len());
    }

    pub fn text(&self, text: &str) -> String {
        self.hide(text, Context::Text)
    }

    pub fn name(&self, name: &str) -> String {
        self.hide(name, Context::Name)
    }

    fn hide(&self, text: &str, context: Context) -> String {
        let (folded, mut shown, mut done) = (folded(text), String::new(), 0);
        for (start, _) in text.char_indices() {
            let found = self.lengths.iter().rev().filter(|_| start >= done).find_map(|length| {
                let end = start + length;
                let identifier = self.known.get(folded.get(start..end)?)?;
                let around = [text[..start].chars().next_back(), text[end..].chars().next()];
                identifier.is_meant(&text[start..end], around, context).then_some((identifier.number, end))
            });
            if let Some((number, end)) = found {
                shown += &format!("{}[hidden {number}]", &text[done..start]);
                done = end;
            }
        }
        shown + &text[done..]
    }

    /// The command to show, which no longer runs as it stands if anything had to be hidden.
    pub fn command(&self, by_file: &Command, by_folder: &Command) -> Command {
        let command = if self.hides_mafs { by_folder } else { by_file };
        let line = |line: &str| {
            // Each line has one flag, and a folder may have a flag's name.
            let flag = line.find("--").unwrap_or(0);
            let (flag, value) = line.split_at(line[flag..].find([' ', '=']).map_or(line.len(), |end| flag + end));
            // A VCF's normal sample has no mutations, and so is not among the identifiers.
            if flag.ends_with("--maf-columns") && value.to_lowercase().contains("norm") {
                return format!("{flag} [hidden] \\\n");
            }
            flag.to_owned() + &self.name(value)
        };
        let mut shown = Command { line: command.line.split_inclusive('\n').map(line).collect(), ..command.clone() };
        if shown.line != command.line {
            shown.notes.push("Names that could be a patient's are hidden here; the manifest has them.".into());
        }
        shown
    }

    /// What the templates are given.
    pub fn prose(&self, value: &Value) -> Value {
        let field = |(key, value): (&String, &Value)| {
            (key.clone(), if OWN_FIELDS.contains(&key.as_str()) { value.clone() } else { self.prose(value) })
        };
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(values) => values.iter().map(|value| self.prose(value)).collect(),
            Value::Object(fields) => Value::Object(fields.iter().map(field).collect()),
            _ => value.clone(),
        }
    }

    /// What the scripts are given. It is large, and is searched only if it can hold an identifier.
    pub fn data(&self, json: String, is_gene: &(dyn Fn(&str) -> bool + Sync)) -> serde_json::Result<String> {
        fn search(value: Value, hide: &dyn Fn(String) -> String) -> Value {
            match value {
                Value::String(text) => hide(text).into(),
                Value::Array(values) => values.into_iter().map(|value| search(value, hide)).collect(),
                Value::Object(fields) => {
                    fields.into_iter().map(|(key, value)| (hide(key), search(value, hide))).collect()
                }
                other => other,
            }
        }
        // Keys may be places in the ranking.
        let is_kept = |text: &str| is_gene(text) || text.parse::<u16>().is_ok();
        let hide = |text: String| if is_kept(&text) { text } else { self.text(&text) };
        if self.is_in_tables { Ok(search(serde_json::from_str(&json)?, &hide).to_string()) } else { Ok(json) }
    }
}

impl Identifier {
    /// Whether `written`, between these two characters, stands for it.
    fn is_meant(&self, written: &str, around: [Option<char>; 2], context: Context) -> bool {
        let touches = |kind: fn(char) -> bool| around.into_iter().flatten().any(kind);
        if self.is_distinctive || touches(char::is_alphanumeric) {
            return self.is_distinctive;
        }
        // As `t1` is in `score_t1`.
        let is_part = written.len() < DISTINCTIVE && touches(|c| c == '_');
        let is_plain = !self.is_ordinary && !is_part && self.spellings.iter().any(|own| own == written);
        is_plain || context == Context::Name || touches(|c| "/\\".contains(c))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_go_in_any_spelling_and_ordinary_words_stay() {
        let mut privacy = Privacy::default();
        ["TCGA-AB-1234", "T1", "7", "20417", "Zoë Li"].iter().for_each(|name| privacy.add(name, false));
        privacy.add("calls", true);
        assert_eq!(
            privacy.text("xtcga.ab.1234.01A, (T1), 20417 and Zoë Li, in calls/a_t1/b"),
            "x[hidden 1].01A, ([hidden 2]), [hidden 3] and [hidden 4], in [hidden 5]/a_[hidden 2]/b"
        );
        let ordinary = "7 calls of WT1 have score_t1 120417, é";
        assert_eq!(privacy.text(ordinary), ordinary);
        assert_eq!(privacy.name("calls_t1.maf"), "[hidden 5]_[hidden 2].maf");
    }

    #[test]
    fn a_command_names_no_normal_sample() {
        let line =
            |value: &str| format!("oncoprop rank --maf-columns 'gene=A' \\\n  --maf-columns {value} \\\n  --out rerun");
        for value in ["'normal=B7741'", "'sample=TUMOR,Matched_Norm_Sample_Barcode=B7741'"] {
            let command = Command { line: line(value), ..Command::default() };
            let shown = Privacy::default().command(&command, &command);
            assert_eq!((shown.line, shown.notes.len()), (line("[hidden]"), 1));
        }
    }
}
