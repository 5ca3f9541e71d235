use std::io::ErrorKind;
use std::path::Path;

use oncoprop_base::{Error, Result};
use oncoprop_explain::{Answer, explain};
use oncoprop_proto::status::{is_busy, retry};
use oncoprop_proto::{
    ExplainGeneRequest, Explanation, MethodValue, MutationCounts, Neighbourhood, Reason, Stability, Verdict,
};
use oncoprop_report::folder::MANIFEST;
use oncoprop_report::prose::plural;
use oncoprop_report::{Contents, checksum};

use crate::backend::Backend;
use crate::client::Client;
use crate::console::{print, print_paragraph, print_statements, print_table, say};
use crate::transport::from_status;

/// The longest bar, in characters.
const BAR: f64 = 12.0;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder or, with --server, a run's id
    #[arg(value_name = "DIR|ID")]
    run: String,
    /// The gene's symbol, in any case, an old symbol, or another name that an input gave it
    gene: String,
}

pub async fn run(Args { run, gene }: Args, backend: &Backend) -> Result<()> {
    let explanation = if backend.server.is_some() && !Path::new(&run).exists() {
        let (mut api, request) = (Client::connect(backend).await?.api, ExplainGeneRequest { run_id: run, gene });
        let answer = retry(is_busy, async || api.explain_gene(request.clone()).await).await;
        answer.map_err(from_status)?.into_inner().explanation.unwrap_or_default()
    } else {
        from_folder(run.as_ref(), &gene)?
    };
    explanation.notes.iter().for_each(|note| say(note));
    if explanation.driver.is_some() {
        show_driver(&explanation)
    } else {
        show(&explanation)
    }
    Ok(())
}

fn from_folder(folder: &Path, gene: &str) -> Result<Explanation> {
    let read = |name: &str| match std::fs::read(folder.join(name)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(Error::bad_input(format!("{name} cannot be read: {error}"))),
    };
    let answer = || {
        let manifest = read(MANIFEST)?.ok_or_else(|| Error::bad_input(format!("it has no {MANIFEST}")))?;
        let contents = Contents::of(&manifest)?;
        let checked = |name: &str| {
            if !contents.files.contains(name) {
                return Ok(None);
            }
            let bytes = read(name)?;
            contents.check(name, bytes.as_deref().map(checksum).as_deref()).map(|()| bytes.map(Into::into))
        };
        explain(&checked, gene)
    };
    match answer() {
        Ok(Answer::Ranked(explanation)) => Ok(*explanation),
        Ok(Answer::Unranked(why)) => Err(Error::BadInput(why)),
        Err(error) => Err(Error::bad_input(format!(
            "{} is not a whole run's folder: {error}. Name the --out of `oncoprop rank`, or rank again.",
            folder.display()
        ))),
    }
}

fn show_driver(Explanation { gene, rank, genes, statements, cautions, groups, .. }: &Explanation) {
    print(&format!("{gene}: rank {rank} of {genes}."));
    print_statements(statements);
    cautions.iter().for_each(|caution| print(&format!("Caution. {caution}")));
    crate::summary::show_gene(groups);
}

fn show(explanation: &Explanation) {
    let Explanation { gene, rank, genes, score, known, called, role, classifiers, reasons, methods, .. } = explanation;
    let status = match (known, called) {
        (true, true) => "a known driver, called",
        (true, false) => "a known driver, not called",
        (false, true) => "a new candidate, called",
        (false, false) => "not a known driver, not called",
    };
    print(&format!("{gene}: rank {rank} of {genes}, score {score:.3}; {status}."));
    match explanation.supported {
        Some(true) => print("This cohort supports it: a test of its own mutations calls it."),
        Some(false) => print("No test of its mutations in this cohort calls it, so its score is only a prediction."),
        None => {}
    }
    if !role.is_empty() {
        print(&format!("Its mutations suggest the role: {role}."));
    }
    explanation.cautions.iter().for_each(|caution| print(&format!("Caution. {caution}")));

    if !explanation.statements.is_empty() {
        print("");
        print_statements(&explanation.statements);
    }
    if !reasons.is_empty() {
        print("\nWhat raised or lowered its score, against a typical gene (in log odds: +0.7 doubles its odds):");
        print_reasons(reasons);
    }
    if !methods.is_empty() {
        print("\nEach method alone (`oncoprop plugins list` says what each is):");
        let header = ["method", "value", "rank", "calls it"].map(String::from).into();
        print_table(&[header].into_iter().chain(methods.iter().map(method)).collect::<Vec<_>>());
    }
    let scores: Vec<String> = classifiers.iter().map(|own| format!("{} {:.3}", own.name, own.score)).collect();
    let lines = [
        Some(format!("Classifiers: {}.", scores.join(", "))),
        explanation.stability.as_ref().map(stability),
        explanation.neighbourhood.as_ref().map(neighbourhood),
        explanation.mutations.as_ref().map(mutations),
    ];
    print(&format!("\n{}", lines.into_iter().flatten().collect::<Vec<_>>().join("\n")));
    if let Some(own) = &explanation.verdict {
        if !own.headline.is_empty() {
            print_paragraph(&own.headline);
        }
        print(&verdict(own));
    }
}

