//! Atlases that are built from simulated cohorts, and the one that is built in.

use std::sync::LazyLock;

use oncoprop_atlas::{Atlas, Prior, build};
use oncoprop_genome::Cohort;
use oncoprop_inputs::{Options, Role, Source, Study};
use oncoprop_selection::{Role as DriverRole, table};

const LABELS: &str = "SYMBOL\tCOHORT\tCANCER_TYPE\tROLE\tQVALUE_COMBINATION
G100\tTCGA_WXS_UM\tUM\tAct\t0
G101\tTCGA_WXS_UM\tUM\tLoF\t0
G101\tOTHER_STUDY\tUM\tLoF\t0
G102\tPCAWG_WGS_EYE\tUM\tLoF\t0
";

/// Genes `G0` to `G1999`, of which the first 30 drive.
static FILES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let (genes, flags): (Vec<_>, Vec<_>) = (0..2000).map(|gene| (format!("G{gene}"), gene < 30)).unzip();
    oncoprop_simulate::cohort::files(&genes, &flags, 1)
});

fn file(name: &str) -> &'static str {
    &FILES.iter().find(|file| file.0 == name).unwrap().1
}

/// The patients whose numbers leave this remainder of three.
fn third(remainder: usize) -> String {
    let number = |line: &str| line.split('\t').find_map(|cell| cell.strip_prefix("TUMOUR")?.parse::<usize>().ok());
    let is_kept = |line: &&str| number(line).is_none_or(|number| number % 3 == remainder);
    file("cohort.maf").lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect()
}

fn study(mafs: Vec<(&str, String)>, labels: &str) -> Study {
    let mut sources = vec![
        (Role::Reference, Source::from_bytes("proteins.tsv", file("reference/proteins.tsv").to_owned())),
        (Role::Labels, Source::from_bytes("drivers.tsv", labels.to_owned())),
    ];
    sources.extend(
        mafs.into_iter().map(|(name, text)| (Role::Mutations, Source::from_bytes(format!("{name}.maf"), text))),
    );
    Study::read(sources, &Options::default()).unwrap()
}

fn built(mafs: Vec<(&str, String)>) -> Vec<u8> {
    build(&study(mafs, LABELS), &[("G200".into(), 0.9)]).unwrap()
}

static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| built(vec![("UVM", third(0)), ("LUAD", third(1))]));

#[test]
fn the_same_files_in_another_order_give_the_same_bytes() {
    assert!(*BYTES == built(vec![("LUAD", third(1)), ("UVM", third(0))]));
}

#[test]
fn a_cohort_that_is_left_out_leaves_no_trace() {
    // The same bases with other effects, since every cohort helps to tell the order of the genes.
    let changed = third(0).replace("Silent", "Nonsense_Mutation").replace("Missense_Mutation", "Silent");
    let atlases = [BYTES.clone(), built(vec![("UVM", changed), ("LUAD", third(1))])];
    let seen = |left_out: &[String]| {
        atlases.each_ref().map(|bytes| {
            let content = Atlas::read("", bytes).unwrap().load().unwrap();
            let prior = Prior::new(&content.view(left_out), None, None).unwrap();
            (content.view(left_out).table().unwrap(), content.genes().map(|gene| prior.of(gene)).collect::<Vec<_>>())
        })
    };
    let ([a, b], [c, d]) = (seen(&["UVM".into()]), seen(&[]));
    assert!(a == b && c.0 != d.0 && c.1 != d.1);
}

#[test]
fn patients_are_recognised_under_any_name_and_on_another_build() {
    let content = Atlas::read("", &BYTES).unwrap().load().unwrap();
    let cohort = |text: String| Cohort::read(&study(vec![("mine", text)], LABELS).mutations.unwrap()).unwrap();
    assert_eq!(content.overlapping(&cohort(third(2))), [""; 0]);

    let mut mixed = cohort((third(2) + &third(0)).replace("TUMOUR", "CASE"));
    let loads = mixed.loads();
    let is_new = |patient: usize| mixed.patients[patient][4..].parse::<usize>().unwrap() % 3 == 2;
    let shared = (0..loads.len()).filter(|&patient| !is_new(patient)).max_by_key(|&patient| loads[patient]).unwrap();
    mixed = mixed.keeping(|patient| patient == shared || is_new(patient));
    assert_eq!(content.overlapping(&mixed), ["UVM"]);
    mixed.genes.values_mut().flatten().for_each(|it| it.position = it.position.map(|at| at + 1_000_003));
    assert_eq!(content.overlapping(&mixed), ["UVM"]);
}

