//! Tumours with so many more mutations than the rest that nearly every gene is hit in them by chance.

use oncoprop_genome::Effect;

use crate::cleaning::{Cleaning, quantile};
use crate::words::{counted, percent};
use crate::{Call, Check};

/// A panel's genes are long, so this many of them would gather as many mutations as an exome.
const PANEL_GENES: f64 = 11_000.0;

/// A tumour is set aside if it has many mutations of a kind, and several times as many as its study's median tumour.
struct Excess {
    name: &'static str,
    is_counted: fn(&Call) -> bool,
    in_exome: f64,
    /// However small the panel is.
    on_panel: f64,
    times_median: f64,
}

const EXCESSES: [Excess; 2] = [
    Excess { name: "hypermutated", is_counted: Call::is_coding, in_exome: 1000.0, on_panel: 30.0, times_median: 5.0 },
    Excess {
        name: "microsatellite-unstable",
        is_counted: |call| call.effect == Effect::Frameshift,
        in_exome: 50.0,
        on_panel: 8.0,
        times_median: 8.0,
    },
];

pub fn set_aside(cohort: &mut Cleaning) {
    if !cohort.does(Check::Hypermutated) {
        return;
    }
    let (strata, loads) = (cohort.strata(), cohort.loads(Call::is_coding));
    let mut found = Vec::new();
    for excess in &EXCESSES {
        let (counts, mut tumours) = (cohort.loads(excess.is_counted), 0);
        for stratum in &strata {
            let median = quantile(stratum.iter().filter(|&&it| loads[it] > 0).map(|&it| counts[it] as f64), 0.5);
            for &member in stratum {
                let genes = cohort.patients[member].panel.map(|panel| cohort.panels[panel].genes.len() as f64);
                let share = genes.map_or(1.0, |genes| (genes / PANEL_GENES).min(1.0));
                let limit = (share * excess.in_exome).max(excess.on_panel).max(excess.times_median * median);
                let patient = &mut cohort.patients[member];
                if counts[member] as f64 >= limit && patient.set_aside.is_none() {
                    (patient.set_aside, patient.mutations) = (Some(excess.name), loads[member]);
                    tumours += 1;
                }
            }
        }
        found.extend((tumours > 0).then(|| counted(tumours, &format!("{} tumour", excess.name))));
    }
    let is_aside: Vec<bool> = cohort.patients.iter().map(|patient| patient.set_aside.is_some()).collect();
    let calls = cohort.calls.len();
    let lost =
        cohort.leave_out_if("the tumour is set aside for its number of mutations", |it| is_aside[it.owner as usize]);
    cohort.findings.push(match lost {
        0 => Check::Hypermutated.passed("No tumour has both very many mutations and far more than the others."),
        _ => Check::Hypermutated.mended(format!(
            "Set aside {} of {}, with {} of the calls; patients.tsv names them.",
            found.join(" and "),
            is_aside.len(),
            percent(lost, calls)
        )),
    });
}
