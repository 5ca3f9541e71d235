//! The scorer that multiplies a prior, which never sees the cohort, by a test of that cohort.

mod atlas;
mod groups;
mod output;
mod prior;
mod scoring;
mod table;
mod test;

use oncoprop_inputs::Role;
use oncoprop_plugin::{Error, Result, json};
use oncoprop_recipe::{Drivers, Recipe};
use oncoprop_report::drivers::Gene;
use oncoprop_report::{Request, describe_inputs};

use crate::output::manifest;
use crate::rank::CANDIDATES;
use crate::shard::Share;
use crate::{Candidate, Given, Inputs, Plan, Ranked, Runner, Summary};
pub use atlas::{AtlasBuild, LoadedAtlas};
use groups::Compared;
use output::Writing;
use scoring::{Called, Scoring, Subject};

/// How many of the called genes the summary lists.
const LISTED: usize = 1000;

/// Refuses whatever would have no effect, since the user expects it to have one.
pub fn check(recipe: &Recipe, given: &Given) -> Result<()> {
    const USED: [Role; 8] = [
        Role::Mutations,
        Role::Samples,
        Role::Panel,
        Role::Scores,
        Role::Labels,
        Role::Network,
        Role::Reference,
        Role::Symbols,
    ];
    let has = |role| given.roles.contains(&role);
    let unused = given.flags_besides(&USED);
    if !unused.is_empty() {
        Err(recipe.refuse(&unused))
    } else if !has(Role::Mutations) && !has(Role::Scores) {
        Err(Error::bad_input(
            "there is no cohort to find drivers in; give its mutations with --maf, or its P-values with --scores",
        ))
    } else if given.has_tier && !has(Role::Labels) {
        Err(recipe.refuse("--tier without --labels"))
    } else if !given.tumour_types.is_empty() && has(Role::Mutations) && !has(Role::Labels) {
        Err(recipe.refuse("--tumour-type without --labels"))
    } else {
        Ok(())
    }
}

impl Plan {
    /// Only groups are worth spreading, so without them any shard does it all.
    pub(crate) fn find_drivers(
        &self,
        runner: &Runner,
        settings: &Drivers,
        mut inputs: Inputs,
        request: &Request,
        share: &Share,
    ) -> Result<Option<Ranked>> {
        // The parsed cohort is held, so that no step parses it again.
        let (atlas, _parsed) = LoadedAtlas::of_run(runner, &mut inputs)?;
        let scoring = Scoring { plan: self, settings, inputs: &inputs, atlas: &atlas };
        let (called, compared) = match &inputs.study.groups {
            None => {
                let examined = scoring.examine(runner, Subject::of_study(&inputs.study)?, None)?;
                (scoring.call(examined, &scoring.likeness(runner)?)?, Compared::default())
            }
            Some(groups) => match Compared::of(runner, &scoring, groups, share)? {
                Some(both) => both,
                None => return Ok(None),
            },
        };
        let is_accounted = |role| matches!(role, Role::Mutations | Role::Scores | Role::Labels);
        inputs.study.restrict(called.tested.genes()?, |role, _| is_accounted(role).then_some(called.tested.why_not));

        let study = &inputs.study;
        let mut folder = runner.stage("reporting", 0, |_| {
            describe_inputs(study).iter().for_each(|line| runner.note(line));
            let writing = Writing { runner, plan: self, inputs: &inputs, atlas: &atlas, request };
            writing.run(&called, compared, manifest::notes(runner, study))
        })?;
        let (run, positives) = (&called.summary, called.positives);
        let own =
            json!({ "genes": run.genes, "positives": positives, "atlas": run.atlas, "atlas_left_out": run.left_out });
        self.put_manifest(runner, &mut folder, &inputs, request, own)?;
        Ok(Some(Ranked { folder, summary: Summary { checks: study.findings(), ..summary(called)? } }))
    }
}

fn summary(Called { ranking, summary: run, positives, .. }: Called) -> Result<Summary> {
    let places = |column, is_set| {
        let flags: &arrow_array::BooleanArray = oncoprop_plugin::table::column(&ranking, column)?;
        Ok::<_, Error>((0..run.genes).filter(move |&place| flags.value(place) == is_set))
    };
    let gene = |place| Gene::at(&ranking, place, &run);
    let candidate = |Gene { name, rank, score, called, .. }| Candidate { gene: name, rank, score, called };
    let candidates = places("known", false)?.take(CANDIDATES).map(gene).map(candidate).collect();
    let listed = places("called", true)?.take(LISTED).map(gene).collect();
    Ok(Summary { genes: run.genes, positives, candidates, drivers: Some((run, listed)), ..Summary::default() })
}
