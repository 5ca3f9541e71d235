//! ANNOVAR's tables: those of `table_annovar.pl`, and the `exonic_variant_function` of `annotate_variation.pl`.

use std::collections::BTreeSet;

use super::columns::{ABSENT, EFFECT};
use super::layout::Reopen;
use super::memo::Memo;
use super::reader::Reader;
use super::transcript::{self, Transcript};
use super::vcf::{Call, Samples, Site};
use super::{fields, lost, named};
use crate::ledger::Ledger;
use crate::number::{is_digits, is_missing};
use crate::{Result, Row, Table, source};

/// The gene models whose annotation is used, the first that is there. The oldest tables name none.
pub(super) const MODELS: [&str; 5] = [".refGene", ".refGeneWithVer", ".ensGene", ".knownGene", ""];
/// What is given for each of them.
pub(super) const FIELDS: [&str; 4] = ["Func", "Gene", "ExonicFunc", "AAChange"];
/// How `exonic_variant_function` would name its columns. The variant's line of input follows the first three.
const EXONIC_COLUMNS: [&str; 8] = ["line", "ExonicFunc", "AAChange", "Chr", "Start", "End", "Ref", "Alt"];

pub(super) struct Layout {
    /// The columns of the [`FIELDS`].
    fields: [usize; 4],
    is_exonic: bool,
}

impl Layout {
    pub fn of(table: &Table) -> Option<Self> {
        let is_exonic = |row: Row<'_>| row.width() > 3 && row.get(0).strip_prefix("line").is_some_and(is_digits);
        if table.columns().is_empty() && table.preview().next().is_some_and(is_exonic) {
            return Some(Self { fields: [ABSENT, ABSENT, 1, 2], is_exonic: true });
        }
        let others = table.columns().iter().filter_map(|name| name.strip_prefix("ExonicFunc"));
        let fields = MODELS.into_iter().chain(others).find_map(|model| {
            let fields = FIELDS.map(|field| table.column(&[&format!("{field}{model}")]).unwrap_or(ABSENT));
            (fields[1] != ABSENT && fields[2] != ABSENT).then_some(fields)
        })?;
        // One that has been made into a MAF is read as a MAF.
        table.column(&EFFECT[..1]).is_none().then_some(Self { fields, is_exonic: false })
    }

    /// Each row goes to the reader with its own columns, and after them what a MAF has besides.
    pub fn read(
        self,
        mut table: Table,
        reopen: Reopen<'_>,
        ledger: &mut Ledger,
        reader: &mut Reader<'_>,
    ) -> Result<()> {
        if self.is_exonic {
            ledger.note("ANNOVAR lists no splice-site mutations in this kind of file; table_annovar.pl gives them too");
        }
        let names = self.names(&table);
        let width = names.len();

        let original = Original::find(&self, &table, &names, reopen)?;
        let added = Transcript::COLUMNS.iter().chain(original.iter().flat_map(|_| &Call::COLUMNS[1..]));
        let mut out = table.derived(names.iter().map(String::as_str).chain(added.copied()).chain([""]));
        reader.shared.named.apply(&mut out)?;
        let mut layout = "ANNOVAR".to_owned();
        if super::columns::sample(&out).is_none() {
            let is_open = original.is_none() && !reader.shared.named.is_sample_the_file();
            let copied = self.sample_column(&table, &names).filter(|_| is_open);
            layout.extend(copied.map(|column| format!(", samples in column {}", column + 1)));
            // The last column has the sample of the VCF, or none.
            let column = copied.unwrap_or(out.width() - 1);
            out.alias(named::SAMPLE, column);
        }
        ledger.describe(&layout);
        for (name, own) in [("Start_Position", "Start"), ("SIFT", "SIFT_score"), ("PolyPhen", "Polyphen2_HVAR_score")] {
            table.column(&[own]).into_iter().for_each(|column| out.alias(name, column));
        }
        let columns = reader.columns(&out)?;

        let (mut site, mut terms) = (Site::default(), Memo::default());
        while let Some(row) = table.next_row()? {
            let mut cells = self.cells(&row);
            cells.resize(width, "");
            let cell = |column: usize| cells.get(column).copied().unwrap_or("");
            let alleles = [cell(columns.reference), cell(columns.alternate)];
            let annotated = self.fields.map(cell);
            let transcripts = transcript::choose(transcripts(annotated), alleles, &mut terms);
            let calls = match &original {
                Some(original) => original.calls(&cells, alleles, &mut site),
                None => vec![Call::default()],
            };
            if transcripts.is_empty() || calls.is_empty() {
                let reason = if calls.is_empty() { lost::IN_NO_TUMOUR } else { lost::why_no_effect(&row) };
                reader.refuse(&row, annotated[1], reason, ledger)?;
            }
            for (transcript, call) in transcripts.iter().flat_map(|it| calls.iter().map(move |call| (it, call))) {
                let marks = original.iter().flat_map(|_| call.cells().skip(1));
                let cells = cells.iter().copied().chain(transcript.cells()).chain(marks).chain(call.cells().take(1));
                reader.take(&out.put(row.line(), cells), &columns, ledger)?;
            }
        }
        let name = source::components(&ledger.name).next().unwrap_or_default();
        let build = name.split('.').find_map(|part| part.strip_suffix("_multianno")?.parse().ok());
        build.into_iter().for_each(|build| reader.assume(build));
        Ok(())
    }