#[test]
fn a_tumour_that_the_atlas_set_aside_is_recognised_by_its_barcode() {
    let header = "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n";
    let tumour = |number: usize, load: usize| {
        let row = |it: usize| format!("G{}\tMissense_Mutation\tTCGA-AB-{number:04}-01A\n", (37 * number + it) % 2000);
        String::from_iter((0..load).map(row))
    };
    let usual = String::from_iter((0..60).map(|number| tumour(number, 60)));
    let maf = format!("{header}{usual}{}", tumour(60, 1500));
    let all = study(vec![("UVM", maf)], LABELS);
    let mut mine = Cohort::read(all.mutations.as_ref().unwrap()).unwrap().keeping(|patient| patient == 0);
    assert_eq!(Cohort::read(all.mutations.as_ref().unwrap()).unwrap().patients.len(), 60);
    let content = Atlas::read("", &build(&all, &[]).unwrap()).unwrap().load().unwrap();
    for (name, expected) in [("TCGA-AB-0060", &["UVM"][..]), ("TCGA-AB-0061", &[])] {
        mine.patients[0] = name.into();
        assert_eq!(content.overlapping(&mine), expected);
    }
}

#[test]
fn a_driver_known_only_from_the_patients_left_out_loses_its_head_start() {
    let content = Atlas::read("", &BYTES).unwrap().load().unwrap();
    let prior = |left_out: &[String]| Prior::new(&content.view(left_out), None, None).unwrap();
    let (with, without) = (prior(&[]), prior(&["UVM".into()]));
    let is_favoured =
        |prior: &Prior| ["G100", "G101", "G102"].map(|gene| prior.of(gene).odds > 5.0 * prior.of("G103").odds);
    assert_eq!((is_favoured(&with), is_favoured(&without)), ([true, true, false], [false, true, false]));
    assert!(without.of("G100").is_known && without.of("G100").role == Some(DriverRole::Oncogene));
    let given = Prior::new(&content.view(&["UVM".into()]), Some(&study(vec![], LABELS)), None).unwrap();
    assert_eq!(is_favoured(&given), [false, true, false]);
    assert!(with.of("G200").odds > 5.0 * with.of("G103").odds);
}

#[test]
fn labels_and_scores_replace_those_of_the_atlas_and_a_bare_view_knows_nothing() {
    let content = Atlas::read("", &BYTES).unwrap().load().unwrap();
    let (labels, network) = (study(vec![], "G7\nG8\nNEW1\n"), [("G201".to_owned(), 0.8)]);
    let prior = Prior::new(&content.view(&[]), Some(&labels), Some(&network)).unwrap();
    assert_eq!(["G101", "G7", "NEW1"].map(|gene| prior.of(gene).is_known), [false, true, true]);
    assert_eq!((prior.of("G101").role, prior.of("G200").network, prior.of("G201").network), (None, None, Some(0.8)));
    assert!(Prior::new(&content.bare(), None, None).unwrap().is_flat());
    let bare = content.bare().table().unwrap();
    assert!(table::read(&bare).unwrap().iter().all(|gene| gene.elsewhere == Default::default()));
}

#[test]
fn no_file_of_mutations_is_named() {
    let sources = Atlas::read("", &BYTES).unwrap().about.sources;
    assert!(sources.iter().flat_map(|source| &source.files).all(|file| !file.contains("UVM")), "{sources:?}");
}

#[test]
fn any_damage_is_refused() {
    for place in (0..60).chain((60..BYTES.len()).step_by(BYTES.len() / 50)) {
        let mut changed = BYTES.clone();
        changed[place] ^= 1;
        for bytes in [&changed, &BYTES[..place]] {
            let error = Atlas::read("my.atlas", bytes).err().unwrap();
            assert!(error.is_users() && error.to_string().starts_with("my.atlas is "), "{error}");
        }
    }
}

#[test]
fn the_built_in_atlas_is_small_open_and_knows_the_textbook() {
    assert!(include_bytes!("../built-in.atlas").len() <= 6_000_000);
    let atlas = Atlas::built_in().unwrap();
    let sources: Vec<&str> = atlas.about.sources.iter().map(|source| source.name.as_str()).collect();
    assert_eq!(sources, ["HGNC", "IntOGen", "Reactome", "STRING", "TCGA", "UniProt"]);
    assert!(
        atlas.symbols().unwrap().unwrap().iter().any(|gene| gene.approved == "KMT2D" && gene.previous.contains("MLL2"))
    );
    let content = atlas.load().unwrap();
    let prior = Prior::new(&content.view(&[]), None, None).unwrap();
    assert_eq!(
        ["KRAS", "APC"].map(|gene| prior.of(gene).role),
        [Some(DriverRole::Oncogene), Some(DriverRole::Suppressor)]
    );
    assert!(prior.of("TP53").cancers > 15.0 && prior.of("TTN").odds < 0.01 && content.length("TP53") == Some(393));
}
