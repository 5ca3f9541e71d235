//! The checks by name, and what each can find.

use std::fmt;
use std::str::FromStr;

/// One thing that is looked for, in the order of `checks.tsv`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    /// Files or many rows that could not be read.
    Rows,
    /// Genes that are not genes, or not human.
    Names,
    /// Which samples are used, and in which groups.
    Samples,
    /// Calls that their own columns mark as not somatic, or not there.
    Marked,
    /// Several rows for one mutation.
    Transcripts,
    /// Several samples of one patient.
    Patients,
    Inherited,
    Artefacts,
    Panel,
    Silent,
    Hypermutated,
    /// Tumours with false calls in the famous cancer genes.
    Noisy,
    /// Too little to analyse.
    Size,
    Scores,
    Labels,
    Features,
}

impl Check {
    pub const ALL: [(Self, &'static str); 16] = [
        (Self::Rows, "rows"),
        (Self::Names, "names"),
        (Self::Samples, "samples"),
        (Self::Marked, "marked"),
        (Self::Transcripts, "transcripts"),
        (Self::Patients, "patients"),
        (Self::Inherited, "inherited"),
        (Self::Artefacts, "artefacts"),
        (Self::Panel, "panel"),
        (Self::Silent, "silent"),
        (Self::Hypermutated, "hypermutated"),
        (Self::Noisy, "noisy"),
        (Self::Size, "size"),
        (Self::Scores, "scores"),
        (Self::Labels, "labels"),
        (Self::Features, "features"),
    ];

    /// As `checks.tsv` and `--skip-check` spell it.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn passed(self, detail: impl Into<String>) -> Finding {
        Finding { check: self, status: Status::Passed, detail: detail.into() }
    }

    pub fn mended(self, detail: impl Into<String>) -> Finding {
        Finding { check: self, status: Status::Mended, detail: detail.into() }
    }

    pub fn unknown(self, detail: impl Into<String>) -> Finding {
        Finding { check: self, status: Status::Unknown, detail: detail.into() }
    }

    pub fn skipped(self) -> Finding {
        Finding { check: self, status: Status::Skipped, detail: format!("Turned off with --skip-check {self}.") }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Check {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        let names = || Self::ALL.map(|(_, name)| name).join(", ");
        found.map(|(check, _)| check).ok_or_else(|| format!("`{text}` is not a check; the checks are {}", names()))
    }
}

/// What cannot be mended is an error, and so has no status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    /// Something was found, and dealt with.
    Mended,
    /// The inputs do not say enough to tell.
    Unknown,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Mended => "mended",
            Self::Unknown => "unknown",
            Self::Skipped => "skipped",
        }
    }
}

/// A row of `checks.tsv`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub check: Check,
    pub status: Status,
    /// Whole sentences. The report shows them, so they name no patient, sample or MAF.
    pub detail: String,
}
