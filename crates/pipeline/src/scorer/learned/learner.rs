//! From a recipe's classifiers to plugins, grids and columns.

use oncoprop_host::Registry;
use oncoprop_plugin::{ClassifierHandle, Error, Grid, Result, Settings};
use oncoprop_protocol::{Split, Tuner, measured};
use oncoprop_recipe::{Classifier, Combine, Recipe, WITHOUT_DATA};
use oncoprop_tables::column::Origin;

use crate::evidence::Evidence;
use crate::evidence::features::Features;

const MOST_GRID_POINTS: usize = 1000;

/// A classifier of the recipe, or a baseline's, ready to fit.
#[derive(Clone)]
pub struct Learner {
    pub name: String,
    pub plugin: ClassifierHandle,
    pub tuner: Tuner,
    pub role: Role,
    pub least_share: f64,
    splits: Option<usize>,
    features: Vec<String>,
    needs: Option<Vec<String>>,
    /// Whether a column with no values is kept, as it is when the recipe fills it.
    keeps_empty: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Votes,
    /// Measured, but with no say in the ranking.
    Compared,
    /// As `Compared`, on the one column at this position.
    Baseline(usize),
    /// A voter again, on what remains without the user's mutations and scores.
    WithoutData,
}

/// A set of columns that tuning may choose.
pub struct View {
    /// The settings of the embedding, if it has a part in it.
    pub settings: Settings,
    pub columns: Vec<usize>,
}

impl Learner {
    /// The recipe's classifiers.
    pub fn all(recipe: &Recipe, registry: &Registry) -> Result<Vec<Self>> {
        if !recipe.classifier.iter().any(Classifier::votes) {
            return Err(Error::bad_input(format!("recipe {} has no classifier that votes; add one", recipe.name)));
        }
        recipe.baselines.classifier.iter().try_for_each(|name| registry.classifier(name).map(drop))?;
        recipe.classifier.iter().map(|classifier| Self::new(classifier, recipe, registry)).collect()
    }

    /// Leaves out those whose `needs` the evidence does not meet.
    pub fn retain_able(learners: &mut Vec<Self>, evidence: &Evidence) -> Result<()> {
        let is_met = |needs: &Vec<String>| evidence.select(needs).into_iter().any(|i| !evidence.columns[i].is_empty());
        let voter = learners.iter().find(|learner| learner.role == Role::Votes).and_then(|voter| voter.needs.clone());
        learners.retain(|learner| learner.needs.iter().all(is_met));
        match voter.filter(|_| learners.iter().all(|learner| learner.role != Role::Votes)) {
            Some(needs) => Err(Error::bad_input(format!(
                "no classifier has what it needs; give the inputs for {}",
                needs.join(" or ")
            ))),
            None => Ok(()),
        }
    }

    /// The baselines' classifier, on each of their columns alone.
    pub fn baselines(recipe: &Recipe, evidence: &Evidence, registry: &Registry) -> Result<Vec<Self>> {
        let Some(plugin) = &recipe.baselines.classifier else { return Ok(Vec::new()) };
        let columns =
            evidence.select(&recipe.baselines.features).into_iter().filter(|&i| !evidence.columns[i].is_empty());
        let learner = |index: usize| {
            let name = format!("{}-{plugin}", evidence.columns[index].name);
            if recipe.classifier.iter().any(|own| own.name() == name) {
                return Err(Error::bad_input(format!(
                    "`{name}` is the name of a baseline; give the classifier another"
                )));
            }
            Ok(Self { name, role: Role::Baseline(index), ..Self::new(&Classifier::new(plugin), recipe, registry)? })
        };
        columns.map(learner).collect()
    }

