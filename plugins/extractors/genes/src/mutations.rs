//! The inputs that describe the cohort, and the setting that leaves more of its tumours out than its checks did.

use oncoprop_genome::coverage::{PANELS, PATIENTS};
use oncoprop_genome::{Cohort, Coverage};
use oncoprop_plugin::{Content, Description, Error, Host, RecordBatch, Result, Settings, Shared, Tables, table};

pub fn read(inputs: &Tables) -> Result<Shared<Cohort>> {
    Cohort::shared(inputs.get("mutations")?)
}

/// Describes what [`coverage`] takes.
pub fn describe_coverage(description: Description) -> Description {
    description
        .optional_input(PATIENTS, "Every patient, with the panel of each")
        .optional_input(PANELS, "The genes of each panel")
}

pub fn coverage(inputs: &Tables, cohort: &Cohort) -> Result<Coverage> {
    Coverage::read(cohort, inputs.find(PATIENTS), inputs.find(PANELS))
}

/// Describes what [`read_within_limit`] takes and gives, and [`coverage`] too.
pub fn describe_limit(description: Description) -> Description {
    let help = "Also set aside tumours with this many coding mutations or more; 0 keeps all that passed the checks";
    describe_coverage(description).integer("hypermutated", 0, 0, 1_000_000_000, help).output_of(
        Content::TumoursSetAside,
        "set_aside",
        "The hypermutated tumours that were left out",
    )
}

/// The cohort without its hypermutated tumours, and a list of those.
pub fn read_within_limit(inputs: &Tables, settings: &Settings, host: &Host) -> Result<(Shared<Cohort>, RecordBatch)> {
    let (cohort, limit) = (read(inputs)?, settings.integer("hypermutated")?);
    let loads = cohort.loads();
    let is_kept = |patient: usize| limit == 0 || loads[patient] < limit;
    let aside: Vec<usize> = (0..loads.len()).filter(|&patient| !is_kept(patient)).collect();
    let listed = table::new([
        ("patient", table::of_texts(aside.iter().map(|&i| &cohort.patients[i]))),
        ("mutations", table::of_counts(aside.iter().map(|&i| loads[i]))),
    ])?;
    match (aside.len(), loads.len()) {
        (0, _) => Ok((cohort, listed)),
        (aside, all) if aside == all => Err(Error::not_applicable(format!(
            "every tumour has {limit} coding mutations or more; raise `hypermutated`, or set it to 0"
        ))),
        (aside, all) => {
            host.warn(&format!("{aside} of {all} tumours have {limit} coding mutations or more, and are set aside"));
            Ok((cohort.with(cohort.keeping(is_kept)), listed))
        }
    }
}
