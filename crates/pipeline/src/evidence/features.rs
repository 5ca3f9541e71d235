//! Gathers a run's evidence and decides which genes are ranked.

use std::collections::HashSet;

use oncoprop_inputs::{Role, Study, USER_TABLES};
use oncoprop_network::{Graph, gene_order};
use oncoprop_plugin::{Error, RecordBatch, Result, table};
use oncoprop_recipe::{Genes, Recipe};
use oncoprop_tables::column::Origin;

use super::embedding::{self, Embedded, Shape};
use super::lineage::Lineage;
use super::shelf::Shelf;
use super::{Evidence, Found, genes_of, selects, tables_of};
use crate::{Extracted, Runner};

pub struct Features {
    pub evidence: Evidence,
    pub shapes: Vec<Shape>,
    /// Each gene's likely role, where the recipe's step gives one.
    pub roles: Vec<Option<String>>,
    /// The main network among the genes of `listed`.
    pub graph: Option<Graph>,
    /// The genes that the recipe would rank if there were no `--genes`.
    listed: Vec<String>,
}

impl Features {
    /// All that needs no labels. The columns of the methods that do are left waiting.
    pub fn of(runner: &Runner, recipe: &Recipe, study: &Study, extracted: &mut Extracted) -> Result<Self> {
        let (mut found, shelf) = (extracted.shelf.found.clone(), &mut extracted.shelf);
        let embed = |own| {
            runner.stage("embedding", 0, |_| embedding::embed(runner, own, shelf.take("network").as_deref(), &found))
        };
        let Embedded { genes, columns, shapes } = recipe.embedding.as_ref().map(embed).transpose()?.unwrap_or_default();
        // The embedding goes first so that its columns keep their names.
        found.splice(..0, columns);

        let listed = if recipe.genes == Genes::Embedded { genes } else { listed_genes(recipe, study, &found) };
        if listed.is_empty() {
            return Err(Error::bad_input(
                "there is no evidence to rank genes by; give --maf, --scores, --network or --features",
            ));
        }
        let graph = study.networks.first().map(|network| graph(network, &listed)).transpose()?;
        if let Some(graph) = &graph {
            found.splice(..0, degrees(graph, &listed)?);
        }
        note_unused(runner, recipe, study, shelf, &found);

        let chosen: Option<HashSet<&String>> = study.genes.as_ref().map(|genes| genes.iter().collect());
        let genes = listed.iter().filter(|gene| chosen.as_ref().is_none_or(|chosen| chosen.contains(gene)));
        let mut evidence = Evidence::new(genes.cloned().collect());
        evidence.join(&found)?;
        for column in &mut evidence.columns {
            column.by_split = extracted.waiting.iter().any(|(method, ..)| column.is_from(method)).then(Vec::new);
        }
        let output = recipe.role.as_ref().and_then(|step| shelf.take(step));
        let roles = roles(&evidence, output.as_ref().map(|output| &output.table))?;
        Ok(Self { evidence, shapes, roles, graph, listed })
    }

    /// Accounts for the input rows that are about no ranked gene.
    pub fn account(&self, recipe: &Recipe, study: &mut Study) {
        let is_list = |role| {
            matches!(
                role,
                Role::Labels | Role::LaterLabels | Role::Genes | Role::Negatives | Role::Folds | Role::Features
            )
        };
        let reason = match recipe.genes {
            Genes::Embedded => "the gene has no score, or no scored neighbour in the network",
            Genes::ProteinCoding if study.protein_coding.is_some() => "not a protein-coding gene of the HGNC table",
            Genes::ProteinCoding | Genes::All => "no other input has evidence on the gene",
        };
        study.restrict(&self.listed, |role, place| match recipe.genes {
            _ if is_list(role) => Some(reason),
            Genes::Embedded => embedding::why_not(role, place),
            Genes::ProteinCoding | Genes::All => matches!(role, Role::Scores | Role::Mutations).then_some(reason),
        });
        if study.genes.is_some() {
            study.restrict(&self.evidence.genes, |role, _| is_list(role).then_some("the gene is not in --genes"));
        }
    }
}

fn roles(evidence: &Evidence, output: Option<&RecordBatch>) -> Result<Vec<Option<String>>> {
    let mut roles = vec![None; evidence.genes.len()];
    if let Some(output) = output {
        let given = table::texts(output, "role").map_err(|error| error.within("the recipe's `role`"))?;
        let rows = table::texts(output, "gene")?.iter().zip(given);
        rows.filter_map(|(gene, role)| evidence.row(gene?).zip(role))
            .for_each(|(row, role)| roles[row] = Some(role.into()));
    }
    Ok(roles)
}

fn listed_genes(recipe: &Recipe, study: &Study, found: &[Found]) -> Vec<String> {
    if let (Genes::ProteinCoding, Some(coding)) = (recipe.genes, &study.protein_coding) {
        let mut genes = coding.clone();
        genes.sort_unstable_by(|a, b| gene_order(a, b));
        return genes;
    }
    let tables = tables_of(found);
    genes_of(tables.into_iter().chain(study.networks.first()).chain(&study.functional_network).chain(&study.mutations))
}

fn graph(network: &RecordBatch, genes: &[String]) -> Result<Graph> {
    let inside: HashSet<&str> = genes.iter().map(String::as_str).collect();
    Graph::from_table_where(network, |gene| inside.contains(gene)).map_err(Error::bad_input)
}

fn degrees(graph: &Graph, genes: &[String]) -> Result<Vec<Found>> {
    let degrees = genes.iter().map(|gene| graph.find(gene).map_or(0, |gene| graph.degree(gene)) as f64);
    let batch = table::new([("gene", table::of_texts(genes)), ("degree", table::of_numbers(degrees))])?;
    Ok(Found::all(&Origin::Degree, Lineage::MAIN_NETWORK, &batch))
}

/// An input that has no effect is most likely a mistake.
fn note_unused(runner: &Runner, recipe: &Recipe, study: &Study, shelf: &Shelf, found: &[Found]) {
    let own = recipe.classifier.iter().filter_map(|classifier| classifier.features.as_ref());
    let lists: Vec<_> = own.chain([&recipe.features]).chain(recipe.embedding.iter().map(|own| &own.scores)).collect();
    let is_learned = |table: &str| {
        found.iter().any(|f| f.origin.group() == table && lists.iter().any(|list| selects(list, &f.name, &f.origin)))
    };
    let given: HashSet<Role> =
        study.reports().iter().filter(|report| !report.digest.is_empty()).map(|report| report.role).collect();
    for (table, role) in USER_TABLES.into_iter().filter(|(_, role)| given.contains(role) && *role != Role::GeneSets) {
        if !shelf.used.contains(table) && !is_learned(table) {
            runner.note(&format!("Recipe {} makes no use of --{role} here.", recipe.name));
        }
    }
    if (2..=study.networks.len()).any(|place| !shelf.used.contains(&format!("network_{place}"))) {
        runner.note(&format!("Recipe {} uses only the first --network.", recipe.name));
    }
}
