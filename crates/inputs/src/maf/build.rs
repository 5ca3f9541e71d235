//! The one genome build that a study's mutations are on.

use super::Maf;
use crate::error::counted;
use crate::ledger::Ledger;
use crate::{Build, Result};

/// A file that states no build is on `given`, or else on the default, which a note then says.
pub(crate) fn agree_on_build(
    files: &[(&Ledger, &Maf)],
    given: Option<Build>,
    notes: &mut Vec<String>,
) -> Result<Build> {
    let mut stated =
        files.iter().flat_map(|(ledger, maf)| maf.builds.iter().map(move |&(build, line)| (ledger, build, line)));
    let silent: Vec<&Ledger> = files
        .iter()
        .filter(|(_, maf)| maf.builds.is_empty() && !maf.mutations.patients.is_empty())
        .map(|(ledger, _)| *ledger)
        .collect();
    let assumed = given.unwrap_or_default();
    let lift_over = "Lift the mutations over to one build, or analyse the builds apart";
    let first = stated.next();
    if let Some((ledger, build, line)) = first {
        if let Some((other, other_build, other_line)) = stated.find(|(_, other, _)| *other != build) {
            let cause = format!(
                "genome builds are mixed: this row is on {other_build}, but line {line} of {} is on {build}",
                ledger.name
            );
            return Err(other.error(cause, lift_over).at(other_line));
        }
        if given.is_some_and(|given| given != build) {
            let cause = format!("the genome build is {build}, but --build says {assumed}");
            let advice = if silent.is_empty() { "Drop --build, which is for files that state none" } else { lift_over };
            return Err(ledger.error(cause, advice).at(line));
        }
        if let Some(other) = silent.first().filter(|_| build != assumed) {
            let cause = format!(
                "genome builds may be mixed: it states none, so {assumed} is assumed, but {} is on {build}",
                ledger.name
            );
            return Err(
                other.error(cause, format!("Pass --build {build} if that is its build too. Otherwise lift it over"))
            );
        }
    }
    if let (Some(ledger), None) = (silent.first(), given) {
        let others =
            if silent.len() > 1 { format!(" and {}", counted(silent.len() - 1, "other MAF")) } else { String::new() };
        notes.push(format!(
            "{}{others}: no genome build is stated, so {assumed} is assumed; pass --build to say otherwise.",
            ledger.name
        ));
    }
    Ok(first.map_or(assumed, |(_, build, _)| build))
}
