//! The files of a new plugin crate: the example classifier, with a copy of the SDK so that it builds anywhere.

mod manifest;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

const SDK: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));
const EXAMPLE: &str = include_str!("../../../plugins/examples/nearest-mean/src/lib.rs");
const LONGEST_NAME: usize = 64;

/// Each file's path within the new crate's folder, and its text. The error says what is wrong with the name.
pub fn files(name: &str) -> Result<Vec<(PathBuf, String)>, String> {
    check(name)?;
    let [manifest, sdk_manifest, base_manifest] = manifest::all(name)?;
    let own = [
        ("Cargo.toml", manifest),
        ("README.md", readme(name)),
        (".gitignore", "/target\n".into()),
        ("src/lib.rs", EXAMPLE.replace("\"nearest-mean\"", &format!("\"{name}\""))),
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

fn readme(name: &str) -> String {
    let library = format!("target/release/{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    format!(
        "\
# {name}

A classifier plugin for oncoprop. Put your own method in `src/lib.rs`, then:

    cargo build --release
    oncoprop plugins check {library}
    oncoprop plugins list --plugin-dir target/release

Use it with `oncoprop rank --plugin-dir target/release --classifier {name} ...`, or copy the library to a server's
plugin folder.

`sdk/` is a copy of oncoprop's plugin SDK. Read it with `cargo doc --open -p oncoprop-plugin`.
"
    )
}
