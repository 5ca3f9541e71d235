//! Tells which layout a file of mutations has, and whether a table holds mutations at all.

use std::sync::atomic::AtomicUsize;

use oncoprop_genome::Effect;

use super::effect::Term;
use super::named::Named;
use super::reader::Reader;
use super::{Maf, annovar, columns, fields, lost, vcf};
use crate::error::quoted;
use crate::ledger::Ledger;
use crate::number::is_digits;
use crate::{Build, Error, Result, Row, Table};

pub(super) const ANNOTATE: &str = "Annotate the mutations first, and give the result: with Ensembl VEP \
    (`vep -i IN.vcf -o OUT.vcf --vcf --cache --everything`), SnpEff, ANNOVAR's table_annovar.pl or vcf2maf";

/// What the files of a study are read with.
pub(crate) struct Shared {
    pub named: Named,
    /// What `--build` says.
    pub build: Option<Build>,
    pub division: crate::Division,
    /// Counts the rows of all the files, which are read side by side.
    pub total: AtomicUsize,
}

/// Opens a file again, for the layouts that must see all of it before they can read its first row.
pub(super) type Reopen<'a> = &'a dyn Fn() -> Result<Table>;

pub(crate) fn read(mut table: Table, reopen: Reopen<'_>, ledger: &mut Ledger, shared: &Shared) -> Result<Maf> {
    let mut reader = Reader::new(shared);
    let has = |name: &str| table.column(&[name]).is_some();
    if table.columns().is_empty() && table.preview().next().is_none() {
        // A sample without mutations may leave a file without even a header.
        ledger.describe("MAF");
    } else if table.vcf_header().is_some() {
        vcf::read(table, reopen, ledger, &mut reader)?;
    } else if let Some(layout) = annovar::Layout::of(&table).filter(|_| !shared.named.has(columns::EFFECT[0])) {
        layout.read(table, reopen, ledger, &mut reader)?;
    } else if has("Uploaded_variation") && has("Location") && !has("Hugo_Symbol") && !shared.named.has("Start_Position")
    {
        // Without positions, each of a mutation's transcripts would count as a mutation.
        let cause =
            "this is VEP's own table, which lacks the alleles, samples and filters of the VCF that it was made from";
        return Err(table.error(cause, "Run VEP again with --vcf, and give the result"));
    } else {
        // DepMap states no build, and has been on GRCh38 for as long as it has had this layout.
        let is_depmap = has("VariantInfo") && !has("NCBI_Build");
        ledger.describe(match () {
            () if is_depmap => "DepMap",
            () if has("icgc_donor_id") && has("consequence_type") => "ICGC simple somatic mutations",
            () if shared.named.names().is_empty() => "MAF",
            () => "mutations in named columns",
        });
        reader.read_table(&mut table, ledger)?;
        if is_depmap && shared.build.is_none() {
            reader.assume(Build::Grch38);
        }
    }
    lost::require_called(ledger)?;
    reader.finish(ledger)
}

/// Whether a table is meant as mutations, even if in a form that cannot be read.
pub(crate) fn holds_mutations(table: &Table) -> bool {
    table.vcf_header().is_some()
        || columns::has_header(table)
        || annovar::Layout::of(table).is_some()
        || effect_column(table).is_some()
        || has_alleles(table)
}

/// The error for a table without the column of a `role` that a MAF calls `name`.
pub(super) fn lacks(table: &Table, role: &str, name: &str) -> Error {
    let effects = effect_column(table);
    if role != "sample" && effects.is_none() && has_alleles(table) {
        let advice = format!("{ANNOTATE}. If the table has them, name them: --maf-columns gene=NAME effect=NAME");
        return table.error("these mutations are not annotated with their genes and effects", advice);
    }
    let advice = match (role, effects) {
        ("sample", _) => {
            "Name it with --maf-columns sample=NAME, or pass --maf-columns sample=file if each file is one sample"
                .into()
        }
        ("effect", Some(column)) => format!(
            "Column {} seems to hold the effects. If so, name it with --maf-columns effect=NAME",
            table.label(column)
        ),
        _ => format!(
            "Mutations need a gene, an effect and a sample, as a MAF's Hugo_Symbol, Variant_Classification and \
             Tumor_Sample_Barcode. Name other columns as in {}",
            quoted("--maf-columns gene=NAME effect=NAME sample=NAME")
        ),
    };
    table.lacks(name, &advice)
}

/// A column of effects, told by its first values. A table of fusions has frameshifts too, but no substitutions.
fn effect_column(table: &Table) -> Option<usize> {
    (0..table.width()).find(|&column| {
        let terms = || table.preview().map(|row| Term::parse(row.get(column)));
        terms().any(|term| matches!(term, Some(Term::Is(Effect::Missense | Effect::Silent))))
            && 5 * terms().flatten().count() >= 4 * terms().count()
    })
}

/// Whether most of the first rows have a position, and after it two alleles side by side.
fn has_alleles(table: &Table) -> bool {
    let is_mutation = |row: &Row<'_>| {
        let cells: Vec<&str> = row.cells().skip_while(|cell| cell.len() < 4 || !is_digits(cell)).collect();
        // `NA` and `N` are far more often a clinical table's.
        let is_allele = |cell: &&str| fields::is_allele(cell) && !cell.contains(['N', 'n']);
        let are_alleles = |pair: &[&str]| pair[0] != pair[1] && pair.iter().all(is_allele);
        cells.windows(2).any(are_alleles)
    };
    columns::names_alleles(table) || 2 * table.preview().filter(is_mutation).count() > table.preview().count()
}
