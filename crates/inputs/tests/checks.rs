//! The checks of names, scores, labels and features.

use std::sync::Arc;

use oncoprop_inputs::{Check, Options, Role, Source, Status, Study, Symbol, is_p_value};

use crate::support::*;

/// The genes `HUM0` to `HUM199`, of which every tenth is on X and the rest on 1, and a few with clashing names.
fn human() -> Options {
    let made: Vec<String> = (0..200).map(|n| format!("HUM{n}")).collect();
    let made = made.iter().zip(0..).map(|(name, n)| (name.as_str(), "", "", if n % 10 == 0 { "Xq28" } else { "1p36" }));
    let real = [
        ("TP53", "", "p53", "17p13.1"),
        ("KMT2D", "MLL2", "MLL4", "12q13.12"),
        ("KMT2B", "", "MLL2|MLL4", "19q13.12"),
        ("FOXP1", "", "", "3p13"),
        ("ZFP36", "", "", "19q13.2"),
        ("NKX2-2", "", "", "20p11.22"),
    ];
    let symbol =
        |(approved, previous, aliases, location)| Symbol { approved, previous, aliases, location, ..Symbol::default() };
    Options { human_symbols: Some(Arc::new(made.chain(real).map(symbol).collect())), ..Options::default() }
}

/// As [`human`], where the table also renames the genes.
fn renaming() -> Options {
    let options = human();
    Options { fallback_symbols: options.human_symbols.clone(), ..options }
}

fn skipping(check: Check) -> Options {
    Options { skipped_checks: vec![check], ..renaming() }
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |text, n| text + &row(n) + "\n").replace(' ', "\t")
}

/// From each row's gene and chromosome.
fn maf(rows: usize, row: impl Fn(usize) -> String) -> String {
    let header = "Hugo_Symbol Chromosome Start_Position Variant_Classification Tumor_Sample_Barcode";
    table(header, rows, |n| format!("{} {} Missense_Mutation T{}", row(n), n + 1, n % 7))
}

fn placed(name: &str, n: usize) -> String {
    format!("{name}{n} {}", if n.is_multiple_of(10) { "X" } else { "1" })
}

fn said(study: &Study, check: Check, status: Status) -> String {
    let own = study.checks.iter().filter(|finding| (finding.check, finding.status) == (check, status));
    own.map(|finding| finding.detail.clone()).collect()
}

fn genes(study: &Study) -> Vec<String> {
    let mut genes = column(study.mutations.as_ref().unwrap(), "gene");
    genes.sort();
    genes
}

/// Evenly spread between 0 and 1, in no order.
fn even(n: usize) -> f64 {
    (n as f64 * 0.618_033_988_75 + 0.3).fract()
}

#[test]
fn only_real_genes_count_as_matched_with_or_without_renaming() {
    for options in [human(), renaming()] {
        let study = try_read(&[(Role::Genes, "TP53\nmll2\nMADEUP\n8p11\n")], &options).unwrap();
        assert_eq!((study.reports()[0].genes, study.reports()[0].genes_matched), (4, 2));
        assert_eq!(excluded(&study), ["4 8p11 a chromosome band, not a gene"]);
        assert_says(&said(&study, Check::Names, Status::Passed), "2 (50.0 %) are real");
    }
    assert_eq!(try_read(&[(Role::Genes, "MLL2\n")], &human()).unwrap().genes.unwrap(), ["MLL2"]);
}

#[test]
fn a_table_about_other_things_than_genes_is_refused_by_name() {
    type Name = fn(usize) -> String;
    let kinds: [(Name, &str); 5] = [
        (|n| format!("{}q{}.3", n % 22 + 1, n + 10), "chromosome bands"),
        (|n| format!("chr1:{n}-9999"), "places in the genome"),
        (|n| format!("cg{n:08}"), "probes"),
        (|n| format!("TCGA-AB-{n:04}"), "samples"),
        (|n| format!("ENST{n:011}"), "identifiers"),
    ];
    for (name, words) in kinds {
        let features = table("gene x", 30, |n| format!("{} {n}", name(n)));
        let files = [(Role::Features, &*features), (Role::Labels, "TP53\n")];
        let error = error_with(&files, &human());
        assert!(error.contains(words) && error.contains("--skip-check names"), "{error}");
        assert!(!said(&try_read(&files, &skipping(Check::Names)).unwrap(), Check::Names, Status::Skipped).is_empty());
    }
}

