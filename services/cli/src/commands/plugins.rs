use oncoprop_plugin::{Description, Error, Kind, Result, json};
use oncoprop_proto::ListPluginsRequest;

use crate::backend::{Backend, from_status};
use crate::console::{print, print_table};

#[derive(clap::Subcommand)]
pub enum Args {
    /// List the plugins, or describe one in full
    List { name: Option<String> },
}

pub async fn run(Args::List { name }: Args, backend: &Backend) -> Result<()> {
    let listed = backend.orchestrator().await?.list_plugins(ListPluginsRequest {}).await.map_err(from_status)?;
    let mut rows = Vec::new();
    for plugin in listed.into_inner().plugins {
        let description: Description = serde_json::from_str(&plugin.description).map_err(Error::failed)?;
        if name.as_ref() == Some(&plugin.name) {
            describe(&description);
            return Ok(());
        }
        let kind = match description.kind {
            Kind::Classifier => "classifier",
            Kind::Extractor if description.imports.is_some() => "importer",
            Kind::Extractor => "extractor",
        };
        let origin = if plugin.library.is_empty() { "built in".into() } else { plugin.library };
        rows.push(vec![plugin.name, kind.into(), description.version, origin, description.summary]);
    }
    if let Some(name) = name {
        return Err(Error::bad_input(format!("there is no plugin `{name}`; see `oncoprop plugins list`")));
    }
    rows.sort_by(|a, b| a[1].cmp(&b[1]));
    rows.insert(0, ["name", "kind", "version", "from", "summary"].map(String::from).into());
    print_table(&rows);
    Ok(())
}

fn describe(plugin: &Description) {
    print(format!("{} {}: {}\n{}", plugin.name, plugin.version, plugin.summary, plugin.citation).trim_end());
    let section = |title: &str, rows: Vec<Vec<String>>| {
        if !rows.is_empty() {
            print(&format!("\n{title}:"));
            print_table(&rows);
        }
    };
    let optional = |required: bool| if required { "" } else { " (optional)" };
    section(
        "Inputs",
        plugin.inputs.iter().map(|it| vec![format!("{}{}", it.name, optional(it.required)), it.help.clone()]).collect(),
    );
    section("Side tables", plugin.outputs.iter().map(|it| vec![it.name.clone(), it.help.clone()]).collect());
    let parameters = plugin
        .parameters
        .iter()
        .map(|it| vec![it.name.clone(), format!("{} ({}; default {})", it.help, it.range, it.default)]);
    section("Parameters", parameters.collect());
    section("Default grid", plugin.grid.iter().map(|grid| vec![json!(grid).to_string()]).collect());
}
