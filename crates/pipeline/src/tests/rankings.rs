use std::collections::HashMap;

use arrow_array::cast::AsArray;
use oncoprop_network::mopro;
use oncoprop_plugin::{Error, table};
use oncoprop_report::folder::{GLOSSARY, LABEL_AWARE, RANKING};

use super::*;
use crate::saved::Models;
use crate::{Embedder, Learned, Memory, Shard, Stage};

struct Unreachable;

impl Embedder for Unreachable {
    fn embed(&self, _: &RecordBatch, _: &RecordBatch, _: mopro::Options) -> Result<RecordBatch> {
        Err(Error::failed("unreachable"))
    }
}

fn scores(table: &RecordBatch) -> HashMap<&str, f64> {
    let genes = table::texts(table, "gene").unwrap().iter().flatten();
    genes.zip(table::numbers(table, "score").unwrap().values().iter().copied()).collect()
}

#[test]
fn hidden_drivers_are_found_and_later_labels_need_no_new_unit() {
    let (registry, cache, counter) = (registry(), Memory::default(), Counter::default());
    let runner = || Runner { cache: &cache, progress: &counter, ..Runner::new(&registry) };
    let first = rank(&runner(), RECIPE, study(&FILES)).unwrap();
    let [computed, reused] = counter.take();
    assert!(computed > 0 && reused == 0);

    let judged = study(&[&FILES[..], &[(Role::LaterLabels, "planted_drivers.txt")]].concat());
    let second = rank(&Runner { embedder: &Unreachable, ..runner() }, RECIPE, judged).unwrap();
    assert_eq!(counter.take(), [0, computed]);
    assert_eq!(first.table(RANKING), second.table(RANKING));
    // Chance would put one of the hidden drivers among the top 50.
    let hits = second.summary.metrics.iter().find(|row| row.model == "stack" && row.metric == "later_top50_hits");
    assert!(hits.unwrap().mean >= 6.0, "{hits:?}");
}

#[test]
fn a_changed_input_is_never_answered_from_the_cache() {
    let (registry, cache) = (registry(), Memory::default());
    let cached = Runner { cache: &cache, ..Runner::new(&registry) };
    let first = rank(&cached, RECIPE, study(&FILES)).unwrap().table(RANKING);
    for (place, other) in [(0, "functional_network.tsv"), (2, "planted_drivers.txt")] {
        let mut files = FILES;
        files[place].1 = other;
        let [warm, cold] = [&cached, &Runner::new(&registry)].map(|own| rank(own, RECIPE, study(&files)).unwrap());
        assert!(warm.table(RANKING) == cold.table(RANKING) && warm.table(RANKING) != first, "{other}");
    }
}

#[test]
fn shards_leave_only_the_reasons_to_compute() {
    let (registry, cache, counter) = (registry(), Memory::default(), Counter::default());
    let runner = Runner { cache: &cache, progress: &counter, ..Runner::new(&registry) };
    let plan = plan(&registry, RECIPE, &study(&FILES));
    for stage in [Stage::LabelAware, Stage::Tuning, Stage::Fits] {
        for index in 0..2 {
            let shard = Some(Shard { stage, index, count: 2 });
            assert!(plan.rank_shard(&runner, study(&FILES).into(), &Default::default(), shard).unwrap().is_none());
            assert!(counter.take()[0] > 0, "{shard:?}");
        }
    }
    let joined = rank(&runner, RECIPE, study(&FILES)).unwrap();
    assert_eq!(counter.take()[0], 1);
    assert_eq!(joined.table(RANKING), rank(&Runner::new(&registry), RECIPE, study(&FILES)).unwrap().table(RANKING));
}

#[test]
fn the_learned_scorer_alone_and_the_saved_models_give_the_rankings_scores() {
    let registry = registry();
    let runner = Runner::new(&registry);
    for recipe in [RECIPE, &RECIPE.replace("'stack'", "'mean'")] {
        let ranked = rank(&runner, recipe, study(&FILES)).unwrap();
        let ranking = ranked.table(RANKING);
        let expected = scores(&ranking);

        let learned = Learned::of(&runner, &Recipe::parse("", recipe).unwrap(), &study(&FILES), 7).unwrap();
        let genes = learned.genes().iter().map(String::as_str);
        assert_eq!(genes.zip(learned.scores().iter().copied()).collect::<HashMap<_, _>>(), expected);

        let features = Study::read(vec![(Role::Features, ranked.source("features.parquet"))], &Options::default());
        let models = ["models/logistic.parquet", "models/naive-bayes.parquet", LABEL_AWARE].map(|it| ranked.source(it));
        let applied =
            Models::open(&runner, &models).unwrap().score_table(&runner, &features.unwrap()).unwrap().unwrap();
        assert_eq!(applied.num_rows(), 800);
        assert!(scores(&applied).iter().all(|(gene, score)| (score - expected[gene]).abs() < 1e-12));
        assert!(matches!(Models::open(&runner, &models[2..]), Err(Error::BadInput(_))));
    }
}

#[test]
fn the_embeddings_columns_are_sorted_by_their_reach_whatever_the_scores_are_named() {
    let mut study = study(&FILES);
    let given = study.scores.take().unwrap();
    let columns =
        [("gene", 0), ("x_t0", 1), ("mean_k1_t0", 1)].map(|(name, index)| (name, given.column(index).clone()));
    study.scores = Some(table::new(columns).unwrap());
    let recipe = RECIPE.replace("[0, 2]", "2");
    let glossary = rank(&Runner::new(&registry()), &recipe, study).unwrap().table(GLOSSARY);

    let names = table::texts(&glossary, "name").unwrap().iter().flatten();
    let features = glossary.column_by_name("features").unwrap().as_list::<i32>().iter().flatten();
    let counts: HashMap<_, _> = names.zip(features.map(|list| list.len())).collect();
    // Each score, and the 27 columns of its two shells and three steps.
    let kinds = ["own score", "direct neighbours", "second neighbours", "wider network"];
    assert_eq!(kinds.map(|kind| counts[kind]), [2, 5, 4, 17].map(|each| 2 * each));
}

#[test]
fn a_failed_embedding_or_a_cancellation_ends_the_run() {
    let registry = registry();
    let runner = Runner { embedder: &Unreachable, ..Runner::new(&registry) };
    assert_eq!(rank(&runner, RECIPE, study(&FILES)).err(), Some(Error::failed("unreachable")));
    runner.cancel.set();
    assert_eq!(rank(&runner, RECIPE, study(&FILES)).err(), Some(Error::Cancelled));
}
