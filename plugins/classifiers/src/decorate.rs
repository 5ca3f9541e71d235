//! The `decorate` plugin: a committee made diverse by artificial rows that are labelled against its own opinion.
//!
//! The first seat is fitted to the real rows. Each later attempt adds artificial rows, and gets a seat unless it raises
//! the committee's errors on the real ones. The default is the ensemble paper's vote of four. The paper leaves room for
//! other readings: `combine = "separate"`, `smo` with `logistic = true`, and a forest of 10 trees.

mod committee;
mod vote;

use oncoprop_plugin::{
    Classifier, Description, Host, Matrix, Predictions, Result, Settings, Training, from_bytes, json, to_bytes,
};
use oncoprop_stats::derive_seed;

use crate::VERSION;
use committee::Plan;
use vote::{Learner, Vote, mean};

/// Committees of equal weight. There are several only if each learner has its own.
pub struct Decorate(Vec<Vec<Vote>>);

impl Classifier for Decorate {
    type Features = Matrix;

    fn describe() -> Description {
        let forest = json!({"plugin": "forest", "trees": 100, "criterion": "entropy", "features": "log2"});
        Description::classifier("decorate", VERSION, "A committee of other classifiers, made diverse by artificial rows")
            .citation("Melville and Mooney (2003), Constructing diverse classifier ensembles using artificial training examples, IJCAI")
            .classifiers("members", json!(["naive-bayes", "smo", "c45", forest]), "The classifiers to build on")
            .choice(
                "combine",
                "vote",
                &["vote", "separate"],
                "One committee whose every seat is a vote of the members, or a committee for each member",
            )
            .integer("size", 15, 1, 1000, "The most seats in a committee")
            .integer("iterations", 50, 1, 10_000, "The most attempts to fill a seat, the first included")
            .number("artificial", 1.0, 0.0, 10.0, "The artificial rows of each attempt, for each training row")
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        let learner = |((name, settings), index): ((String, Settings), u64)| {
            Ok(Learner { plugin: host.classifier(&name)?, settings, seed: derive_seed(training.seed, 2 * index) })
        };
        let learners =
            settings.classifiers("members")?.into_iter().zip(0..).map(learner).collect::<Result<Vec<_>>>()?;
        let rows = features.take(&training.rows);
        let plan = Plan {
            size: settings.integer("size")?,
            iterations: settings.integer("iterations")?,
            artificial_rows: ((settings.number("artificial")? * rows.rows() as f64) as usize).max(1),
        };
        let groups = learners.chunks(if settings.choice("combine")? == "vote" { learners.len() } else { 1 });
        let build = |(group, index): (_, u64)| {
            plan.build(group, &rows, &training.labels, derive_seed(training.seed, 2 * index + 1), host)
        };
        groups.zip(0..).map(build).collect::<Result<_>>().map(Self)
    }

    fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions> {
        let opinion = |committee: &Vec<Vote>| mean(committee, features, |seat| seat.probabilities(features, host));
        mean(&self.0, features, opinion).map(Predictions::from_probabilities)
    }

    fn save(&self, host: &Host) -> Result<Vec<u8>> {
        to_bytes(&map_seats(&self.0, |seat| seat.save(host))?)
    }

    fn load(bytes: &[u8], host: &Host) -> Result<Self> {
        map_seats(&from_bytes::<Vec<_>>(bytes)?, |seat| Vote::load(seat, host)).map(Self)
    }
}

fn map_seats<A, B>(committees: &[Vec<A>], convert: impl Fn(&A) -> Result<B>) -> Result<Vec<Vec<B>>> {
    committees.iter().map(|committee| committee.iter().map(&convert).collect()).collect()
}
