//! The simulated study of a [`Lab`], written in each provider's layout and under its address.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::mirror::Page;
use crate::support::Lab;

type Row = HashMap<String, String>;
type Pages = Vec<(String, Page)>;

pub const COMPENDIUM: &str = "2024-06-18_IntOGen-Drivers/Compendium_Cancer_Genes.tsv";

pub fn pages(lab: &Lab) -> HashMap<String, Page> {
    let proteins = lab.rows("reference/proteins.tsv");
    let all = [hgnc(&proteins), string(lab, &proteins), intogen(lab), reactome(lab), uniprot(lab, &proteins)];
    all.into_iter().chain([ensembl(&proteins), cbioportal(lab)]).flatten().collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tar_gz(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in entries {
        let mut header = tar::Header::new_gnu();
        // `set_path` would refuse `..`.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        archive.append(&header, text.as_bytes()).unwrap();
    }
    gzip(archive.into_inner().unwrap())
}

/// The 12 of `SIM0012`.
fn number(gene: &str) -> usize {
    gene[3..].parse().unwrap()
}

/// Each gene's previous symbols are `OLD` and `WAS` with its number.
fn hgnc(proteins: &[Row]) -> Pages {
    let mut text =
        "hgnc_id\tsymbol\tname\tlocus_group\tlocus_type\tstatus\tlocation\tlocation_sortable\talias_symbol\t\
                    alias_name\tprev_symbol\tprev_name\tdate_modified\tentrez_id\tensembl_gene_id\tuniprot_ids\tgencc\n"
            .to_owned();
    for (gene, n) in proteins.iter().map(|row| (&row["gene"], number(&row["gene"]))) {
        text += &format!(
            "HGNC:{n}\t{gene}\tsimulated gene {n}\tprotein-coding gene\tgene with protein product\tApproved\t1q21\t01q21\t\t\t\
             \"OLD{n}|WAS{n}\"\t\"one, old|two\"\t2023-01-20\t{n}\tENSG{n:011}\tQ{n:05}\t\n"
        );
    }
    vec![("storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt".into(), Page::file(text))]
}

fn string(lab: &Lab, proteins: &[Row]) -> Pages {
    let id = |gene: &str| format!("9606.ENSP{:011}", number(gene));
    let mut info = "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n".to_owned();
    for row in proteins {
        let (gene, size) = (&row["gene"], &row["length"]);
        info += &format!("{}\t{gene}\t{size}\tSimulated protein; binds \"others\", at the 5' end [...] \n", id(gene));
    }
    let links = |name| {
        let mut text = "protein1 protein2 combined_score\n".to_owned();
        for row in lab.rows(name) {
            let (a, b, score) =
                (id(&row["gene_a"]), id(&row["gene_b"]), row["weight"].parse::<f64>().unwrap() * 1000.0);
            text += &format!("{a} {b} {score:.0}\n{b} {a} {score:.0}\n");
        }
        text
    };
    let files = [("info", info), ("physical.links", links("network.tsv")), ("links", links("functional_network.tsv"))];
    let page = |(kind, text)| {
        let address = format!("stringdb-downloads.org/download/protein.{kind}.v12.0/9606.protein.{kind}.v12.0.txt.gz");
        (address, Page::file(gzip(text)))
    };
    files.map(page).into()
}

/// Of the known drivers, the first 15 are of BRCA, in two cohorts, the first 12 of OVT too,
/// and the rest of LUAD, 3 of them of RMS too.
fn intogen(lab: &Lab) -> Pages {
    let mut text = "SYMBOL\tTRANSCRIPT\tCOHORT\tCANCER_TYPE\tMETHODS\tMUTATIONS\tSAMPLES\tQVALUE_COMBINATION\tROLE\t\
                    CGC_GENE\tCGC_CANCER_GENE\tDOMAINS\t2D_CLUSTERS\t3D_CLUSTERS\tEXCESS_MIS\tEXCESS_NON\tEXCESS_SPL\n"
        .to_owned();
    let cohorts = [("TCGA", "BRCA", 0..15), ("ICGC", "BRCA", 0..15), ("TCGA", "OVT", 0..12), ("ICGC", "RMS", 15..18)];
    for (project, code, places) in cohorts.into_iter().chain([("TCGA", "LUAD", 15..1000)]) {
        for gene in lab.read("known_drivers.txt").lines().take(places.end).skip(places.start) {
            text += &format!(
                "{gene}\tENST{:011}\t{project}_WXS_{code}\t{code}\tdndscv,cbase\t9.0\t8.0\t0.003\tAct\tTrue\tFalse\t\t\t\t0.9\t0.0\t0.0\n",
                number(gene)
            );
        }
    }
    let archive =
        zip(&[("2024-06-18_IntOGen-Drivers/Unfiltered_drivers.tsv", "SYMBOL\nSIM0001\n"), (COMPENDIUM, &text)]);
    vec![("www.intogen.org/download?file=IntOGen-Drivers-20240920.zip".into(), Page::file(archive))]
}

fn reactome(lab: &Lab) -> Pages {
    let archive = zip(&[("ReactomePathways.gmt", &lab.read("pathways.gmt").replace("simulated", "R-HSA-164843"))]);
    vec![("reactome.org/download/current/ReactomePathways.gmt.zip".into(), Page::file(archive))]
}

/// Every 50th gene is a kinase, and the first has a second, shorter protein.
fn uniprot(lab: &Lab, proteins: &[Row]) -> Pages {
    let sites = lab.rows("reference/phosphosites.tsv");
    let entry = |row: &Row| {
        let (gene, sequence) = (&row["gene"], &row["sequence"]);
        let mut regions = vec![r#"REGION 1..5; /note="Interaction with X; in part""#.to_owned()];
        regions.extend(row["disorder"].split_once('-').map(|(start, end)| {
            format!(r#"REGION {start}..{end}; /note="Disordered"; /evidence="ECO:0000256|SAM:MobiDB-lite""#)
        }));
        let mut residues = vec![r#"MOD_RES 1; /note="N-acetylmethionine""#.to_owned()];
        for site in sites.iter().filter(|site| site["gene"] == *gene) {
            let name = ["serine", "threonine", "tyrosine"]["STY".find(&site["residue"]).unwrap()];
            let position = &site["position"];
            residues.push(format!(
                r#"MOD_RES {position}; /note="Phospho{name}; by ATM"; /evidence="ECO:0000269|PubMed:1""#
            ));
        }
        let domain = if number(gene).is_multiple_of(50) { r#"DOMAIN 10..70; /note="Protein kinase""# } else { "" };
        format!("Q{:05}\t{gene}\t{sequence}\t{}\t{}\t{domain}\n", number(gene), regions.join("; "), residues.join("; "))
    };
    let others = ["A00001\tSIM0001\tMSK\t\tMOD_RES 2; /note=\"Phosphoserine\"\t\n", "A00002\t\tMSK\t\t\t\n"];
    let entries: Vec<String> = others.map(String::from).into_iter().chain(proteins.iter().map(entry)).collect();

    let (search, fields) =
        ("rest.uniprot.org/uniprotkb/search", "accession,gene_primary,sequence,ft_region,ft_mod_res,ft_domain");
    let address = |page| match page {
        0 => format!("{search}?query=reviewed:true+AND+organism_id:9606&format=tsv&size=500&fields={fields}"),
        _ => format!(
            "{search}?format=tsv&fields={fields}&query=reviewed:true%20AND%20organism_id:9606&cursor=c{page}&size=500"
        ),
    };
    let page = |(page, own): (usize, &[String])| {
        let mut headers = vec!["X-UniProt-Release: 2024_05".into(), format!("X-Total-Results: {}", entries.len())];
        if (page + 1) * 500 < entries.len() {
            // The host is left as a proxy would leave it, so it must be one that no test can reach.
            headers.push(format!("Link: <https://127.0.0.1:1/{}>; rel=\"next\"", address(page + 1)));
        }
        let body =
            format!("Entry\tGene Names (primary)\tSequence\tRegion\tModified residue\tDomain [FT]\n{}", own.concat());
        (address(page), Page { headers, body: body.into() })
    };
    entries.chunks(500).enumerate().map(page).collect()
}

/// A coding sequence for the protein, with its stop.
pub fn coding(protein: &str) -> String {
    const RESIDUES: &str = "ACDEFGHIKLMNPQRSTVWY";
    const CODONS: &str = "GCCTGCGATGAGTTCGGACACATCAAGCTGATGAACCCGCAGCGATCTACCGTGTGGTAC";
    protein.chars().map(|residue| &CODONS[3 * RESIDUES.find(residue).unwrap()..][..3]).chain(["TAA"]).collect()
}

/// Each gene has four transcripts: the canonical one, one of 30 bases more that only GRCh37 takes, a longer one that
/// is incomplete, and a longer one that decays. All have introns after bases 8 and 100, and odd genes are reversed.
fn ensembl(proteins: &[Row]) -> Pages {
    let release = |(folder, assembly, release, sequences): (&str, &str, u32, u32)| {
        let (mut gtf, mut fasta) = (format!("#!genome-build {assembly}\n#!genome-version {assembly}\n"), String::new());
        for row in proteins {
            let (gene, protein, n) = (&row["gene"], &row["sequence"], number(&row["gene"]));
            let longer = |residues| coding(&format!("{protein}{}", "A".repeat(residues)));
            let canonical = if assembly == "GRCh38" { r#" tag "Ensembl_canonical";"# } else { "" };
            let transcripts = [
                ("protein_coding", canonical, coding(protein)),
                ("protein_coding", "", longer(10)),
                ("protein_coding", r#" tag "cds_start_NF";"#, longer(20).replacen("AT", "NN", 1)),
                ("nonsense_mediated_decay", "", longer(30)),
            ];
            for (place, (biotype, tag, bases)) in transcripts.into_iter().enumerate() {
                let (id, length, is_reversed) = (format!("ENST{n:010}{place}"), bases.len(), n % 2 == 1);
                let attributes = format!(
                    "gene_id \"ENSG{n:011}\"; gene_version \"3\"; transcript_id \"{id}\"; transcript_version \"2\"; \
                     gene_name \"{gene}\"; gene_biotype \"protein_coding\"; transcript_biotype \"{biotype}\"; tag \"basic\";{tag}"
                );
                let pieces = [("CDS", 1, 8), ("CDS", 1009, 1100), ("CDS", 2101, length + 1997)];
                let others = [("stop_codon", length + 1998, length + 2000), ("exon", 1, 8), ("start_codon", 1, 3)];
                for (feature, start, end) in pieces.into_iter().chain(others) {
                    let (start, end, strand) =
                        if is_reversed { (90_000 - end, 90_000 - start, '-') } else { (start, end, '+') };
                    gtf += &format!("1\tensembl_havana\t{feature}\t{start}\t{end}\t.\t{strand}\t0\t{attributes}\n");
                }
                fasta += &format!(
                    ">{id}.2 cds chromosome:{assembly}:1:1:90000:1 gene:ENSG{n:011}.3 gene_biotype:protein_coding \
                     transcript_biotype:{biotype} gene_symbol:{gene} description:simulated [Source:HGNC Symbol;Acc:HGNC:{n}]\n"
                );
                fasta.extend(bases.as_bytes().chunks(60).flat_map(|line| [str::from_utf8(line).unwrap(), "\n"]));
            }
        }
        let base = format!("ftp.ensembl.org/{folder}");
        [
            (
                format!("{base}/release-{release}/gtf/homo_sapiens/Homo_sapiens.{assembly}.{release}.gtf.gz"),
                Page::file(gzip(gtf)),
            ),
            (
                format!("{base}/release-{sequences}/fasta/homo_sapiens/cds/Homo_sapiens.{assembly}.cds.all.fa.gz"),
                Page::file(gzip(fasta)),
            ),
        ]
    };
    [("pub", "GRCh38", 113, 113), ("pub/grch37", "GRCh37", 87, 99)].into_iter().flat_map(release).collect()
}

/// The cohort on GRCh37, with a second sample of each patient that has the same mutations.
fn cbioportal(lab: &Lab) -> Pages {
    let maf = lab.read("cohort.maf").replace("GRCh38", "GRCh37");
    let mutations = format!("#version 2.4\n{maf}{}", maf.split_once('\n').unwrap().1.replace("TUMOUR", "RELAPSE"));
    let mut samples =
        "#Patient Identifier\tSample Identifier\n#Patient\tSample\n#STRING\tSTRING\n#1\t1\nPATIENT_ID\tSAMPLE_ID\n"
            .to_owned();
    samples.extend((1..1000).map(|n| format!("P{n:03}\tTUMOUR{n:03}\nP{n:03}\tRELAPSE{n:03}\n")));
    let archive = tar_gz(&[
        ("sim_2024/data_mutations_uncalled.txt", "Hugo_Symbol\n"),
        ("sim_2024/data_mutations_extended.txt", &mutations),
        ("sim_2024/data_clinical_sample.txt", &samples),
        (
            "sim_2024/meta_study.txt",
            "type_of_cancer: brca\ncancer_study_identifier: sim_2024\ncitation: Simulated, 2024\n",
        ),
        (
            "sim_2024/meta_mutations.txt",
            "genetic_alteration_type: MUTATION_EXTENDED\r\ndatatype: MAF\r\ndata_filename: data_mutations_extended.txt\r\n",
        ),
    ]);
    vec![("datahub.assets.cbioportal.org/sim_2024.tar.gz".into(), Page::file(archive))]
}
