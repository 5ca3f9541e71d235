//! A patient has each mutation once, whatever the number of transcripts, aliquots and files that it came in.

use crate::calls::{by_owner, by_site};
use crate::cleaning::Cleaning;
use crate::words::counted;
use crate::{Call, Check};

const REPEATED: &str = "the patient already has this mutation, from another aliquot or row";
const MILDER: &str = "the mutation is more severe in another transcript, or that one is the main one";

/// Sorts the calls too.
pub fn choose_transcripts(cohort: &mut Cleaning) {
    cohort.sort();
    if !cohort.does(Check::Transcripts) {
        return;
    }
    let rows = keep_one(cohort);
    cohort.findings.push(match rows {
        0 => Check::Transcripts.passed("Each of a sample's mutations has one row."),
        _ => Check::Transcripts.mended(format!(
            "Left out {} of mutations that their sample has in another row, so that each counts once, by its most \
             severe effect.",
            counted(rows, "row")
        )),
    });
}

/// Of sorted calls. Returns how many rows it left out.
pub fn keep_one(cohort: &mut Cleaning) -> usize {
    let mut reasons = Vec::with_capacity(cohort.calls.len());
    for rows in by_site(&cohort.calls).flat_map(by_owner) {
        let worst = rows.iter().map(|call| call.effect).max();
        for own in rows.chunk_by(|a, b| a.gene == b.gene) {
            let reading = |call: &Call| (call.effect, call.residue, call.replacement);
            // Where genes overlap, each one whose protein is altered keeps the mutation.
            let counts = own[0].effect.alters() || Some(own[0].effect) == worst;
            reasons.push((!counts).then_some(MILDER));
            reasons.extend(
                own[1..].iter().map(|it| Some(if reading(it) == reading(&own[0]) { REPEATED } else { MILDER })),
            );
        }
    }
    let mut reasons = reasons.into_iter();
    cohort.leave_out(|_| reasons.next().flatten()).iter().map(|it| it.1).sum()
}