#[test]
fn made_up_names_pass_only_if_another_input_shares_them() {
    let features = table("gene x", 30, |n| format!("SIM{n} {n}"));
    let study = try_read(&[(Role::Features, &*features), (Role::Labels, "SIM1\nSIM9\n")], &human()).unwrap();
    assert_says(&said(&study, Check::Names, Status::Unknown), "not those of human genes");
    assert_says(&error_with(&[(Role::Features, &*features), (Role::Labels, "TP53\n")], &human()), "SIM0, SIM1");
}

#[test]
fn an_old_symbol_goes_to_the_gene_on_its_rows_chromosome() {
    let rows = ["MLL4 19", "MLL4 chr12", "MLL2 19", "MLL2 12", "MLL4 5"];
    let files = [(Role::Mutations, maf(5, |n| rows[n].into()))];
    let study = try_read(&files, &renaming()).unwrap();
    assert_eq!(genes(&study), ["KMT2B", "KMT2B", "KMT2D", "KMT2D", "MLL4"]);
    assert_says(&said(&study, Check::Names, Status::Mended), "MLL2 as KMT2B, MLL4 as KMT2B, MLL4 as KMT2D");
    assert_eq!(genes(&try_read(&files, &human()).unwrap()), ["KMT2B", "KMT2B", "KMT2D", "MLL2", "MLL4"]);
    assert_eq!(genes(&try_read(&files, &skipping(Check::Names)).unwrap()), ["KMT2D", "KMT2D", "MLL4", "MLL4", "MLL4"]);

    let maf = maf(1, |_| "MLL4 19".into());
    let study =
        try_read(&[(Role::Mutations, &*maf), (Role::Scores, "gene,chr,p\nMLL4,19,0.5\n")], &renaming()).unwrap();
    assert_eq!((scores(&study), study.reports()[0].match_rate), (vec!["KMT2B 0.5".to_owned()], 1.0));
    assert!(!study.notes().concat().contains("ambiguous"));
    // Where nothing renames the network's MLL4, the mutations must still meet it.
    let study = try_read(&[(Role::Mutations, &*maf), (Role::Network, "MLL4\tTP53\n")], &human()).unwrap();
    assert_eq!(genes(&study), ["MLL4"]);
}

#[test]
fn strings_second_protein_joins_its_gene() {
    let study = try_read(&[(Role::Network, "FOXP1-2\tTP53\nNKX2-2\tFOXP1\n")], &human()).unwrap();
    assert_eq!(rows(&study.networks[0]), ["FOXP1 TP53 1.0", "NKX2-2 FOXP1 1.0"]);
}

#[test]
fn another_species_is_refused_by_name_and_human_genes_are_read_in_any_case() {
    let with =
        |name: &'static str, last: &'static str| maf(61, move |n| if n < 60 { placed(name, n) } else { last.into() });
    for (last, species) in [("Trp53 11", "mouse"), ("RGD1559896 1", "rat"), ("zgc:110045 1", "zebrafish")] {
        let error = error_with(&[(Role::Mutations, with("Hum", last))], &renaming());
        assert!(error.contains(&format!("{species} genes")) && error.contains("--reference"), "{error}");
    }
    assert_says(&error_with(&[(Role::Mutations, with("HUM", "TRP53 11"))], &human()), "mouse genes (TRP53)");
    assert_says(&error_with(&[(Role::Labels, "ENSMUSG00000059552\n")], &human()), "mouse");
    let moved = |name, x| maf(60, |n| format!("{name}{n} {}", if n % 10 == 0 { x } else { "6" }));
    assert_says(&error_with(&[(Role::Mutations, moved("Hum", "6"))], &human()), "such as mouse");
    assert_says(&error_with(&[(Role::Mutations, moved("HUM", "X"))], &human()), "another mammal: only 6 of 60");

    for text in [with("Hum", "Tp53 17"), with("hum", "zfp36 19"), with("HUM", "GM1234 1"), moved("HUM", "6")] {
        assert!(genes(&try_read(&[(Role::Mutations, text)], &renaming()).unwrap()).contains(&"HUM7".to_owned()));
    }
}

