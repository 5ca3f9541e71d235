//! What columns are called.

pub(crate) use oncoprop_checks::words::key;

/// Names of a gene column. A later group counts only if no column is named from an earlier one.
pub(super) const GENE_COLUMNS: [&[&str]; 3] = [
    &[
        "gene",
        "genes",
        "symbol",
        "symbols",
        "genesymbol",
        "genesymbols",
        "genename",
        "genenames",
        "hugo",
        "hugosymbol",
        "hgnc",
        "hgncsymbol",
        "approvedsymbol",
        "officialsymbol",
        "externalgenename",
    ],
    &[
        "geneid",
        "ensembl",
        "ensemblid",
        "ensemblgeneid",
        "ensg",
        "ensid",
        "entrez",
        "entrezid",
        "entrezgeneid",
        "ncbigeneid",
        "hgncid",
    ],
    &["id", "name", "identifier", "node", "protein"],
];

pub(crate) const SAMPLE_COLUMNS: [&str; 8] = [
    "sampleid",
    "tumorsamplebarcode",
    "tumoursamplebarcode",
    "sample",
    "samplename",
    "samplebarcode",
    "sampleidentifier",
    "icgcsampleid",
];
pub(crate) const PATIENT_COLUMNS: [&str; 12] = [
    "patient",
    "patientid",
    "patientidentifier",
    "patientbarcode",
    "bcrpatientbarcode",
    "participantid",
    "individualid",
    "subjectid",
    "icgcdonorid",
    "donorid",
    "casesubmitterid",
    "casessubmitterid",
];
pub(crate) const P_VALUE_COLUMNS: [&str; 5] = ["p", "pvalue", "pval", "pvalues", "pvals"];
pub(crate) const WEIGHT_COLUMNS: [&str; 6] =
    ["weight", "weights", "edgeweight", "combinedscore", "score", "confidence"];

/// Whether a key is one from the header of mutations. Unlike "gene" or "protein", these are never a value in a row of
/// data. ANNOVAR's end in the name of a gene model.
pub(super) fn is_of_mutations(key: &str) -> bool {
    ["variantclassification", "tumorsamplebarcode", "icgcdonorid", "consequencetype", "variantinfo"].contains(&key)
        || ["exonicfunc", "generefgene", "geneensgene", "geneknowngene"].iter().any(|start| key.starts_with(start))
}

/// Pairs of names for the two ends of an edge, besides a stem with 1 and 2 or A and B.
const END_PAIRS: [[&str; 2]; 6] = [
    ["source", "target"],
    ["from", "to"],
    ["bait", "prey"],
    ["src", "dst"],
    ["sourcegenesymbol", "targetgenesymbol"],
    ["baitsymbol", "preysymbol"],
];
const END_STEMS: [&str; 11] =
    ["gene", "protein", "prot", "node", "symbol", "partner", "interactor", "participant", "name", "id", "entrez"];

/// The key of the column for an edge's other end, if `key` names the first.
pub(crate) fn other_end(key: &str) -> Option<String> {
    if let Some([_, other]) = END_PAIRS.iter().find(|[first, _]| *first == key) {
        return Some((*other).to_owned());
    }
    [("1", "2"), ("a", "b")].into_iter().find_map(|(first, second)| {
        let stem = key.strip_suffix(first)?;
        // Whole words only, since ID1, PROTA and the like could be genes.
        let is_end = END_STEMS.iter().any(|end| stem.ends_with(end)) && !["id", "prot"].contains(&stem);
        (is_end && (stem.len() > 6 || END_STEMS.contains(&stem))).then(|| format!("{stem}{second}"))
    })
}

/// Whether a column of this name surely holds genes.
pub(super) fn names_genes(name: &str) -> bool {
    let key = key(name);
    GENE_COLUMNS[..2].iter().any(|group| group.contains(&key.as_str())) || other_end(&key).is_some()
}

/// Whether a cell is a name that columns are known by.
pub(super) fn is_column_name(name: &str) -> bool {
    const OTHERS: [&str; 2] = ["preferredname", "label"];
    let key = key(name);
    GENE_COLUMNS
        .into_iter()
        .chain([&P_VALUE_COLUMNS[..], &WEIGHT_COLUMNS, &SAMPLE_COLUMNS, &PATIENT_COLUMNS, &OTHERS])
        .any(|group| group.contains(&&*key))
        || is_of_mutations(&key)
}

/// The placeholders that pandas and R give to a column of row names.
pub(super) fn is_placeholder(name: &str) -> bool {
    ["Unnamed: ", "__index_level_", "..."].iter().any(|prefix| name.starts_with(prefix))
}
