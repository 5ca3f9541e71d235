use oncoprop_inputs::{Options, Role};

use crate::support::*;

const OLD_CENSUS: &str = "Gene Symbol,Name,Entrez GeneId,Tier,Tumour Types(Somatic),Tumour Types(Germline),Synonyms
ABL1,\"abl, a kinase\",25,1,\"CML, ALL, T-ALL\",,\"ABL,c-ABL\"
BRCA1,repair,672,1,ovarian,\"breast, ovarian\",
RSPO3,R-spondin,84870,2,\"small cell lung, breast cancer\",,
";
const NEW_CENSUS: &str = "GENE_SYMBOL\tNAME\tCOSMIC_GENE_ID\tTUMOUR_TYPES_SOMATIC\tTUMOUR_TYPES_GERMLINE\tTIER
ABL1\tabl, a kinase\tCOSG1\tCML, ALL, T-ALL\t\t1
BRCA1\trepair\tCOSG2\tovarian\tbreast, ovarian\t1
RSPO3\tR-spondin\tCOSG3\tsmall cell lung, breast cancer\t\t2
";
const INTOGEN: &str =
    "SYMBOL\tCANCER_TYPE\tQVALUE_COMBINATION\tCGC_GENE\nTP53\tOVT\t0\tTrue\nTP53\tBRCA\t0\tTrue\nKRAS\tPAAD\t0\tTrue\n";
const ONCOKB: &str = "Hugo Symbol\tEntrez Gene ID\tIs Oncogene\t# of occurrence within resources (Column J-P)\tGene Aliases\n\
    ABL1\t25\tYes\t7\tABL, JTK7\nAPC\t324\tNo\t7\tDP2\n";

fn filter(tier: Option<u8>, types: &[&str]) -> Options {
    Options { tier, tumour_types: types.iter().map(|name| name.to_string()).collect(), ..Options::default() }
}

fn labels(text: &str, options: &Options) -> Vec<String> {
    try_read(&[(Role::Labels, text)], options).unwrap().labels.unwrap()
}

#[test]
fn plain_lists_come_in_many_layouts() {
    for text in [
        "TP53\nKRAS\nAPC",
        "gene\r\nTP53\r\n\r\nKRAS \r\nAPC\r\nTP53\r\n",
        "Drivers of colon cancer\n# from the review\nTP53\nKRAS # an oncogene\nAPC\nTotal\n",
        "TP53, KRAS, APC\n",
        "TP53 KRAS APC\n",
        "TP53,\nKRAS,\nAPC\n",
        "\"\",\"x\"\n\"1\",\"TP53\"\n\"2\",\"KRAS\"\n\"3\",\"APC\"\n",
        "TP53\ttumour suppressor\nKRAS\toncogene\nAPC\ttumour suppressor\n",
        "gene,label\nTP53,1\nTTN,0\nKRAS,1\nAPC,1\n",
        "TP53\t1\nTTN\t0\nKRAS\t1\nAPC\t1\n",
    ] {
        assert_eq!(labels(text, &Options::default()), ["APC", "KRAS", "TP53"], "{text}");
    }
}

#[test]
fn the_census_is_filtered_by_tier_and_by_whole_words_of_a_type() {
    for census in [OLD_CENSUS, NEW_CENSUS] {
        assert_eq!(labels(census, &filter(None, &[])), ["ABL1", "BRCA1", "RSPO3"]);
        assert_eq!(labels(census, &filter(Some(1), &[])), ["ABL1", "BRCA1"]);
        assert_eq!(labels(census, &filter(None, &["Breast"])), ["BRCA1", "RSPO3"]);
        assert_eq!(labels(census, &filter(Some(1), &["all", "lung"])), ["ABL1"]);
    }
}

#[test]
fn intogen_and_oncokb_are_read_as_published() {
    assert_eq!(labels(INTOGEN, &Options::default()), ["KRAS", "TP53"]);
    assert_eq!(labels(INTOGEN, &filter(None, &["brca"])), ["TP53"]);
    assert_eq!(labels(ONCOKB, &Options::default()), ["ABL1", "APC"]);
}

#[test]
fn a_filter_that_cannot_work_is_refused() {
    assert_says(&error_with(&[(Role::Labels, ONCOKB)], &filter(Some(1), &[])), "no column of tiers");
    let error = error_with(&[(Role::Labels, INTOGEN)], &filter(None, &["breast"]));
    assert_says(&error, "no gene has the tumour type `breast`. Use the file's own words: BRCA, OVT, PAAD");
}

#[test]
fn filters_leave_other_lists_whole() {
    let files = [(Role::Labels, OLD_CENSUS), (Role::NotNegative, OLD_CENSUS), (Role::LaterLabels, "MYC\n")];
    let study = try_read(&files, &filter(Some(1), &[])).unwrap();
    assert_eq!(study.not_negative.as_ref().unwrap().len(), 3);
    assert_eq!(study.later_labels, [("later-labels2".to_owned(), vec!["MYC".to_owned()])]);
    assert_notes(&study, "later-labels2: it has no column of tiers");
}

#[test]
fn one_table_of_flags_gives_labels_and_negatives() {
    let table = "gene,label\nTP53,TRUE\nTTN,FALSE\n";
    let study = read_all(&[(Role::Labels, table), (Role::Negatives, table)]);
    assert_eq!((study.labels.unwrap(), study.negatives.unwrap()), (vec!["TP53".to_owned()], vec!["TTN".to_owned()]));
}

#[test]
fn a_table_of_labels_also_gives_cohorts_types_and_roles() {
    let details = |text: &str, options: &Options| {
        let study = try_read(&[(Role::Labels, text), (Role::Symbols, HGNC), (Role::LaterLabels, INTOGEN)], options);
        study.unwrap().label_details.as_ref().map(rows).unwrap_or_default()
    };
    let intogen = "SYMBOL\tCOHORT\tCANCER_TYPE\tQVALUE_COMBINATION\tROLE\nMLL2\tTCGA_OV\tOVT\t0\tLoF\n\
                   KMT2D\tICGC_1\tBRCA\t0\tambiguous\n-\tICGC_1\tBRCA\t0\tAct\nMET\tICGC_1\tBRCA\t0\tAct\n";
    let all = ["KMT2D ICGC_1 BRCA _", "KMT2D TCGA_OV OVT suppressor", "MET ICGC_1 BRCA oncogene"];
    assert_eq!(details(intogen, &Options::default()), all);
    assert_eq!(details(intogen, &filter(None, &["BRCA"])), [all[0], all[2]]);
    let census =
        "Gene Symbol,Tumour Types(Somatic),Role in Cancer\nTP53,breast,\"oncogene, TSG, fusion\"\nXK,,fusion\n";
    assert_eq!(details(census, &Options::default()), ["TP53 _ breast both", "XK _ _ _"]);
    assert_eq!(details(ONCOKB, &Options::default()), ["ABL1 _ _ oncogene", "APC _ _ _"]);
    assert_eq!(details("TP53\nMET\n", &Options::default()), [""; 0]);
}