    /// A name for each column, with those of gnomAD's frequencies as a MAF has them.
    fn names(&self, table: &Table) -> Vec<String> {
        let mut names =
            if self.is_exonic { EXONIC_COLUMNS.map(String::from).to_vec() } else { table.columns().to_vec() };
        // Older releases have one name, `Otherinfo`, for all that follows the annotations.
        let widest = table.preview().map(|row| self.cells(&row).len()).max().unwrap_or(0);
        names.resize(widest.max(names.len()), String::new());
        // The columns of gnomAD 2 and 3 have bare names, and those of later releases are like `gnomad41_exome_AF`.
        if let (Some(column), Some(_)) = (table.column(&["AF"]), table.column(&["AF_popmax", "AF_raw"])) {
            names[column] = "gnomAD_AF".into();
        }
        for name in &mut names {
            let catalogue =
                name.strip_prefix("gnomad").map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
            if let Some(rest @ ("_exome_AF" | "_genome_AF")) = catalogue {
                *name = format!("gnomAD{rest}");
            }
        }
        names
    }

    /// The first copied column whose values recur and have both letters and digits, unlike `het`, `PASS` or `0.3`.
    fn sample_column(&self, table: &Table, names: &[String]) -> Option<usize> {
        let rows: Vec<Vec<&str>> = table.preview().map(|row| self.cells(&row)).collect();
        let is_name = |cell: &str| {
            cell.contains(char::is_alphabetic)
                && cell.contains(char::is_numeric)
                && !cell.contains([':', '=', ','])
                && !cell.starts_with("chr")
                && cell.parse::<f64>().is_err()
        };
        (0..names.len()).filter(|&column| is_unnamed(&names[column])).find(|&column| {
            let cells: BTreeSet<&str> = rows.iter().map(|row| row.get(column).copied().unwrap_or("")).collect();
            cells.len() < rows.len() && cells.into_iter().all(is_name)
        })
    }

    fn cells<'a>(&self, row: &Row<'a>) -> Vec<&'a str> {
        // The line of input is repeated as it was written, which may be with spaces.
        if self.is_exonic && row.get(3).contains(' ') {
            row.cells().take(3).chain(row.cells().skip(3).flat_map(str::split_whitespace)).collect()
        } else {
            row.cells().collect()
        }
    }
}

/// Whether a column is one that ANNOVAR has copied from its input.
fn is_unnamed(name: &str) -> bool {
    name.is_empty() || name.starts_with("Otherinfo")
}

