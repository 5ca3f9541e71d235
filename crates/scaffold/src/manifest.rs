//! Manifests that stand alone, with their versions taken from this repository's own.

use toml::{Table, Value};

const ROOT: &str = include_str!("../../../Cargo.toml");
const SDK: &str = include_str!("../../../plugins/sdk/Cargo.toml");
const BASE: &str = include_str!("../../base/Cargo.toml");

/// The manifests of the new crate, of its copy of the SDK, and of the crate within that which the SDK builds on.
pub fn all(name: &str) -> Result<[String; 3], String> {
    let parse = |text: &str| text.parse::<Table>().map_err(|error| error.to_string());
    let root = parse(ROOT)?;
    let copy = |text: &str| {
        standalone(&root, &parse(text)?).ok_or("the SDK's manifest inherits something that cannot be copied".to_owned())
    };
    let (mut sdk, base) = (copy(SDK)?, copy(BASE)?);
    sdk["dependencies"]["oncoprop-base"]["path"] = "base".into();
    let package = |key: &str| sdk["package"].get(key).ok_or_else(|| format!("the SDK's manifest has no `{key}`"));
    let (edition, rust) = (package("edition")?, package("rust-version")?);
    let own = format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = {edition}
rust-version = {rust}

[lib]
crate-type = ["cdylib"]

[dependencies]
oncoprop-plugin = {{ path = "sdk" }}

# Keeps this crate apart from any workspace around it. To join one, remove this table.
[workspace]
"#
    );
    Ok([own, sdk.to_string(), base.to_string()])
}

/// The package and dependencies of `member`, with each `workspace = true` replaced by the workspace's value.
fn standalone(root: &Table, member: &Table) -> Option<Table> {
    let section = |name: &str| {
        let entry = |(key, value): (&String, &Value)| {
            let value = match value.as_table().filter(|table| table.contains_key("workspace")) {
                Some(table) if table.len() == 1 => root.get("workspace")?.get(name)?.get(key)?,
                // Features of its own would be lost.
                Some(_) => return None,
                None => value,
            };
            Some((key.clone(), value.clone()))
        };
        let entries: Table = member.get(name)?.as_table()?.iter().map(entry).collect::<Option<_>>()?;
        Some((name.to_owned(), Value::Table(entries)))
    };
    ["package", "dependencies"].into_iter().map(section).collect()
}
