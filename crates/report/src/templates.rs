//! Fills the templates. Whatever they insert is escaped, unless they mark it `safe`.

use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use oncoprop_base::{Error, Result};

use crate::prose::{listed, thousands};

const TEMPLATES: [(&str, &str); 15] = [
    ("page.html", include_str!("../templates/page.html")),
    ("table.html", include_str!("../templates/table.html")),
    ("words.html", include_str!("../templates/words.html")),
    ("terms.html", include_str!("../templates/terms.html")),
    ("paper.html", include_str!("../templates/paper.html")),
    ("panel.html", include_str!("../templates/panel.html")),
    ("files.html", include_str!("../templates/files.html")),
    ("rerun.html", include_str!("../templates/rerun.html")),
    ("drivers.html", include_str!("../templates/drivers.html")),
    ("drivers-methods.html", include_str!("../templates/drivers-methods.html")),
    ("report.html", include_str!("../templates/report.html")),
    ("verdict.html", include_str!("../templates/verdict.html")),
    ("inputs.html", include_str!("../templates/inputs.html")),
    ("methods.html", include_str!("../templates/methods.html")),
    ("subnetwork.graphml", include_str!("../templates/subnetwork.graphml")),
];

pub fn render(name: &str, context: &impl serde::Serialize) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.add_filter("thousands", thousands);
    environment.add_filter("listed", |items: Vec<String>| listed(&items));
    environment.add_filter("fixed", |x: f64, decimals: usize| format!("{x:.decimals$}"));
    let added = TEMPLATES.iter().try_for_each(|(name, source)| environment.add_template(name, source));
    let filled = added.and_then(|()| environment.get_template(name)?.render(Serde(context)));
    filled.map_err(|error| Error::failed(format!("cannot write {name}: {error}")))
}
