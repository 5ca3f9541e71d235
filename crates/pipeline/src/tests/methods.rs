use oncoprop_plugin::{
    Content, Description, Error, Extractor, FEATURES, FeatureKind, Host, Labels, Plugin, Settings, Tables, table,
};
use oncoprop_report::Folder;

use super::*;
use crate::{Extracted, Inputs, Method};

pub const TOYS: &[Plugin] = &[Plugin::extractor::<Echo>(), Plugin::extractor::<Choosy>()];

/// Gives its input back, or the error that it is told to.
struct Echo(RecordBatch);

impl Extractor for Echo {
    fn describe() -> Description {
        Description::extractor("echo", "1", "")
            .input("rates", "")
            .choice("error", "none", &["none", "bad-input", "not-applicable"], "")
            .feature("rate", FeatureKind::Score)
            .output("set_aside", "Only named as if it were")
            .output_of(Content::TumoursSetAside, "dropped", "")
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        match settings.0["error"].as_str() {
            Some("bad-input") => Err(Error::bad_input("a fault")),
            Some("not-applicable") => Err(Error::not_applicable("too few")),
            _ => Ok(Self(inputs.get("rates")?.clone())),
        }
    }

    fn extract(&self, _: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        let tumours = |name| table::new([("patient", table::of_texts([name]))]);
        let tables = Tables::default().with(FEATURES, self.0.clone());
        Ok(tables.with("set_aside", tumours("kept")?).with("dropped", tumours("hypermutated")?))
    }
}

/// Finds out only from the labels that it does not apply.
struct Choosy;

impl Extractor for Choosy {
    fn describe() -> Description {
        let description = Description::extractor("choosy", "1", "").feature("x", FeatureKind::Score).uses_labels();
        Description { citation: "Picky et al".into(), ..description }
    }

    fn open(_: Tables, _: &Settings, _: &Host) -> Result<Self> {
        Ok(Self)
    }

    fn extract(&self, _: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        Err(Error::not_applicable("too few labels"))
    }
}

fn methods(registry: &Registry, steps: &str) -> Vec<Method> {
    let recipe = Recipe::parse("", &format!("extractor = [{steps}]")).unwrap();
    Method::resolve(&recipe.extractor, &Default::default(), registry).unwrap()
}

fn with_rates() -> Inputs {
    let rates = table::new([("gene", table::of_texts(["A"])), ("rate", table::of_numbers([0.5]))]).unwrap();
    Inputs { tables: [("rates".into(), rates)].into(), ..Inputs::default() }
}

#[test]
fn steps_run_on_further_tables_without_labels_and_say_what_their_outputs_hold() {
    let (registry, mut inputs, mut folder) = (registry(), with_rates(), Folder::default());
    let methods = methods(&registry, "{ name = 'echo' }");
    let extracted = Extracted::of(&Runner::new(&registry), &methods, &mut inputs, 0).unwrap();
    extracted.put(&mut folder).unwrap();
    assert_eq!(folder.get("methods/echo.tsv").unwrap(), b"gene\trate\nA\t0.5\n");
    assert_eq!(extracted.set_aside(), [("echo", extracted.of_step("echo").unwrap().get("dropped").unwrap())]);
}

#[test]
fn a_method_that_does_not_apply_is_skipped_but_bad_input_ends_the_run() {
    let registry = registry();
    let run = |steps: &str| {
        let (runner, methods) = (Runner::new(&registry), methods(&registry, steps));
        let ran = Extracted::of(&runner, &methods, &mut with_rates(), 0)?.outputs.len();
        Ok((ran, std::mem::take(&mut lock(&runner.journal).notes)))
    };
    let skipped: Result<_> = run("{ name = 'echo', settings.error = 'not-applicable' }, { name = 'topology' }");
    assert_eq!(skipped, Ok((0, vec!["Skipped: echo: too few".into(), "Skipped: topology needs --network".into()])));
    assert_eq!(run("{ name = 'echo', settings.error = 'not-applicable', optional = true }"), Ok((0, vec![])));
    let bad = run("{ name = 'echo', settings.error = 'bad-input', optional = true }");
    assert_eq!(bad, Err(Error::bad_input("echo: a fault")));
}

#[test]
fn a_ranking_goes_on_without_a_method_that_does_not_apply_to_the_labels() {
    let registry = registry();
    let runner = Runner::new(&registry);
    let recipe = RECIPE.replace("closeness", "choosy").replace("['scores']", "['scores', 'choosy']");
    let ranked = rank(&runner, &recipe, study(&FILES)).unwrap();
    assert_eq!(ranked.summary.genes, 800);
    let page = String::from_utf8_lossy(ranked.folder.get("report.html").unwrap());
    assert!(page.contains("Gumpinger et al") && !page.contains("Picky et al"));
    assert!(lock(&runner.journal).notes.contains(&"Skipped in one or more splits: choosy: too few labels".into()));
}

#[test]
fn a_plan_wants_the_tables_of_the_methods_that_can_run() {
    let wants = |files| {
        let recipe = "extractor = [{ name = 'echo' }, { name = 'netbox' }]\nclassifier = [{ plugin = 'logistic' }]";
        Vec::from_iter(plan(&registry(), recipe, &study(files)).wants)
    };
    assert_eq!(wants(&FILES[1..]), ["gene_sets", "labels", "rates"]);
    assert_eq!(wants(&FILES[2..]), ["gene_sets", "labels"]);
}

#[test]
fn the_main_network_is_one_table_under_both_its_names() {
    let mut inputs = Inputs::from(study(&[FILES[0], (Role::Network, "functional_network.tsv")]));
    let (mut shelf, _) = inputs.shelve();
    let [main, first, second] = ["network", "network_1", "network_2"].map(|name| shelf.take(name).unwrap());
    assert!(std::sync::Arc::ptr_eq(&main, &first) && main.table != second.table);
}