    /// The voters again without the user's data, less those that have nothing left. None if they use no such data.
    pub fn without_data<'a>(
        learners: impl Iterator<Item = &'a Self> + Clone,
        evidence: &Evidence,
    ) -> Option<Vec<Self>> {
        let voters = learners.filter(|learner| learner.role == Role::Votes);
        let mut columns = voters.clone().flat_map(|voter| voter.columns(evidence)).map(|i| &evidence.columns[i]);
        let twin = |voter: &Self| Self {
            name: format!("{}-{WITHOUT_DATA}", voter.name),
            role: Role::WithoutData,
            ..voter.clone()
        };
        let twins = voters.map(twin).filter(|twin| !twin.columns(evidence).is_empty());
        columns.any(|column| column.lineage.has_data() && !column.is_empty()).then(|| twins.collect())
    }

    /// The positions of all the columns that it may learn from.
    fn columns(&self, evidence: &Evidence) -> Vec<usize> {
        let (all, mut selected) = (&evidence.columns, evidence.select(&self.features));
        match self.role {
            Role::Votes | Role::Compared => selected,
            Role::Baseline(index) => vec![index],
            Role::WithoutData => {
                selected.retain(|&i| !all[i].is_empty());
                // Data that is spread over a network betrays each gene's degree, for which the data deserves no credit.
                let sees_degree = selected.iter().any(|&i| all[i].lineage.has_data() && all[i].lineage.main_network);
                let stays = |&i: &usize| match all[i].origin {
                    Origin::Degree if sees_degree => true,
                    _ => selected.contains(&i) && !all[i].lineage.has_data(),
                };
                (0..all.len()).filter(stays).collect()
            }
        }
    }

    fn new(classifier: &Classifier, recipe: &Recipe, registry: &Registry) -> Result<Self> {
        let (name, plugin) = (classifier.name(), registry.classifier(&classifier.plugin)?);
        let mut grids = classifier.grid.clone().unwrap_or_else(|| plugin.description().grid.clone());
        if grids.is_empty() {
            grids.push(Grid::default());
        }
        for grid in &mut grids {
            grid.0.extend(classifier.vary.0.clone());
            grid.0.extend(classifier.settings.0.iter().map(|(name, value)| (name.clone(), vec![value.clone()])));
        }
        if !(1..=MOST_GRID_POINTS).contains(&grids.iter().map(Grid::size).fold(0, usize::saturating_add)) {
            return Err(Error::bad_input(format!("the grid of {name} must have from 1 to {MOST_GRID_POINTS} points")));
        }
        let mut grid = Vec::new();
        for point in grids.iter().flat_map(Grid::points) {
            let point = registry.complete(plugin.description(), &point)?;
            if !grid.contains(&point) {
                grid.push(point);
            }
        }
        Ok(Self {
            name: name.into(),
            plugin: plugin.clone(),
            tuner: Tuner {
                grid,
                folds: recipe.tuning_folds,
                call: recipe.call,
                training_size: classifier.training_size,
                stacks: recipe.combine == Combine::Stack && classifier.votes(),
            },
            role: if classifier.votes() { Role::Votes } else { Role::Compared },
            least_share: classifier.least_share,
            splits: classifier.splits,
            needs: classifier.needs.clone(),
            keeps_empty: recipe.fill,
            features: classifier.features.as_ref().unwrap_or(&recipe.features).clone(),
        })
    }

    pub fn views(&self, Features { evidence, shapes, .. }: &Features) -> Result<Vec<View>> {
        let mut selected = self.columns(evidence);
        if selected.iter().all(|&i| evidence.columns[i].is_empty()) {
            return Err(Error::bad_input(format!(
                "{} has nothing to learn from: none of its features ({}) has a value; give the inputs that they need",
                self.name,
                self.features.join(", ")
            )));
        }
        selected.retain(|&i| self.keeps_empty || !evidence.columns[i].is_empty());
        let embedded = |i: usize| evidence.columns[i].origin.embedded();
        if selected.iter().all(|&i| embedded(i).is_none()) {
            return Ok(vec![View { settings: Settings::default(), columns: selected }]);
        }
        let mut views: Vec<View> = Vec::new();
        for shape in shapes {
            let fits = |&i: &usize| embedded(i).is_none_or(|column| shape.has(column));
            let columns: Vec<usize> = selected.iter().copied().filter(fits).collect();
            if !columns.is_empty() && views.iter().all(|view| view.columns != columns) {
                views.push(View { settings: shape.settings.clone(), columns });
            }
        }
        Ok(views)
    }

    /// Only the voters go on to the repeats.
    pub fn splits<'s>(&self, splits: &'s [Split]) -> &'s [Split] {
        let splits = if self.role == Role::Votes { splits } else { measured(splits) };
        &splits[..splits.partition_point(|split| self.splits.is_none_or(|rounds| split.round < rounds))]
    }

    /// Its name, with the plugin's if that does not show.
    pub fn label(&self) -> String {
        let plugin = &self.plugin.description().name;
        if self.name.ends_with(plugin) || self.role == Role::WithoutData {
            self.name.clone()
        } else {
            format!("{} ({plugin})", self.name)
        }
    }
}