#[test]
fn a_reference_of_that_species_lets_it_through_under_its_own_names() {
    let read = |protein: &str| {
        let maf = Source::from_bytes("mice.maf", maf(2, |n| ["Trp53 11", "Mll2 15"][n].into()));
        let proteins = Source::from_bytes("proteins.tsv", format!("gene\tsequence\n{protein}\tMK\nMll2\tMA\n"));
        Study::read(vec![(Role::Mutations, maf), (Role::Reference, proteins)], &renaming())
    };
    assert_says(&read("TP53").unwrap_err().to_string(), "mouse");
    let study = read("Trp53").unwrap();
    assert!(study.is_other_species && study.reports()[0].match_rate == 1.0);
    assert_eq!(genes(&study), ["Mll2", "Trp53"]);
}

#[test]
fn constant_and_inflated_scores_are_refused_whether_given_or_imported() {
    type Value = fn(usize) -> f64;
    let faults: [(usize, Value, &str); 4] = [
        (50, |_| 1.0, "constant"),
        (9000, |n| even(n).powi(3), "inflated"),
        (9000, |n| if n % 4 == 0 { 1e-5 * even(n) } else { even(n) }, "inflated"),
        (800, |n| even(n).powi(40), "inflated"),
    ];
    for (count, value, cause) in faults {
        let text = table("gene p", count, |n| format!("G{n} {:e}", value(n)));
        assert_says(&error(Role::Scores, &text), cause);
        assert_says(&read(Role::Labels, "G1\n").resolve_table(&batch(&text), "out").unwrap_err().to_string(), cause);
        try_read(&[(Role::Scores, &text)], &skipping(Check::Scores)).unwrap();
    }
    assert_says(&error(Role::Scores, table("gene heat", 50, |n| format!("G{n} 0"))), "all 50 genes have 0 in `heat`");
}

#[test]
fn honest_tables_pass_whether_whole_or_cut_off_or_of_a_panel() {
    let status = |count, value: fn(usize) -> f64| {
        let study = read(Role::Scores, table("gene p", count, |n| format!("G{n} {:e}", value(n))));
        study.checks.iter().find(|finding| finding.check == Check::Scores).unwrap().status
    };
    assert_eq!(status(9000, |n| if n < 400 { 1e-9 } else { even(n) }), Status::Passed);
    assert_eq!(status(300, |n| 1e-4 * even(n)), Status::Mended);
    assert_eq!(status(468, |n| even(n).powi(20)), Status::Unknown);
}

#[test]
fn a_nameless_column_is_told_from_p_values_by_its_spread() {
    let nameless = |count, value: fn(usize) -> f64| table("# no header", count, |n| format!("G{n} {}", value(n)));
    let is_p = |text| is_p_value(read(Role::Scores, text).scores.unwrap().schema().field(1));
    assert!(is_p(nameless(2000, even)) && is_p(nameless(60, |n| even(n).powi(9) / 1e3)));
    assert!(!is_p(nameless(2000, |n| ((1.0 / (even(n) + 0.01)).floor() / 317.0 * 1e5).round() / 1e5)));
    assert_says(&error(Role::Scores, nameless(2000, |n| 0.01 + even(n) / 5.0)), "may be frequencies");
}

#[test]
fn dndscv_gives_no_credit_for_negative_selection() {
    let header = "gene_name wmis_cv wnon_cv wspl_cv wind_cv pmis_cv ptrunc_cv pind_cv pglobal_cv";
    let rows = [
        "DRIVER 9 0 0 0 1e-9 0.6 1 1e-8",
        "ESSENTIAL 0.1 0 0 0 1e-9 0.01 1 1e-8",
        "MIXED 0.1 8 8 0.5 1e-9 0.125 1 1e-8",
    ];
    let text = table(header, 3, |n| rows[n].into());
    assert_eq!(p_values(&text), ["DRIVER 1e-8", "ESSENTIAL 1.0", "MIXED 0.375"]);
    assert_eq!(scores(&try_read(&[(Role::Scores, text)], &skipping(Check::Scores)).unwrap())[1], "ESSENTIAL 1e-8");
    for one_sided in ["pglobal_cv,ppos_cv,pglobalneg_cv,pglobalpos_cv", "pmis_cv,pallsubs_cv,pneg_cv,ppos_cv"] {
        assert_eq!(p_values(format!("gene_name,{one_sided}\nA1,0.1,0.2,0.3,0.4\n")), ["A1 0.4"]);
    }
    assert_says(&error(Role::Scores, "gene_name,pneg_cv\nA1,0.1\n"), "negative selection");
}

