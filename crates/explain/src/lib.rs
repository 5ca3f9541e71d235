//! Answers for one gene from a finished ranking's files. It needs no inputs and no plugins.

mod drivers;
mod groups;
mod unranked;
mod verdict;

use bytes::Bytes;
use oncoprop_base::{Error, RecordBatch, Result, table};
use oncoprop_inputs::Source;
use oncoprop_inputs::table::whole;
use oncoprop_proto::{
    ClassifierScore, Explanation, MethodValue, MutationCounts, Neighbourhood, Reason, Stability, Statement,
};
use oncoprop_report::folder::{GLOSSARY, METHODS, PROFILES, RANKING, REASONS, SUMMARY, VERDICT};
use oncoprop_report::{LOWERED, RAISED, Row};

pub use drivers::{atlas_message, drivers_message};
pub use verdict::verdict_message;

/// The columns of the ranking that are not a classifier's score.
const NOT_CLASSIFIERS: [&str; 4] = ["score", "low", "high", "frequency"];

pub enum Answer {
    Ranked(Box<Explanation>),
    /// Why not, with the near matches.
    Unranked(String),
}

/// Gives a file of the run by its name, or None if the run has no such file.
pub type Files<'a> = &'a dyn Fn(&str) -> Result<Option<Bytes>>;

pub fn explain(files: Files, asked: &str) -> Result<Answer> {
    let asked = asked.trim();
    let ranking = parquet(files, RANKING)?.ok_or_else(|| Error::bad_input(format!("it has no {RANKING}")))?;
    let genes: Vec<&str> = table::texts(&ranking, "gene")?.iter().map(Option::unwrap_or_default).collect();
    let (place, mut notes) = match unranked::find(&genes, asked) {
        Some(place) => (place, Vec::new()),
        None => match unranked::renamed(files, &genes, asked)? {
            Some(place) => (place, vec![format!("{asked} is ranked under the name {}.", genes[place])]),
            None => return unranked::why(files, &genes, asked).map(Answer::Unranked),
        },
    };
    if let Some(summary) = files(SUMMARY)?.filter(|_| ranking.column_by_name("bayes_factor").is_some()) {
        let own = drivers::explain(files, &summary, &ranking, place)?;
        return Ok(Answer::Ranked(Box::new(Explanation { notes, ..own })));
    }
    // A table that does not belong with this ranking would give another gene's reasons.
    let of_gene = |name: &str| {
        let row = parquet(files, name)?.map(|table| Row { table, place });
        match row.as_ref().is_none_or(|row| row.text("gene") == genes[place]) {
            true => Ok(row),
            false => Err(Error::bad_input(format!("{name} is not from the same run as {RANKING}"))),
        }
    };
    let (own, reasons, profile) = (Row { table: ranking.clone(), place }, of_gene(REASONS)?, of_gene(PROFILES)?);
    if reasons.is_none() {
        notes.push("This run kept no reasons, stability, neighbours or mutations. Rank again to get them.".into());
    }
    let glossary = Glossary(parquet(files, GLOSSARY)?);
    let reason = |(evidence, change): (String, f64)| Reason {
        summary: glossary.entry("reasons", &evidence).map(|entry| entry.text("summary")).unwrap_or_default(),
        evidence,
        change,
    };
    let mut reasons: Vec<Reason> = reasons.iter().flat_map(Row::numbers).map(reason).collect();
    reasons.sort_by(|a, b| b.change.total_cmp(&a.change));
    let classifiers = own.numbers().filter(|(name, _)| !NOT_CLASSIFIERS.contains(&name.as_str()));
    let called_by = profile.as_ref().map(|profile| profile.list("called_by")).unwrap_or_default();

    let said = |(topic, column): (&str, &str)| {
        let text = profile.as_ref()?.list(column).join(" ");
        (!text.is_empty()).then(|| Statement { topic: topic.into(), text })
    };
    let having = |name| profile.as_ref().filter(|profile| profile.cell(name).is_some());
    Ok(Answer::Ranked(Box::new(Explanation {
        gene: genes[place].into(),
        rank: place as u64 + 1,
        genes: genes.len() as u64,
        score: own.number("score"),
        known: own.flag("known"),
        called: own.flag("called"),
        role: own.text("role"),
        classifiers: classifiers.map(|(name, score)| ClassifierScore { name, score }).collect(),
        methods: methods(files, &glossary, genes[place], &called_by)?,
        reasons,
        statements: [("For it", RAISED), ("Against it", LOWERED)].into_iter().filter_map(said).collect(),
        stability: having("splits").map(|row| Stability {
            splits: row.count("splits"),
            splits_calling: row.count("splits_calling"),
            low: row.number("low"),
            high: row.number("high"),
            best_rank: row.count("best_rank"),
            worst_rank: row.count("worst_rank"),
            too_few: row.cell("low").is_none(),
        }),
        neighbourhood: having("degree").map(|row| Neighbourhood {
            degree: row.count("degree"),
            known: row.count("known_neighbours"),
            best_known: row.list("best_known_neighbours"),
        }),
        mutations: having("altering").map(|row| MutationCounts {
            altering: row.count("altering"),
            tumours: row.count("tumours"),
            truncating: row.count("truncating"),
            silent: row.count("silent"),
            hotspot: row.text("hotspot"),
            hotspot_mutations: row.count("hotspot_mutations"),
        }),
        cautions: profile.as_ref().map(|profile| profile.list("cautions")).unwrap_or_default(),
        notes,
        verdict: parquet(files, VERDICT)?.map(verdict_message),
        supported: own.cell("supported").map(|_| own.flag("supported")),
        ..Explanation::default()
    })))
}

