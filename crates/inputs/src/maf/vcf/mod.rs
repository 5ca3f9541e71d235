//! Annotated VCFs, each record of which becomes a MAF's row for every allele, gene and tumour.

mod annotation;
mod call;
mod header;
mod reads;
mod roles;
mod samples;
mod site;

use annotation::Annotator;
pub(super) use call::Call;
pub(super) use samples::Samples;
pub(super) use site::Site;

use super::layout::{ANNOTATE, Reopen};
use super::memo::Memo;
use super::reader::Reader;
use super::transcript::{self, Transcript};
use super::{fields, lost, marks, named};
use crate::error::quoted;
use crate::ledger::Ledger;
use crate::{Result, Row, Table};

/// The columns before those of the samples.
const FIXED: usize = 9;
const SITE_COLUMNS: [&str; 6] = ["NCBI_Build", "Chromosome", "Start_Position", "ref", "alt", "gnomAD_AF"];

pub(super) fn read(mut table: Table, reopen: Reopen<'_>, ledger: &mut Ledger, reader: &mut Reader<'_>) -> Result<()> {
    let header = table.vcf_header().unwrap_or_default().to_owned();
    let names: Vec<String> = table.columns().iter().skip(FIXED).take_while(|name| !name.is_empty()).cloned().collect();
    let width = if names.is_empty() { FIXED - 1 } else { FIXED + names.len() };
    let read = |site: &mut Site, row: &Row<'_>| row.width() >= width && site.read(row.cells().take(width));

    let sample = |role| Ok(reader.shared.named.column(&table, role)?.and_then(|column| column.checked_sub(FIXED)));
    let mut samples = Samples::new(names, &header, sample(named::SAMPLE)?, sample(named::NORMAL)?);
    let mut again = None;
    samples.find_normal(|site| {
        let table = if let Some(table) = &mut again { table } else { again.insert(reopen()?) };
        Ok(table.next_row()?.map(|row| read(site, &row)))
    })?;
    if samples.tumours() == 1 && reader.shared.named.is_sample_the_file() {
        samples.rename(|_| String::new());
    }

    let annotators = Annotator::find(&table, &header)?;
    let Some(first) = annotators.first() else {
        ledger.describe("VCF");
        let cause = "this VCF is not annotated with genes and effects: it has no CSQ, ANN or EFF field";
        return table.preview().next().map_or(Ok(()), |_| Err(table.error(cause, ANNOTATE)));
    };
    ledger.describe(&format!("VCF with {}{}", quoted(first.key()), samples.describe()));
    let (build, is_selective) = (header::build(&header), header::is_annotation_selective(&header));
    let frequencies: Vec<&str> =
        header::infos(&header).map(|(id, _)| id).filter(|id| marks::is_frequency(id)).collect();

    let mut out = table.derived(SITE_COLUMNS.into_iter().chain(Transcript::COLUMNS).chain(Call::COLUMNS));
    let columns = reader.columns(&out)?;
    let (mut site, mut terms) = (Site::default(), Memo::default());
    while let Some(row) = table.next_row()? {
        if row.get(1) == "POS" {
            let cause = "another VCF begins here, so several have been joined end to end";
            return Err(row.error(cause, "Give the files one by one, or their folder"));
        }
        if !read(&mut site, &row) {
            let reason = if row.width() == 1 { lost::why_no_effect(&row) } else { "the record is cut short" };
            reader.refuse(&row, "", reason, ledger)?;
            continue;
        }
        let annotations = annotators.iter().find_map(|annotator| Some((annotator, annotator.text(&site)?)));
        let alternates = site.alternates();
        for (allele, alternate) in (1..).zip(alternates.iter().map(String::as_str)) {
            let all = annotations.iter().flat_map(|(annotator, text)| annotator.transcripts(text, &site, allele));
            let transcripts = transcript::choose(all.collect(), [site.reference(), alternate], &mut terms);
            let calls = if fields::is_allele(alternate) { samples.calls(&site, allele) } else { Vec::new() };
            if transcripts.is_empty() || calls.is_empty() {
                let reason = match () {
                    () if !fields::is_allele(alternate) => lost::STRUCTURAL,
                    () if calls.is_empty() => lost::IN_NO_TUMOUR,
                    () if is_selective || !site.is_passed() => lost::PASSED_OVER,
                    () if annotations.is_some() && alternates.len() > 1 && samples.tumours() > 1 => lost::OTHER_ALLELE,
                    () => lost::NO_ANNOTATION,
                };
                reader.refuse(&row, transcripts.first().map_or("", |it| it.gene), reason, ledger)?;
            }
            let known = site.frequency(&frequencies, allele);
            for transcript in &transcripts {
                let frequency = transcript.frequency.max(known).to_string();
                let own = [build, site.chromosome(), row.get(1), site.reference(), alternate, &frequency];
                for call in &calls {
                    let cells = own.into_iter().chain(transcript.cells()).chain(call.cells());
                    reader.take(&out.put(row.line(), cells), &columns, ledger)?;
                }
            }
        }
    }
    Ok(())
}