/// The annotations in the [`FIELDS`] of one mutation.
pub(super) fn transcripts<'a>([region, genes, exonic, changes]: [&'a str; 4]) -> Vec<Transcript<'a>> {
    // A gene may be followed by details in brackets, with separators of their own. A VCF has `\x3b` for a semicolon.
    let list = |cell: &'a str| {
        let outside = cell.split(')').map(|part| part.split('(').next().unwrap_or(part));
        let items = outside.flat_map(|part| part.split([';', ','])).flat_map(|part| part.split("\\x3b"));
        items.map(str::trim).filter(|item| !is_missing(item)).collect::<Vec<&str>>()
    };
    let (regions, genes, exonic) = (list(region), list(genes), list(exonic));
    let mut transcripts = Vec::new();
    // Such as `TP53:NM_000546:exon5:c.G524A:p.R175H`.
    for change in list(changes).into_iter().filter(|change| change.contains(':')) {
        let mut parts = change.split(':');
        let (gene, id) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
        let protein_change = parts.find(|part| part.starts_with("p.")).unwrap_or("");
        let gene = if let [only] = genes[..] { only } else { gene };
        let annotation = |&effect: &&'a str| Transcript { gene, id, effect, protein_change, ..Transcript::default() };
        transcripts.extend(exonic.iter().map(annotation));
    }
    let has_changes = !transcripts.is_empty();
    for (place, &gene) in genes.iter().enumerate() {
        // With a region for each gene they pair up. Otherwise `exonic;splicing` is in an exon, near its end.
        let region = regions.get(place).filter(|_| regions.len() == genes.len()).or(regions.first());
        let effects = match region {
            Some(&"exonic") | None if has_changes => &[][..],
            Some(&"exonic") | None if !exonic.is_empty() => &exonic,
            region => region.map_or(&[][..], std::slice::from_ref),
        };
        transcripts.extend(effects.iter().map(|&effect| Transcript { gene, effect, ..Transcript::default() }));
    }
    if transcripts.is_empty() {
        transcripts.extend(exonic.iter().chain(&regions).map(|&effect| Transcript { effect, ..Transcript::default() }));
    }
    transcripts
}

/// The VCF's own record, which ends each row where ANNOVAR was given a VCF.
struct Original {
    columns: std::ops::Range<usize>,
    samples: Samples,
}

impl Original {
    fn find(layout: &Layout, table: &Table, names: &[String], reopen: Reopen<'_>) -> Result<Option<Self>> {
        let Some(cells) = table.preview().next().map(|row| layout.cells(&row)) else { return Ok(None) };
        let Some((chromosome, _)) = cells.iter().zip(names).find(|(_, name)| *name == "Chr") else { return Ok(None) };
        let is_record = |record: &[&str]| {
            fields::chromosome(record[0]) == fields::chromosome(chromosome)
                && is_digits(record[1])
                && fields::is_allele(record[3])
                && record[4].split(',').any(fields::is_allele)
        };
        let Some(start) = cells.windows(8).enumerate().skip(5).find(|(_, it)| is_record(it)).map(|(start, _)| start)
        else {
            return Ok(None);
        };
        let is_genotype = |column: &usize| cells[*column].contains([':', '/', '|']) || cells[*column] == ".";
        let samples: Vec<usize> = (start + 9..cells.len()).take_while(is_genotype).collect();
        let columns = start..samples.last().map_or(start + 8, |last| last + 1);
        // ANNOVAR drops the names of the samples, though users put them back.
        let name = |(number, &column): (usize, &usize)| match names[column].as_str() {
            name if is_unnamed(name) => format!(":{number}"),
            name => name.to_owned(),
        };
        let mut samples = Samples::new((1..).zip(&samples).map(name).collect(), "", None, None);
        let mut again = None;
        samples.find_normal(|site| {
            let table = if let Some(table) = &mut again { table } else { again.insert(reopen()?) };
            let Some(row) = table.next_row()? else { return Ok(None) };
            Ok(Some(site.read(layout.cells(&row).into_iter().take(columns.end).skip(start))))
        })?;
        // Only now comes the file's name, whose words would have passed for each sample's.
        let is_alone = samples.tumours() == 1;
        samples.rename(|name| match (name.starts_with(':'), is_alone) {
            (false, _) => name.to_owned(),
            (true, false) => format!("{}{name}", source::stem(table.name())),
            (true, true) => String::new(),
        });
        Ok(Some(Self { columns, samples }))
    }

    fn calls(&self, cells: &[&str], [reference, alternate]: [&str; 2], site: &mut Site) -> Vec<Call> {
        if !site.read(cells[self.columns.clone()].iter().copied()) {
            return vec![Call::default()];
        }
        let change = |reference, alternate| fields::unpadded(1, reference, alternate).1;
        let alternates = site.alternates();
        let own = alternates.iter().position(|other| change(site.reference(), other) == change(reference, alternate));
        self.samples.calls(site, own.unwrap_or(0) + 1)
    }
}
