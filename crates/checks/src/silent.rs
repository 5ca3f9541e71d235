//! Silent calls show the passenger rate only if they were all reported. What a filter left of them misleads.

use oncoprop_genome::Effect;

use crate::cleaning::Cleaning;
use crate::words::{counted, percent};
use crate::{Call, Check};

/// A quarter of the substitutions in codons are silent. Below this share, they have been filtered.
const LEAST_SHARE: f64 = 0.12;
/// So many substitutions show it in a study, and in one patient who has next to no silent ones.
const FEWEST_IN_STUDY: usize = 100;
const FEWEST_IN_PATIENT: usize = 30;
/// Exomes that lack silent calls do no harm while they have less than this share of the substitutions.
const MOST_FILTERED: f64 = 0.1;

pub fn settle(cohort: &mut Cleaning) {
    if !cohort.does(Check::Silent) {
        return;
    }
    let is_silent = |call: &Call| call.effect == Effect::Silent;
    let (silent, all) = (cohort.loads(is_silent), cohort.loads(Call::is_in_codon));
    let sum = |counts: &[usize], members: &[usize]| members.iter().map(|&member| counts[member]).sum::<usize>();
    let (mut filtered, mut is_on_panel) = (0, false);
    for stratum in cohort.strata() {
        let own = sum(&all, &stratum);
        if own >= FEWEST_IN_STUDY && (sum(&silent, &stratum) as f64) < LEAST_SHARE * own as f64 {
            filtered += own;
            is_on_panel |= cohort.patients[stratum[0]].panel.is_some();
        } else {
            let lacking = stratum.iter().filter(|&&it| all[it] >= FEWEST_IN_PATIENT && 50 * silent[it] <= all[it]);
            filtered += lacking.map(|&member| all[member]).sum::<usize>();
        }
    }
    let (silent, all) = (silent.iter().sum::<usize>(), all.iter().sum::<usize>());
    let without = "so the passenger rate is estimated from the other mutations";
    let finding = if silent == 0 {
        Check::Silent.mended(format!("There are no silent calls, {without}."))
    } else if is_on_panel || filtered as f64 > MOST_FILTERED * all as f64 {
        cohort.leave_out_if("the cohort's silent calls are incomplete", is_silent);
        Check::Silent.mended(format!(
            "Silent calls are few or missing in patients who have {} of the substitutions. Left out the remaining \
             {}, {without}.",
            percent(filtered, all),
            counted(silent, "silent call")
        ))
    } else {
        Check::Silent.passed(format!("{} of the substitutions in codons are silent.", percent(silent, all)))
    };
    cohort.findings.push(finding);
}
