//! What each tool that gives P-values calls its columns.

pub struct Tool {
    pub method: &'static str,
    pub summary: &'static str,
    pub citation: &'static str,
    /// Its own names for P and for the q that goes with it. They are tried before [`COMMON_COLUMNS`].
    pub columns: &'static [[&'static str; 2]],
    /// Columns that none of the other tools writes.
    pub marks: &'static [&'static str],
    /// A column that shows a table to be about something other than genes, what that is, and what to give instead.
    pub wrong_table: Option<[&'static str; 3]>,
    /// Whether its own file is gene, statistic and P, with no header.
    pub is_headerless: bool,
    /// Whether dNdScv's table may stand in for its own.
    pub reads_dndscv: bool,
}

/// The usual names for P, and for q.
pub const COMMON_COLUMNS: [&[&str]; 2] = [&["p", "pvalue", "pval"], &["q", "qvalue", "qval", "fdr", "padj"]];

const PLAIN: Tool = Tool {
    method: "",
    summary: "",
    citation: "",
    columns: &[],
    marks: &[],
    wrong_table: None,
    is_headerless: false,
    reads_dndscv: false,
};

pub const TOOLS: [Tool; 6] = [
    Tool {
        method: "mutsig",
        summary: "Reads the significant-genes table of MutSig, MutSigCV or MutSig2CV, or dNdScv's",
        citation: "Lawrence et al., Nature 499:214, 2013",
        reads_dndscv: true,
        marks: &["nnei", "npat"],
        ..PLAIN
    },
    Tool {
        method: "oncodrivefm",
        summary: "Reads the gene table of OncodriveFM, IntOGen or OncodriveFML",
        citation: "Gonzalez-Perez and Lopez-Bigas, Nucleic Acids Research 40:e169, 2012",
        columns: &[["PVALUE_ONCODRIVEFM", "QVALUE_ONCODRIVEFM"]],
        marks: &["PVALUE_ONCODRIVEFM", "SIFT_PVALUE", "PPH2_PVALUE", "MA_PVALUE"],
        wrong_table: Some(["ZSCORE", "pathways", "the file that ends in -genes.tsv"]),
        ..PLAIN
    },
    Tool {
        method: "oncodriveclust",
        summary: "Reads the results of OncodriveCLUST, IntOGen, OncodriveCLUSTL or maftools",
        citation: "Tamborero, Gonzalez-Perez and Lopez-Bigas, Bioinformatics 29:2238, 2013",
        columns: &[["PVALUE_ONCODRIVECLUST", "QVALUE_ONCODRIVECLUST"], ["P_ANALYTICAL", "Q_ANALYTICAL"]],
        marks: &["MUTS_IN_CLUST", "P_ANALYTICAL"],
        ..PLAIN
    },
    Tool {
        method: "activedriver",
        summary: "Reads ActiveDriver's table of genes",
        citation: "Reimand and Bader, Molecular Systems Biology 9:637, 2013",
        wrong_table: Some(["region", "regions", "the table all_gene_based_fdr"]),
        ..PLAIN
    },
    Tool {
        method: "simon",
        summary: "Reads a table of genes and P-values from Youn and Simon's test",
        citation: "Youn and Simon, Bioinformatics 27:175, 2011",
        ..PLAIN
    },
    Tool {
        method: "netsig",
        summary: "Reads NetSig's results, from one job or several",
        citation: "Horn et al., Nature Methods 15:61, 2018",
        is_headerless: true,
        ..PLAIN
    },
];
