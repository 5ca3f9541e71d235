//! What must not change an extractor's results.

use super::Subject;
use crate::threads;
use crate::verdict::{Verdict, ensure};

pub fn determinism(subject: &Subject) -> Verdict {
    let inputs = subject.inputs()?;
    let run = |threads| threads::on(threads, || subject.run_on(inputs.clone()));
    let first = run(1)?;
    for (threads, case) in [(1, "a second run"), (3, "a run on three threads")] {
        let again = run(threads)?;
        for (name, table) in &first.0 {
            ensure!(again.find(name) == Some(table), "the table `{name}` differs in {case}");
        }
    }
    Ok(())
}

pub fn concurrent_calls(subject: &Subject) -> Verdict {
    let opened = subject.open(subject.inputs()?)?;
    let agree = threads::agree(|fold| subject.extract(&opened, fold))?;
    ensure!(agree, "calls give other tables side by side than one after the other");
    Ok(())
}

pub fn forgets_labels(subject: &Subject) -> Verdict {
    let (fresh, used) = (subject.run()?, subject.open(subject.inputs()?)?);
    subject.extract(&used, 1)?;
    ensure!(subject.extract(&used, 0)? == fresh.0, "its result depends on an earlier call with other labels");
    Ok(())
}
