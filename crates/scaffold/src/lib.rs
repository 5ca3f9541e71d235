//! The files of a new plugin, which are those of an example. A crate gets a copy of the SDK, to build anywhere.

mod manifest;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use oncoprop_plugin::Kind;

const SDK: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));
const LONGEST_NAME: usize = 64;

/// The text of a plugin in Python, which takes its name from its file. The error says what is wrong with the name.
pub fn script(name: &str, kind: Kind) -> Result<&'static str, String> {
    check(name)?;
    Ok(match kind {
        Kind::Classifier => include_str!("../../../plugins/examples/scripts/scaled_logistic.py"),
        Kind::Extractor => include_str!("../../../plugins/examples/scripts/driver_neighbours.py"),
    })
}

/// The words after `oncoprop` that run a new plugin from this folder.
pub fn usage(name: &str, kind: Kind, folder: &str) -> String {
    match kind {
        Kind::Classifier => format!("rank --recipe stack --plugin-dir {folder} --classifier {name} ..."),
        Kind::Extractor => format!("extract {name} --plugin-dir {folder} --network ... --labels ... --out {name}.tsv"),
    }
}

/// Each file's path within the new crate's folder, and its text. The error says what is wrong with the name.
pub fn files(name: &str, kind: Kind) -> Result<Vec<(PathBuf, String)>, String> {
    check(name)?;
    let (example, source) = match kind {
        Kind::Classifier => ("nearest-mean", include_str!("../../../plugins/examples/nearest-mean/src/lib.rs")),
        Kind::Extractor => ("known-neighbours", include_str!("../../../plugins/examples/known-neighbours/src/lib.rs")),
    };
    let [manifest, sdk_manifest, base_manifest] = manifest::all(name)?;
    let own = [
        ("Cargo.toml", manifest),
        ("README.md", readme(name, kind)),
        (".gitignore", "/target\n".into()),
        ("src/lib.rs", source.replace(&format!("\"{example}\""), &format!("\"{name}\""))),
        ("sdk/Cargo.toml", sdk_manifest),
        ("sdk/base/Cargo.toml", base_manifest),
    ];
    let sdk = SDK.iter().map(|&(path, text)| (Path::new("sdk").join(path), text.into()));
    Ok(own.into_iter().map(|(path, text)| (path.into(), text)).chain(sdk).collect())
}

/// The name must suit both a plugin and a cargo package.
fn check(name: &str) -> Result<(), String> {
    let plain = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    if !plain || !name.starts_with(|c: char| c.is_ascii_lowercase()) || name.len() > LONGEST_NAME {
        return Err(format!(
            "{name:?} cannot name a plugin. Use up to {LONGEST_NAME} lower-case letters, digits and hyphens, \
             starting with a letter, such as my-model."
        ));
    }
    if ["oncoprop-plugin", "oncoprop-base"].contains(&name) {
        return Err(format!("{name:?} is the name of the SDK. Choose another."));
    }
    Ok(())
}

fn readme(name: &str, kind: Kind) -> String {
    let usage = usage(name, kind, "target/release");
    let library = format!("target/release/{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    format!(
        "\
# {name}

A plugin for oncoprop. Put your own method in `src/lib.rs`, then:

    cargo build --release
    oncoprop plugins check {library}
    oncoprop plugins list --plugin-dir target/release

Use it with `oncoprop {usage}`,
or copy the library to a server's plugin folder.

`sdk/` is a copy of oncoprop's plugin SDK. Read it with `cargo doc --open -p oncoprop-plugin`.
"
    )
}