fn methods(files: Files, glossary: &Glossary, gene: &str, called_by: &[String]) -> Result<Vec<MethodValue>> {
    let rows = tsv(files, METHODS, |_| true)?;
    let own = rows.iter().skip(1).find(|row| row.get(0).is_some_and(|cell| is_written(cell, gene)));
    let Some((header, own)) = rows.first().zip(own) else { return Ok(Vec::new()) };
    let method = |(column, name): (usize, &str)| {
        let number = |row: &csv::StringRecord| row.get(column)?.parse::<f64>().ok();
        let (entry, value) = (glossary.entry("methods", name), number(own));
        let is_p_value = entry.as_ref().is_some_and(|entry| entry.flag("is_p_value"));
        let as_strong = |value: f64| {
            let others = rows[1..].iter().filter_map(number);
            others.filter(|&other| if is_p_value { other <= value } else { other >= value }).count() as u64
        };
        let name = entry.as_ref().map_or(name.into(), |entry| entry.text("name"));
        let rank = value.filter(|_| entry.is_some()).map_or(0, as_strong);
        let tested = rows[1..].iter().filter_map(number).count() as u64;
        MethodValue { called: called_by.contains(&name), name, value, is_p_value, rank, tested }
    };
    Ok(header.iter().enumerate().skip(2).map(method).collect())
}

fn parquet(files: Files, name: &str) -> Result<Option<RecordBatch>> {
    files(name)?.map(|bytes| whole::parquet(&Source::from_bytes(name, bytes)).map_err(Error::bad_input)).transpose()
}

/// The rows that pass `keep`, the header among them.
fn tsv(files: Files, name: &str, keep: impl Fn(&csv::StringRecord) -> bool) -> Result<Vec<csv::StringRecord>> {
    let bytes = files(name)?.unwrap_or_default();
    let reader = csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).from_reader(&bytes[..]);
    let rows = reader.into_records().filter(|row| row.as_ref().map_or(true, &keep));
    rows.collect::<Result<_, _>>().map_err(|error| Error::bad_input(format!("{name} is damaged: {error}")))
}

/// Whether a cell of a TSV file is this text, with any apostrophes that keep it from being a formula.
fn is_written(cell: &str, text: &str) -> bool {
    cell == text || (cell.len() > text.len() && cell.replace('\'', "") == text.replace('\'', ""))
}

struct Glossary(Option<RecordBatch>);

impl Glossary {
    fn entry(&self, table: &str, name: &str) -> Option<Row> {
        let all = self.0.as_ref()?;
        let mut rows = (0..all.num_rows()).map(|place| Row { table: all.clone(), place });
        rows.find(|row| row.text("table") == table && is_written(name, &row.text("name")))
    }
}
