//! ActiveDriver: missense mutations that gather at phosphosites or in kinase domains.
//!
//! Each region gets a Poisson regression of missense counts on disorder, which gains terms by AIC. A gene's `p` is the
//! product of its enriched regions' P-values below 0.05. That is no true P-value: one mutation can suffice, and long
//! proteins with many sites lead the list.
//!
//! Departures from version 1.0.0: expected counts are exact, not simulated, and there is no negative binomial option. A
//! kinase domain is tested with the region term alone, as in the original's simplified mode. `sites = both` is ours,
//! and takes the smaller P-value.

mod active_sites;
mod regions;
mod selection;

use oncoprop_genome::{Effect, Mutation, references};
use oncoprop_plugin::columns::Input;
use oncoprop_plugin::{Description, Error, Host, RecordBatch, Result, Settings, Tables, table};

use self::active_sites::{ActiveSites, Source};
use self::regions::{Profile, Region};
use crate::method::{Method, Report, Tested, describe_test, named_values};
use crate::mutations;
use crate::null::places::{Mutability, Places};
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
            .output("background", "How much residues differ in mutability")
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let cohort = mutations::read(inputs)?;
        let proteins = proteins::read(Some(Input::get(inputs, "proteins")?))?;
        let sources = ActiveSites::read(inputs, settings, &proteins)?;
        let (enriched_only, skip_mismatch) = (settings.flag("enriched_only")?, settings.flag("skip_mismatch")?);

        let mutability = Mutability::fit(&cohort, |gene| Some(proteins.get(gene)?.sequence.len() as f64), host)?;

        let candidates: Vec<_> = proteins.iter().map(|(&gene, protein)| (gene, protein, cohort.of(gene))).collect();
        let rows = host.parallel_map(candidates.len(), |index| {
            let (gene, protein, mutations) = candidates[index];
            let position = |mutation: &Mutation| position(mutation, protein, skip_mismatch);
            let positions: Vec<usize> = mutations.iter().filter_map(position).collect();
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
            let places = Places::new(mutations, protein.sequence.len() as f64, position);
            let calibrated = calibrate(&regions, positions.len(), &places, mutability);
            Ok(Some(Tested { gene, p, calibrated, detail: Gene { mutations: positions.len(), regions } }))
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
        let background = named_values(&[("mutability_shape".into(), mutability.shape)])?;
        Ok(tables.with("regions", regions).with("background", background))
    }
}

/// That of a missense mutation that fits the protein.
fn position(mutation: &Mutation, protein: &Protein, skip_mismatch: bool) -> Option<usize> {
    let fits = |&position: &usize| protein.has(position, mutation.residue.filter(|_| skip_mismatch));
    mutation.protein_position.filter(|_| mutation.effect == Effect::Missense).filter(fits)
}

/// A bound on the chance that passengers fill any region, its sites or one of its residues as they do the best that the
/// method found.
fn calibrate(regions: &[Region], mutations: usize, places: &Places, mutability: Mutability) -> f64 {
    let tail = |hits, expected: f64| mutability.tail(places, hits, expected / mutations as f64);
    let tests = |region: &Region| {
        let (span, width) = (region.start..=region.end, (region.end - region.start + 1) as f64);
        let on_sites = region.sites.iter().map(|&site| places.within(site..=site)).sum();
        let tests = [
            tail(places.within(span.clone()), region.expected),
            tail(on_sites, region.expected_on_sites),
            width * tail(places.hottest(span), region.expected / width),
        ];
        tests.map(|p| p * (tests.len() * regions.len()) as f64)
    };
    regions.iter().filter(|region| region.p < REGION_LEVEL).flat_map(tests).fold(1.0, f64::min)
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
        ("sites", table::of_counts(regions().map(|region| region.sites.len()))),
        ("observed", table::of_counts(regions().map(|region| region.observed))),
        ("on_sites", table::of_counts(regions().map(|region| region.on_sites))),
        ("expected", table::of_numbers(regions().map(|region| region.expected))),
        ("terms", table::of_texts(regions().map(|region| region.terms.join(",")))),
        ("p", table::of_numbers(regions().map(|region| region.p))),
    ])
}
