//! What can be pulled, and on what terms.

use std::fmt;
use std::str::FromStr;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::sources::{self, Credit};

const STUDY_PREFIX: &str = "cbioportal:";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Dataset {
    Hgnc,
    StringPhysical,
    StringFunctional,
    Intogen,
    Reactome,
    Uniprot,
    Ensembl38,
    Ensembl37,
    /// A cBioPortal study, by its id.
    Study(String),
}

pub struct About {
    pub gives: &'static str,
    pub licence: &'static str,
    pub citation: &'static str,
}

impl Dataset {
    /// All but the studies. Of two that give the same table, runs take the earlier one's.
    pub const STARTER: [Self; 8] = [
        Self::Hgnc,
        Self::StringPhysical,
        Self::StringFunctional,
        Self::Intogen,
        Self::Reactome,
        Self::Uniprot,
        Self::Ensembl38,
        Self::Ensembl37,
    ];

    /// The data sets that these names stand for, each once.
    pub fn named(names: &[String]) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for name in names {
            let own = if name.eq_ignore_ascii_case("starter") { Self::STARTER.into() } else { vec![name.parse()?] };
            for dataset in own {
                if !all.contains(&dataset) {
                    all.push(dataset);
                }
            }
        }
        Ok(all)
    }

    /// The study that `name` stands for, if it is written as one.
    pub fn study(name: &str) -> Option<Result<Self>> {
        let (_, id) = name
            .split_at_checked(STUDY_PREFIX.len())
            .filter(|(prefix, _)| prefix.eq_ignore_ascii_case(STUDY_PREFIX))?;
        // It becomes part of an address and of a path.
        let is_id = id.len() <= 100
            && id.starts_with(|c: char| c.is_ascii_alphanumeric())
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let wrong =
            || format!("`{name}`: a study's id has only letters, digits, _ and -, as in {STUDY_PREFIX}luad_tcga");
        Some(is_id.then(|| Self::Study(id.into())).ok_or_else(|| Error::bad_input(wrong())))
    }

    /// Its folder in a cache. Not every file system takes a colon.
    pub(crate) fn folder(&self) -> String {
        self.to_string().replace(':', ".")
    }

    pub(crate) fn of_folder(folder: &str) -> Option<Self> {
        folder.replace('.', ":").parse().ok()
    }

    /// The tables that it offers to runs, each with the start of its file's name.
    pub(crate) fn tables(&self) -> &'static [(&'static str, &'static str)] {
        const COVARIATES: (&str, &str) = ("gene_covariates", "gene_covariates");
        match self {
            Self::Hgnc => &[("symbols", "hgnc_complete_set")],
            Self::StringPhysical => &[("network", "string_physical")],
            Self::StringFunctional => &[("functional_network", "string_functional")],
            Self::Intogen => &[("labels", "intogen_drivers")],
            Self::Reactome => &[("gene_sets", "reactome")],
            Self::Uniprot => {
                &[("proteins", "proteins"), ("phosphosites", "phosphosites"), ("kinase_domains", "kinase_domains")]
            }
            Self::Ensembl38 => &[("site_counts", "site_counts_hg38"), COVARIATES],
            Self::Ensembl37 => &[("site_counts", "site_counts_hg19"), COVARIATES],
            Self::Study(_) => &[],
        }
    }

    pub fn about(&self) -> About {
        const ENSEMBL: &str = "Harrison et al., Nucleic Acids Research 52:D891, 2024";
        let credited = |gives, credit: Credit| (gives, credit.licence, credit.citation);
        let (gives, licence, citation) = match self {
            Self::Hgnc => credited("--symbols", sources::HGNC),
            Self::StringPhysical => credited("--network", sources::STRING),
            Self::StringFunctional => credited("--functional-network", sources::STRING),
            Self::Intogen => credited("--labels", sources::INTOGEN),
            Self::Reactome => credited("--gene-sets", sources::REACTOME),
            Self::Uniprot => credited("proteins, phosphosites, kinase domains", sources::UNIPROT),
            Self::Ensembl38 => ("site counts for GRCh38, GC content", "No restrictions", ENSEMBL),
            Self::Ensembl37 => ("site counts for GRCh37, GC content", "No restrictions", ENSEMBL),
            Self::Study(_) => {
                ("a cohort for --maf", "ODbL, unless the study differs", "Cerami et al., Cancer Discovery 2:401, 2012")
            }
        };
        About { gives, licence, citation }
    }
}

impl fmt::Display for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hgnc => "hgnc",
            Self::StringPhysical => "string-physical",
            Self::StringFunctional => "string-functional",
            Self::Intogen => "intogen",
            Self::Reactome => "reactome",
            Self::Uniprot => "uniprot",
            Self::Ensembl38 => "ensembl-grch38",
            Self::Ensembl37 => "ensembl-grch37",
            Self::Study(id) => return write!(f, "{STUDY_PREFIX}{id}"),
        })
    }
}

impl FromStr for Dataset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::STARTER.into_iter().find(|dataset| dataset.to_string().eq_ignore_ascii_case(name));
        known.map(Ok).or_else(|| Self::study(name)).unwrap_or_else(|| {
            let names = Self::STARTER.map(|dataset| dataset.to_string()).join(", ");
            Err(Error::bad_input(format!(
                "there is no data set `{name}`. `starter` stands for all of {names}; a cBioPortal study is written \
                 {STUDY_PREFIX}ID"
            )))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_the_cache_or_the_providers_folder() {
        for id in ["", "../x", "a/b", "a.b", "a?b", "-a", "é"] {
            assert!(format!("cbioportal:{id}").parse::<Dataset>().is_err(), "{id}");
        }
        let all = Dataset::named(&["HGNC", "starter", "cBioPortal:luad_tcga"].map(String::from)).unwrap();
        assert_eq!(all.len(), 9);
        assert!(all.iter().all(|dataset| Dataset::of_folder(&dataset.folder()).as_ref() == Some(dataset)));
    }
}
