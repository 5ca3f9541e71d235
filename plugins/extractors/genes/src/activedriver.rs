//! ActiveDriver: missense mutations that gather at phosphosites or in kinase domains.

mod active_sites;
mod regions;
mod selection;

use oncoprop_genome::{Effect, Mutation, references};
use oncoprop_plugin::columns::Input;
use oncoprop_plugin::{Description, Error, Host, RecordBatch, Result, Settings, Tables, table};

use self::active_sites::{ActiveSites, Source};
use self::regions::{Profile, Region};
use crate::method::{Method, Report, Tested, describe_test};
use crate::mutations;
use crate::proteins::{self, Protein};

/// Only regions with a P-value below this enter their gene's product.
const REGION_LEVEL: f64 = 0.05;

pub struct ActiveDriver;

struct Gene {
    mutations: usize,
    regions: Vec<Region>,
}

impl Method for ActiveDriver {
    fn describe() -> Description {
        let sources = ["phosphosites", "kinase_domains", "both"];
        describe_test("activedriver", "Missense mutations that gather at phosphosites or in kinase domains", 0.05)
            .citation("Reimand and Bader, Molecular Systems Biology 9:637, 2013")
            .input("proteins", "Sequences and their disordered intervals")
            .reference(references::proteins())
            .input("phosphosites", "Phosphorylated residues")
            .reference(references::phosphosites())
            .optional_input("kinase_domains", "The start and end of each kinase domain")
            .reference(references::kinase_domains())
            .choice("sites", "phosphosites", &sources, "Where to look; with both, a gene gets the smaller P-value")
            .integer("flank", 7, 0, 100, "How many residues on each side of a phosphosite belong to its region")
            .integer("mid_flank", 2, 0, 100, "How many of those count as proximal")
            .integer("min_compendia", 2, 0, 1000, "The fewest compendia that must list a phosphosite")
            .flag("enriched_only", true, "Ignore regions with fewer mutations than expected")
            .flag("skip_mismatch", true, "Drop mutations whose stated residue is not the sequence's")
            .output("regions", "Each region around sites, with its test")
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let cohort = mutations::read(inputs)?;
        let proteins = proteins::read(Some(Input::get(inputs, "proteins")?))?;
        let sources = ActiveSites::read(inputs, settings, &proteins)?;
        let (enriched_only, skip_mismatch) = (settings.flag("enriched_only")?, settings.flag("skip_mismatch")?);

        let candidates: Vec<_> = proteins.iter().map(|(&gene, protein)| (gene, protein, cohort.of(gene))).collect();
        let rows = host.parallel_map(candidates.len(), |index| {
            let (gene, protein, mutations) = candidates[index];
            let positions = positions(mutations, protein, skip_mismatch);
            if positions.is_empty() || sources.iter().all(|source| source.of(gene).is_empty()) {
                return Ok(None);
            }
            let disordered = protein.disordered().map_err(|error| error.within(format!("protein {gene}")))?;
            let profile = Profile::new(disordered, &positions);
            let (mut p, mut regions) = (1.0_f64, Vec::new());
            for source in &sources {
                let found = profile.test_regions(source.of(gene), source.source);
                let counts = |region: &&Region| {
                    region.p < REGION_LEVEL && (!enriched_only || region.observed as f64 > region.expected)
                };
                p = p.min(found.iter().filter(counts).map(|region| region.p).product());
                regions.extend(found);
            }
            Ok(Some(Tested { gene, p, detail: Gene { mutations: positions.len(), regions } }))
        })?;
        let rows: Vec<_> = rows.into_iter().flatten().collect();
        if rows.is_empty() {
            return Err(Error::not_applicable(
                "no gene has both a site and a missense mutation with a protein position that fits its sequence",
            ));
        }

        let report = Report::new(rows, settings)?;
        let regions = region_table(report.rows())?;
        let tables = report
            .count("mutations", |gene| gene.mutations)
            .count("in_regions", |gene| gene.regions.iter().map(|region| region.observed).sum())
            .number("expected_in_regions", |gene| gene.regions.iter().map(|region| region.expected).sum())
            .count("regions", |gene| gene.regions.len())
            .finish()?;
        Ok(tables.with("regions", regions))
    }
}

/// The position of each missense mutation that fits the protein.
fn positions(mutations: &[Mutation], protein: &Protein, skip_mismatch: bool) -> Vec<usize> {
    let fitting = |mutation: &Mutation| {
        mutation.protein_position.filter(|&position| protein.has(position, mutation.residue.filter(|_| skip_mismatch)))
    };
    mutations.iter().filter(|mutation| mutation.effect == Effect::Missense).filter_map(fitting).collect()
}

fn region_table(genes: &[Tested<Gene>]) -> Result<RecordBatch> {
    let rows = || genes.iter().flat_map(|row| row.detail.regions.iter().map(|region| (row.gene, region)));
    let regions = || rows().map(|(_, region)| region);
    let kind = |region: &Region| if region.source == Source::KinaseDomains { "kinase_domain" } else { "phosphosite" };
    table::new([
        ("gene", table::of_texts(rows().map(|(gene, _)| gene))),
        ("kind", table::of_texts(regions().map(kind))),
        ("start", table::of_counts(regions().map(|region| region.start))),
        ("end", table::of_counts(regions().map(|region| region.end))),
        ("sites", table::of_counts(regions().map(|region| region.sites))),
        ("observed", table::of_counts(regions().map(|region| region.observed))),
        ("on_sites", table::of_counts(regions().map(|region| region.on_sites))),
        ("expected", table::of_numbers(regions().map(|region| region.expected))),
        ("terms", table::of_texts(regions().map(|region| region.terms.join(",")))),
        ("p", table::of_numbers(regions().map(|region| region.p))),
    ])
}
