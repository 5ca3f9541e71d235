//! The MoPro embedding: of a recipe's columns, or of a study's scores alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use oncoprop_inputs::{Role, Study};
use oncoprop_network::mopro::{self, PathRule};
use oncoprop_plugin::{Error, RecordBatch, Result, Settings, Tables, table};
use oncoprop_recipe::{Embedding, Path};
use oncoprop_tables::column::{self, Origin, p_values};

use super::lineage::Lineage;
use super::{Found, genes_of, lineage_of, table_of};
use crate::Runner;
use crate::runner::{Hashed, Key};

/// Makes the MoPro table of a network and scores, whose P-values are marked as such.
pub trait Embedder: Sync {
    fn embed(&self, network: &RecordBatch, scores: &RecordBatch, options: mopro::Options) -> Result<RecordBatch>;
}

/// Embeds on this process's threads.
pub struct Local;

impl Embedder for Local {
    fn embed(&self, network: &RecordBatch, scores: &RecordBatch, options: mopro::Options) -> Result<RecordBatch> {
        let p_values = p_values(scores.schema_ref());
        mopro::embed_tables(network.clone(), scores, &p_values, options, &|| false).map_err(Error::bad_input)
    }
}

/// The tables that an embedding can use, if the user has not given them.
pub fn wants() -> BTreeSet<String> {
    ["network".into()].into()
}

/// The network and the scores, for an embedding alone.
pub fn tables_of(study: &Study) -> Result<[&RecordBatch; 2]> {
    let ([network], Some(scores)) = (&study.networks[..], &study.scores) else {
        return Err(Error::bad_input("an embedding needs one --network and one or more --scores"));
    };
    Ok([network, scores])
}

/// Marks the input rows that the embedding left out.
pub fn account(study: &mut Study, features: &RecordBatch) -> Result<()> {
    study.restrict(table::texts(features, "gene")?.iter().flatten(), why_not);
    Ok(())
}

/// Why a row falls out of an embedding, by its input's role and place.
pub(crate) fn why_not(role: Role, place: usize) -> Option<&'static str> {
    match role {
        Role::Network => (place == 0).then_some("a gene has no score"),
        Role::Scores => Some("the gene is not in the network, or has no scored neighbour there"),
        _ => None,
    }
}

/// One setting of the embedding that tuning may choose.
pub(crate) struct Shape {
    pub settings: Settings,
    path: usize,
    hops: usize,
    steps: usize,
}

impl Shape {
    pub fn has(&self, column: &column::Embedded) -> bool {
        column.path == self.path && column.hop <= self.hops && column.step <= self.steps
    }
}

#[derive(Default)]
pub(crate) struct Embedded {
    pub genes: Vec<String>,
    pub columns: Vec<Found>,
    pub shapes: Vec<Shape>,
}

/// Embeds once for each path rule, at the most hops and steps: the smaller settings are subsets of those columns.
pub(crate) fn embed(
    runner: &Runner,
    recipe: &Embedding,
    network: Option<&Hashed>,
    found: &[Found],
) -> Result<Embedded> {
    let (network, scores) = match (network, table_of(found, &recipe.scores)?) {
        (Some(network), Some(scores)) => (network, Hashed::new(scores)),
        _ if recipe.optional => return Ok(Embedded::default()),
        (None, _) => return Err(Error::bad_input("the embedding needs a network; give one with --network")),
        (_, None) => return Err(Error::bad_input("the embedding has no score to embed; give one with --scores")),
    };
    let names: Vec<&String> = scores.table.schema_ref().fields()[1..].iter().map(|field| field.name()).collect();

    let (hops, steps, rules) = (recipe.hops.all(), recipe.steps.all(), recipe.path.all());
    let most = |choices: &[u32]| choices.last().map_or(0, |&most| most as usize);
    let (mut embedded, lineage) = (Embedded::default(), lineage_of(found, &recipe.scores) | Lineage::MAIN_NETWORK);
    for (path, &rule) in rules.iter().enumerate() {
        let options = mopro::Options { hops: most(&hops), steps: most(&steps), path: path_rule(rule) };
        let key = Key::new("embedding").and((options.hops, options.steps, rule))?;
        let tables = runner.unit_of_tables(&key.and_table(network)?.and_table(&scores)?, |_| {
            Ok(Tables::default().with("embedding", runner.embedder.embed(&network.table, &scores.table, options)?))
        })?;
        let features = Arc::new(tables.get("embedding")?.clone());
        for (name, place) in options.column_names(&names).into_iter().zip(options.columns(names.len())) {
            let (score, hop, step) = (names[place.score].clone(), place.hop, place.step);
            embedded.columns.push(Found {
                name: if rules.len() > 1 { format!("{}.{name}", rule.name()) } else { name.clone() },
                origin: Origin::Embedding(column::Embedded { score, hop, step, path }),
                lineage,
                kind: column::Kind::Score,
                source: Some((features.clone(), name)),
            });
        }
        embedded.genes = genes_of([&*features]);
        for (&hops, &steps) in hops.iter().flat_map(|hops| steps.iter().map(move |steps| (hops, steps))) {
            let settings = Settings::default().with("path", rule.name()).with("hops", hops).with("steps", steps);
            embedded.shapes.push(Shape { settings, path, hops: hops as usize, steps: steps as usize });
        }
    }
    Ok(embedded)
}

fn path_rule(path: Path) -> PathRule {
    match path {
        Path::None => PathRule::None,
        Path::Max => PathRule::Max,
        Path::Mean => PathRule::Mean,
    }
}