#[test]
fn a_column_that_restates_the_labels_is_refused_in_any_guise() {
    let labels = table("gene", 40, |n| format!("G{n}"));
    let network = table("gene_a gene_b", 500, |n| format!("G{n} G{}", n + 1));
    let judge = |role, header: &str, cells: &dyn Fn(usize) -> String, options: &Options| {
        let own = table(header, 400, |n| format!("G{n} {}", cells(n)));
        try_read(&[(role, &own), (Role::Labels, &labels), (Role::Network, &network)], options)
    };
    let guises: [fn(usize) -> String; 5] = [
        |n| (n < 40).to_string(),
        |n| (even(n) - if n < 38 { 5.0 } else { 0.0 }).to_string(),
        |n| if n < 40 { even(n).to_string() } else { "NA".into() },
        |n| u8::from((4..44).contains(&n)).to_string(),
        |n| u8::from(n < 15).to_string(),
    ];
    for guise in guises {
        let error = judge(Role::Features, "gene x", &guise, &Options::default()).unwrap_err().to_string();
        assert!(error.contains("`x` restates the labels") && error.contains("--skip-check features"), "{error}");
        judge(Role::Features, "gene x", &guise, &skipping(Check::Features)).unwrap();
    }
    let plain = &Options::default();
    assert!(judge(Role::Scores, "gene x", &guises[1], plain).is_err());
    assert!(judge(Role::Scores, "gene p", &|n| ((n + 1) as f64 / 400.0).to_string(), plain).is_err());
    let ranking = |n| format!("{} {} false", n + 1, even(n));
    assert_says(&judge(Role::Features, "gene rank score called", &ranking, plain).unwrap_err().to_string(), "ranking");

    let strong = |n| (even(n) + if n < 40 { 0.6 } else { 0.0 }).to_string();
    let study = judge(Role::Features, "gene x", &strong, plain).unwrap();
    assert_says(&said(&study, Check::Features, Status::Passed), "1 column");
}

#[test]
fn a_blurred_copy_of_a_long_list_of_labels_is_refused_but_a_panels_table_is_not() {
    let labels = table("gene", 150, |n| format!("G{n}"));
    let network = table("gene_a gene_b", 6000, |n| format!("G{n} G{}", n + 1));
    let judge = |genes, is_high: fn(usize) -> bool| {
        let own = table("gene x", genes, |n| format!("G{n} {}", even(n) + f64::from(is_high(n))));
        try_read(&[(Role::Features, &own), (Role::Labels, &labels), (Role::Network, &network)], &Options::default())
    };
    // Only a quarter of the high values are labels', and yet the AUROC is 0.96.
    assert_says(&judge(6000, |n| n < 150 || n % 12 == 1).unwrap_err().to_string(), "`x` restates the labels");
    judge(6000, |n| n < 150 || n % 4 == 1).unwrap();
    judge(450, |_| false).unwrap();
}

#[test]
fn oncokbs_genes_without_a_role_are_no_labels() {
    for text in [
        "Hugo Symbol,Is Oncogene,Is Tumor Suppressor Gene\nKRAS,Yes,No\nAPC,No,Yes\nALB,No,No\n",
        "Hugo Symbol,Gene Type,OncoKB Annotated\nKRAS,ONCOGENE,Yes\nAPC,ONCOGENE_AND_TSG,Yes\nALB,,No\n",
        "Hugo Symbol,Gene Type\nKRAS,ONCOGENE\nAPC,TSG\nALB,INSUFFICIENT_EVIDENCE\n",
    ] {
        let study = read_all(&[(Role::Labels, text), (Role::NotNegative, text)]);
        assert_says(&said(&study, Check::Labels, Status::Mended), "1 gene");
        assert_eq!((study.labels.unwrap().join(" "), study.not_negative.unwrap().len()), ("APC KRAS".into(), 3));
        assert_eq!(try_read(&[(Role::Labels, text)], &skipping(Check::Labels)).unwrap().labels.unwrap().len(), 3);
    }
    assert_eq!(read(Role::Labels, "gene,gene_type\nKRAS,protein_coding\n").labels.unwrap(), ["KRAS"]);
}

