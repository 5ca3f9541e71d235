use oncoprop_plugin::FEATURES;

use crate::support::*;

fn star() -> Job {
    Job::new("random-walk").input("network", network(&edges("HUB-A:3 HUB-B:1")))
}

#[test]
fn heat_on_a_star_has_its_closed_form() {
    // The column of negative scores is passed over, and P = 0.001 is a heat of 3.
    let job = star().input("scores", p_values(&[("HUB", 0.001), ("ABSENT", 0.1)]));
    for (restart, weighted, share_of_a) in [(0.5, true, 0.75), (0.01, true, 0.75), (1.0, true, 0.75), (0.3, false, 0.5)]
    {
        let output = job.clone().set("restart", restart).set("weighted", weighted).run();
        let (heat, hub) = (output.keyed(FEATURES, "heat"), 3.0 / (2.0 - restart));
        assert_close(heat["HUB"], hub, 1e-11);
        assert_close(heat["A"], (3.0 - hub) * share_of_a, 1e-11);
        assert_close(heat.values().sum(), 3.0, 1e-11);
    }
}

#[test]
fn other_scores_are_used_as_given_unless_negative() {
    let output = star().input("scores", significance(&[("A", 7.0), ("B", f64::NAN)])).run();
    assert_eq!(output.numbers(FEATURES, "start"), [7.0, 0.0, 0.0]);
    star().input("scores", significance(&[("A", -7.0)])).assert_does_not_apply("not negative");
}
