//! A prior times a test that is not ours, and says no more than it must.

use oncoprop_host::Registry;
use oncoprop_inputs::{Options, Role, Source, Study};
use oncoprop_plugin::table::{self, of_numbers, of_texts};
use oncoprop_plugin::{Description, Extractor, FEATURES, FeatureKind, Host, Labels, Plugin, Result, Settings, Tables};

use super::rank;
use crate::Runner;

struct Fixed;

impl Extractor for Fixed {
    fn describe() -> Description {
        let description = Description::extractor("fixed", "1", "The same factors for any cohort");
        description.input("mutations", "Unused").feature("log_bayes_factor", FeatureKind::Score)
    }

    fn open(_: Tables, _: &Settings, _: &Host) -> Result<Self> {
        Ok(Self)
    }

    fn extract(&self, _: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        let genes = ("gene", of_texts(["TTN", "TP53", "MUC16", "KRAS"]));
        let factors = ("log_bayes_factor", of_numbers([Some(4.0), Some(4.0), None, Some(-1.0)]));
        Ok(Tables::default().with(FEATURES, table::new([genes, factors])?))
    }
}

#[test]
fn any_step_that_gives_bayes_factors_can_be_the_test() {
    let maf = "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n\
               TP53\tMissense_Mutation\tone\nTP53\tNonsense_Mutation\tone\nTP53\tSilent\ttwo\nTTN\tMissense_Mutation\ttwo\n";
    let options = Options { skipped_checks: vec![oncoprop_inputs::Check::Size], ..Options::default() };
    let study = Study::read(vec![(Role::Mutations, Source::from_bytes("own.maf", maf))], &options).unwrap();
    const PLUGINS: &[Plugin] = &[Plugin::extractor::<Fixed>()];
    let registry = Registry::linked(&[PLUGINS]).unwrap();
    let ranked = rank(&Runner::new(&registry), "extractor = [{ name = 'fixed' }]\n[drivers]", study).unwrap();

    // The gene without a factor is not tested, and the atlas's prior parts the two with the same one.
    let ranking = ranked.table("ranking.parquet");
    let genes = Vec::from_iter(table::texts(&ranking, "gene").unwrap().iter().flatten());
    assert!(genes.len() == 3 && genes[0] == "TP53" && !genes.contains(&"MUC16"), "{genes:?}");
    let (run, called) = ranked.summary.drivers.unwrap();
    let [gene] = &called[..] else { panic!("{called:?}") };
    let counts = gene.counts.as_ref().unwrap();
    assert_eq!((gene.bayes_factor, counts.patients, counts.frequency), (4_f64.exp(), 1, 0.5));
    assert!(counts.effects.is_empty() && run.statements().iter().all(|statement| statement.topic != "Power"));
}
