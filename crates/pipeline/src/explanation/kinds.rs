//! Sorts the columns that the classifiers learned from into the kinds of evidence that a reader can tell apart.

use std::collections::BTreeSet;

use oncoprop_tables::column::{Embedded, Origin};

use crate::evidence::Column;
use crate::{Learned, Method};

/// Each kind costs a prediction for every gene, so the embedding is taken apart only if there are at most this many,
/// and `--features` only into at most this many.
const MOST_KINDS: usize = 12;

pub struct Kind {
    pub name: String,
    pub summary: String,
    pub columns: Vec<usize>,
    /// Where they came from. A copy or a digest counts as what it repeats.
    pub origin: Origin,
    /// If set, it is a reason only for the genes whose protein the cohort alters, or only for the others.
    pub altered: Option<bool>,
}

/// What the columns of this origin are, in a line.
pub fn summary(origin: &Origin, methods: &[Method]) -> String {
    match origin {
        Origin::Degree => "The number of the gene's partners in the main network".into(),
        Origin::Scores => "The gene's own score in your tables".into(),
        Origin::Embedding(_) => "How scores are distributed among its neighbours in the network".into(),
        Origin::Features => "Your table of features".into(),
        Origin::Step(name) => step(name, methods).map(|method| of_method(method, methods)).unwrap_or_default(),
    }
}

/// What a step's evidence is, in a line.
pub fn of_method(method: &Method, methods: &[Method]) -> String {
    if let Some(tool) = &method.description().imports {
        return format!("The imported results of {tool}");
    }
    if let Some(summary) = &method.step.summary {
        return summary.clone();
    }
    // Only its inputs tell such a step from the others of its plugin.
    let is_renamed = method.name() != method.description().name;
    let wired =
        method.step.inputs.values().flat_map(|wire| wire.names()).filter(|name| is_renamed && !name.contains('*'));
    let wired: Vec<&str> = wired.map(|name| step(name, methods).map_or(name.as_str(), Method::name)).collect();
    let summary = &method.description().summary;
    if wired.is_empty() { summary.clone() } else { format!("{summary}: {}", wired.join(", ")) }
}

pub(super) fn step<'a>(name: &str, methods: &'a [Method]) -> Option<&'a Method> {
    methods.iter().find(|method| method.step.name == name)
}

/// The origin that this one only repeats: a step's copy for a further network, or a digest of `--scores`.
fn original(origin: &Origin, methods: &[Method]) -> Origin {
    match origin.step().and_then(|name| step(name, methods)) {
        Some(method) if method.sources() == [Origin::Scores.group()] => Origin::Scores,
        method => method.and_then(|method| method.step.copy_of.clone()).map_or_else(|| origin.clone(), Origin::Step),
    }
}

pub fn of(run: &Learned, methods: &[Method]) -> Vec<Kind> {
    let columns = &run.evidence.columns;
    let views = run.voters().flat_map(|voter| voter.fits.iter().map(|fit| &voter.views[fit.view]));
    let learned: BTreeSet<usize> =
        views.flat_map(|view| view.columns.iter().copied()).filter(|&i| !columns[i].is_empty()).collect();
    let mut embedded = run.recipe.embedding.iter().flat_map(|own| run.evidence.select(&own.scores)).collect::<Vec<_>>();
    embedded.retain(|&i| columns[i].origin.embedded().is_none() && !columns[i].is_empty());

    // The embedding repeats each score. Replacing one copy would tell nothing while the other stands in for it.
    let source = |i: usize| match &columns[i].origin {
        Origin::Embedding(Embedded { score, hop: 0, step: 0, .. }) => {
            let own = embedded.iter().find(|&&own| embedded.len() == 1 || columns[own].name == *score);
            &columns[*own.unwrap_or(&i)]
        }
        _ => &columns[i],
    };
    let origin = |i: usize| original(&source(i).origin, methods);
    let mut kinds = sort(learned, origin, |i| (title(&origin(i), methods), summary(&origin(i), methods)));

    let embedding = kinds.iter().position(|kind| kind.origin.embedded().is_some());
    if let Some(place) = embedding.filter(|_| kinds.len() <= MOST_KINDS) {
        kinds.splice(place..=place, sort(kinds[place].columns.clone(), origin, |i| by_reach(&columns[i])));
    }
    if let Some(place) = kinds.iter().position(|kind| kind.origin == Origin::Features) {
        let all = || kinds[place].columns.clone();
        let by_column = sort(all(), origin, |i| (source(i).name.clone(), format!("Your feature {}", source(i).name)));
        let ways = [by_column, sort(all(), origin, |i| by_first_word(source(i)))];
        if let Some(parts) = ways.into_iter().find(|parts| parts.len() <= MOST_KINDS) {
            kinds.splice(place..=place, parts);
        }
    }

    // Rates and loads vary with a gene's size even where nothing was counted, and that must not pass for mutations.
    let mut counted = Vec::new();
    for kind in kinds.iter_mut().filter(|kind| kind.columns.iter().all(|&i| source(i).lineage.is_own_mutations())) {
        kind.altered = Some(true);
        counted.extend(&kind.columns);
    }
    if let Some(&first) = counted.first() {
        let summary = "Its size and silent mutations, where no tumour alters its protein".into();
        kinds.push(Kind {
            name: "size".into(),
            summary,
            columns: counted,
            origin: origin(first),
            altered: Some(false),
        });
    }

    // They name the columns of a table.
    let mut taken = BTreeSet::from(["gene".to_owned()]);
    for kind in &mut kinds {
        while !taken.insert(kind.name.clone()) {
            kind.name.push('′');
        }
    }
    kinds
}

/// Gathers the columns that get the same name and summary, in the order in which these first come.
fn sort(
    columns: impl IntoIterator<Item = usize>,
    origin: impl Fn(usize) -> Origin,
    describe: impl Fn(usize) -> (String, String),
) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = Vec::new();
    for column in columns {
        let (name, summary) = describe(column);
        match kinds.iter_mut().find(|kind| kind.name == name && kind.summary == summary) {
            Some(kind) => kind.columns.push(column),
            None => kinds.push(Kind { name, summary, columns: vec![column], origin: origin(column), altered: None }),
        }
    }
    kinds
}

fn title(origin: &Origin, methods: &[Method]) -> String {
    match origin {
        Origin::Step(name) => step(name, methods).map_or(name.as_str(), Method::name),
        Origin::Scores => "own score",
        Origin::Embedding(_) => "neighbours' scores",
        Origin::Features | Origin::Degree => origin.group(),
    }
    .into()
}

/// By how far from a gene a column of the embedding looks.
fn by_reach(column: &Column) -> (String, String) {
    let (name, summary) = match column.origin.embedded().map_or((0, 0), |place| (place.hop, place.step)) {
        (0, 0) => ("own score", "The gene's own score"),
        // One round of averaging gives the mean of the first shell.
        (1, 0) | (0, 1) => ("direct neighbours", "The scores of the gene's direct neighbours in the network"),
        (_, 0) => ("second neighbours", "The scores of the genes two or more steps away"),
        _ => ("wider network", "The scores in its wider region of the network"),
    };
    (name.into(), summary.into())
}

/// Wide tables mostly name their columns as in `METH: BRCA` or `expression_liver`.
fn by_first_word(column: &Column) -> (String, String) {
    let word = column.name.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or(&column.name);
    (word.into(), format!("Your features whose names start with {word}"))
}
