//! The facts and citations of the methods paragraph. They come from the recipe and the plugins' descriptions.

use std::collections::BTreeSet;

use oncoprop_plugin::{Description, Value, json};
use oncoprop_recipe::Protocol;
use oncoprop_report::References;

use super::Finished;
use crate::Method;
use crate::explanation::of_method;

const MOPRO: &str = "Gumpinger et al. (2020), Prediction of cancer driver genes through network-based moment \
    propagation of mutation scores, Bioinformatics 36:i508";
const ENSEMBLE: &str = "Liu et al., Scientific Reports 5:10204, 2015";

fn cite<'a>(references: &mut References, plugins: impl Iterator<Item = &'a Description>) -> Vec<Value> {
    let mut cited = Vec::new();
    for plugin in plugins {
        let name = plugin.imports.as_ref().unwrap_or(&plugin.name);
        let entry = json!({ "name": name, "reference": references.number(&plugin.citation) });
        cited.extend((!cited.contains(&entry)).then_some(entry));
    }
    cited
}

/// Says what each step measures, since only a published method's name means anything to a reader.
fn describe(references: &mut References, steps: Vec<&Method>, methods: &[Method]) -> Vec<Value> {
    let originals = steps.into_iter().filter(|method| method.step.copy_of.is_none());
    let entry = |method: &Method| {
        let reference = references.number(&method.description().citation);
        json!({ "summary": of_method(method, methods), "name": method.name(), "reference": reference })
    };
    originals.map(entry).collect()
}

pub fn facts(Finished { plan, inputs, request, learned: run, evaluation, reasons, .. }: &Finished) -> Value {
    let (recipe, methods, study) = (&plan.recipe, &plan.methods, &inputs.study);
    let (columns, mut references) = (&run.evidence.columns, References::default());
    let learned: BTreeSet<&usize> = reasons.kinds.iter().flat_map(|kind| &kind.columns).collect();
    let learned: Vec<_> = learned.into_iter().map(|&i| &columns[i]).collect();
    let embedding = recipe.embedding.as_ref().filter(|_| learned.iter().any(|own| own.origin.embedded().is_some()));
    let embedded = embedding.iter().flat_map(|own| run.evidence.select(&own.scores)).map(|i| &columns[i]);
    let used: Vec<&str> = learned.iter().copied().chain(embedded).filter_map(|column| column.origin.step()).collect();
    // Not `is_empty`, which takes it on trust that a method that uses labels has values.
    let ran =
        |method: &&Method| columns.iter().any(|own| own.is_from(method) && own.values.iter().any(|x| !x.is_nan()));
    let (evidence, others): (Vec<_>, Vec<_>) =
        methods.iter().filter(ran).partition(|method| used.contains(&&*method.step.name));
    let is_baseline = |method: &&Method| run.verdicts.baselines.iter().any(|b| columns[b.column].is_from(method));

    let data: Vec<Value> = request.data.iter().map(|set| set.credit(&mut references)).collect();
    let embedding = embedding.map(|own| {
        let reference = references.number(MOPRO);
        json!({ "hops": own.hops.all(), "steps": own.steps.all(), "path": own.path.all(), "reference": reference })
    });
    let evidence = describe(&mut references, evidence, methods);
    let classifiers = cite(&mut references, run.voters().map(|voter| voter.learner.plugin.description()));
    let source = if matches!(recipe.protocol, Protocol::Balanced(_)) { ENSEMBLE } else { MOPRO };
    let protocol_reference = study.folds.is_none().then(|| references.number(source));
    let baselines = cite(&mut references, others.into_iter().filter(is_baseline).map(Method::description));
    let is_tuned = run.voters().any(|voter| voter.views.len() * voter.learner.tuner.grid.len() > 1);
    let holdout = &evaluation.accuracy.holdout;
    json!({
        "data": data,
        "embedding": embedding,
        "evidence": evidence,
        "label_aware": learned.iter().any(|column| column.by_split.is_some()),
        "classifiers": classifiers,
        "stacked": run.verdicts.votes.iter().any(|vote| vote.rule.blend().is_some()),
        "voters": run.voters().count(),
        "columns": learned.len(),
        "tuning_folds": is_tuned.then_some(recipe.tuning_folds),
        "protocol": recipe.protocol,
        "protocol_reference": protocol_reference,
        "given_folds": study.folds.is_some(),
        "given_negatives": study.negatives.is_some(),
        "for_all_genes": run.drawn.is_some(),
        "fits": run.splits.len(),
        "holdout": { "auprc": holdout.own.auprc, "sd": holdout.own.sd, "chance": holdout.chance },
        "baselines": baselines,
        "enrichment": study.gene_sets.is_some(),
        "references": references.0,
    })
}