fn print_reasons(reasons: &[Reason]) {
    let largest = reasons.iter().map(|reason| reason.change.abs()).fold(1.0, f64::max);
    let (moved, idle): (Vec<_>, Vec<_>) = reasons.iter().partition(|reason| reason.change != 0.0);
    let row = |Reason { evidence, summary, change }: &Reason| {
        let bar = if *change > 0.0 { "+" } else { "-" }.repeat((BAR * change.abs() / largest).round() as usize);
        vec![format!("{change:+.2}"), bar, if summary.is_empty() { evidence } else { summary }.clone()]
    };
    print_table(&moved.into_iter().map(row).collect::<Vec<_>>());
    if !idle.is_empty() {
        print(&format!("  No change from {} of evidence.", plural(idle.len(), "other kind")));
    }
}

fn method(MethodValue { name, value, is_p_value, rank, called, tested }: &MethodValue) -> Vec<String> {
    let value = match *value {
        None => "not tested".into(),
        Some(x) => {
            let number = match x.abs() {
                _ if x.fract() == 0.0 && x.abs() < 1e9 => format!("{x:.0}"),
                0.001..1000.0 => format!("{x:.*}", (2.0 - x.abs().log10().floor()) as usize),
                _ => format!("{x:.2e}"),
            };
            if *is_p_value { format!("P = {number}") } else { number }
        }
    };
    let rank = if *rank > 0 { format!("{rank} of {tested}") } else { String::new() };
    vec![name.clone(), value, rank, if *called { "yes" } else { "" }.into()]
}

fn stability(Stability { splits, splits_calling, low, high, best_rank, worst_rank, too_few }: &Stability) -> String {
    if *too_few {
        return format!("Stability: called in {splits_calling} of {splits} splits, which are too few for an interval.");
    }
    format!(
        "Stability: called in {splits_calling} of {splits} splits; scores from {low:.3} to {high:.3}, \
         which would give it rank {best_rank} to {worst_rank}."
    )
}

fn neighbourhood(Neighbourhood { degree, known, best_known }: &Neighbourhood) -> String {
    let more = if *known > best_known.len() as u64 { ", ..." } else { "" };
    let names = if best_known.is_empty() { String::new() } else { format!(" ({}{more})", best_known.join(", ")) };
    format!("Network: {}; known drivers among them: {known}{names}.", plural(*degree as usize, "partner"))
}

fn mutations(
    MutationCounts { altering, tumours, truncating, silent, hotspot, hotspot_mutations }: &MutationCounts,
) -> String {
    let hotspot = if hotspot.is_empty() { String::new() } else { format!("; {hotspot_mutations} at {hotspot}") };
    format!(
        "Mutations: {altering} altering ({truncating} truncating{hotspot}) and {silent} silent; tumours altered: {tumours}."
    )
}

fn verdict(Verdict { auprc, chance, auprc_degree_matched, baseline, gap, gap_low, gap_high, .. }: &Verdict) -> String {
    let matched = auprc_degree_matched.map(|auprc| format!("; matched by degree {auprc:.2}")).unwrap_or_default();
    let mut line = format!("\nThe whole ranking, on held-out genes: AUPRC {auprc:.2} (chance {chance:.2}{matched}).");
    if !baseline.is_empty() {
        line += &format!(
            "\nAgainst the best single feature, {baseline}: {gap:+.2} (95 % interval {gap_low:+.2} to {gap_high:+.2})."
        );
    }
    line
}
