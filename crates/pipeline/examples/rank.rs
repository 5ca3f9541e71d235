use oncoprop_host::Registry;
use oncoprop_inputs::{Options, Role, Source, Study};
use oncoprop_pipeline::{Given, Inputs, Plan, Runner};
use oncoprop_recipe::Recipe;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let made_up = std::collections::HashMap::<_, _>::from_iter(oncoprop_simulate::study(1000, 1).files);
    let files = [(Role::Network, "network.tsv"), (Role::Scores, "scores.tsv"), (Role::Labels, "known_drivers.txt")];
    let sources = files.map(|(role, name)| (role, Source::from_bytes(name, made_up[name].clone())));
    let study = Study::read(sources.into(), &Options::default())?;

    let registry = Registry::linked(&[oncoprop_classifiers::PLUGINS, oncoprop_network_extractors::PLUGINS])?;
    let recipe = Recipe::parse("mine", "extends = 'mopro'\nextractor = []\nclassifier = [{ plugin = 'logistic' }]")?;
    let plan = Plan::new(recipe, &registry, &Given::of(&study), 1)?;
    let ranked = plan.rank(&Runner::new(&registry), Inputs::from(study), &Default::default())?;
    for candidate in ranked.summary.candidates {
        println!("{}\t{:.3}", candidate.gene, candidate.score);
    }
    Ok(())
}