#[test]
fn tcgas_codes_pick_intogens_types() {
    let text = "SYMBOL,CANCER_TYPE\nVHL,CCRCC\nAPC,COADREAD\nKRAS,COAD\nTP53,OVT\n";
    for (code, genes) in
        [("kirc", "VHL"), ("OV", "TP53"), ("READ", "APC"), ("COAD", "APC KRAS"), ("COADREAD", "APC KRAS")]
    {
        let options = Options { tumour_types: vec![code.into()], ..Options::default() };
        assert_eq!(try_read(&[(Role::Labels, text)], &options).unwrap().labels.unwrap().join(" "), genes);
    }
}

#[test]
fn the_order_of_rows_and_files_changes_no_table() {
    let files = [
        (Role::Scores, "a.tsv", "gene p|B1 0.5|A1 0.2|A1 0.3"),
        (Role::Scores, "b.tsv", "gene p|c1x 0.1|C1x 0.1|A1 0.9"),
        (Role::Features, "c.tsv", "gene x y|B1 1 NA|B1 0 2|B1 3 1|A1 4 4"),
        (Role::Features, "d.tsv", "gene z|B1 1|A1 2"),
        (Role::Labels, "e.tsv", "gene role|B1 Act|A1 LoF"),
        (Role::Labels, "f.tsv", "gene role|D1 Act|A1 Act"),
        (Role::Folds, "g.tsv", "gene fold|B1 0|A1 1|A1 2"),
        (Role::GeneSets, "h.tsv", "set gene|two B1|one B1|one A1"),
        (Role::Reference, "proteins.tsv", "gene sequence|B1 MK|B1 MKA|B1 MAK|A1 MA"),
        (Role::Reference, "phosphosites.tsv", "gene position|B1 2|B1 1|A1 7"),
        (Role::Mutations, "i.maf", "Hugo_Symbol Variant_Classification Tumor_Sample_Barcode|A1 Silent T1"),
    ];
    let read = |is_reversed: bool| {
        let source = |(role, name, text): (Role, &str, &str)| {
            let mut lines: Vec<&str> = text.split('|').collect();
            is_reversed.then(|| lines[1..].reverse());
            (role, Source::from_bytes(name, lines.join("\n").replace(' ', "\t")))
        };
        let mut inputs = Vec::from(files.map(source));
        is_reversed.then(|| inputs.reverse());
        let study = Study::read(inputs, &Options::default()).unwrap();
        (study.tables(), study.labels, study.label_details, study.folds)
    };
    let (forward, backward) = (read(false), read(true));
    assert_eq!(forward, backward);
    assert_eq!(rows(&forward.0["proteins"]), ["A1 MA", "B1 MAK"]);
}

#[test]
fn a_references_optional_column_is_not_lost_to_its_spelling_or_its_file_to_a_pulled_one() {
    let options = Options {
        references: vec![oncoprop_genome::references::proteins()],
        standard: vec!["data/uniprot/proteins.tsv".into()],
        ..Options::default()
    };
    let read = |column: &str| {
        let own = Source::from_bytes("proteins_hg38.tsv", format!("gene\tsequence\t{column}\nA1\tMK\t1-2\n"));
        let pulled = Source::from_bytes(&*options.standard[0], "gene\tsequence\nA1\tMA\n");
        Study::read(vec![(Role::Reference, own), (Role::Reference, pulled)], &options)
    };
    assert_eq!(select(&read("Disorder").unwrap().reference["proteins"], &["sequence", "disorder"]), ["MK 1-2"]);
    assert_says(&read("disordered").unwrap_err().to_string(), "Name it `disorder`");
    read("domains").unwrap();
}
