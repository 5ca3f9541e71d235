//! One tumour's call of one allele.

use super::Site;
use super::reads::{Reads, Values};

/// What a MAF says of one tumour's call, in the [`Call::COLUMNS`].
#[derive(Default)]
pub(in crate::maf) struct Call([String; 9]);

impl Call {
    pub const COLUMNS: [&'static str; 9] = [
        "Tumor_Sample_Barcode",
        "FILTER",
        "Mutation_Status",
        "t_ref_count",
        "t_alt_count",
        "t_depth",
        "n_ref_count",
        "n_alt_count",
        "n_depth",
    ];

    /// `reads` are those of the tumour and of its normal.
    pub(super) fn new(name: &str, site: &Site, values: Values<'_>, reads: [Reads; 2], is_inherited: bool) -> Self {
        let filter = match values.get("FT").filter(|own| *own != "PASS") {
            Some(own) if site.is_passed() => own.to_owned(),
            Some(own) => format!("{};{own}", site.filter()),
            None => site.filter(),
        };
        // VarScan, SomaticSniper and MuSE number the status, and VarDict spells it.
        let status = values.get("SS").map(str::to_owned).or_else(|| site.info("SS")).or_else(|| site.info("STATUS"));
        let status = match status.as_deref() {
            Some("0") => "Wildtype",
            Some("1" | "Germline" | "AFDiff") => "Germline",
            Some("2" | "StrongSomatic" | "LikelySomatic") => "Somatic",
            Some("3" | "StrongLOH" | "LikelyLOH") => "LOH",
            _ if is_inherited => "Germline",
            _ => "",
        };
        let [[a, b, c], [d, e, f]] =
            reads.map(|reads| reads.map(|count| count.map_or(String::new(), |it| it.to_string())));
        Self([name.to_owned(), filter, status.to_owned(), a, b, c, d, e, f])
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}
