use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oncoprop_conformance::{Outcome, checks};
use oncoprop_host::{Registry, Session};
use oncoprop_scaffold::files;
use toml::Table;

#[test]
fn the_example_is_renamed_and_the_sdk_keeps_the_workspaces_versions() {
    let files: BTreeMap<PathBuf, String> = files("my-model").unwrap().into_iter().collect();
    let text = |path: &str| &files[Path::new(path)];
    assert!(text("src/lib.rs").contains("\"my-model\"") && !text("src/lib.rs").contains("nearest-mean"));
    assert_eq!(text("Cargo.toml").parse::<Table>().unwrap()["package"]["name"].as_str(), Some("my-model"));
    assert_eq!(text("sdk/src/boundary/abi.rs"), include_str!("../../../plugins/sdk/src/boundary/abi.rs"));

    let root: Table = include_str!("../../../Cargo.toml").parse().unwrap();
    let sdk: Table = text("sdk/Cargo.toml").parse().unwrap();
    assert_eq!(sdk["dependencies"]["arrow-array"], root["workspace"]["dependencies"]["arrow-array"]);
    assert!(!text("sdk/Cargo.toml").contains("workspace") && !text("sdk/base/Cargo.toml").contains("workspace"));
    assert_eq!(sdk["dependencies"]["oncoprop-base"]["path"].as_str(), Some("base"));
    assert_eq!(text("sdk/base/src/table.rs"), include_str!("../../base/src/table.rs"));
}

#[test]
fn a_name_must_suit_a_plugin_and_a_package() {
    for name in ["", "My", "my_model", "../x", "a/b", "2fast", "-x", "é", "a\"", &"x".repeat(65)] {
        assert!(files(name).unwrap_err().contains("cannot name a plugin"), "{name}");
    }
    assert_eq!(files("oncoprop-plugin").unwrap_err(), "\"oncoprop-plugin\" is the name of the SDK. Choose another.");
}

#[test]
#[ignore = "builds a crate"]
fn the_crate_builds_inside_another_workspace_and_passes_the_checks() {
    let outer = tempfile::tempdir().unwrap();
    fs::write(outer.path().join("Cargo.toml"), "[workspace]\n").unwrap();
    let folder = outer.path().join("my-model");
    for (path, text) in files("my-model").unwrap() {
        fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo.args(["build", "--release", "--target-dir", "target"]).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let mut registry = Registry::default();
    assert_eq!(registry.load_folder(&folder.join("target/release"), |_| Ok(())).unwrap(), [""; 0]);
    let (entry, session) = (registry.get("my-model").unwrap(), Session::new(&registry));
    assert!(fs::read_to_string(folder.join("README.md")).unwrap().contains(&entry.library_name().unwrap()));
    for check in checks(&entry.handle) {
        let outcome = check.run(&entry.handle, &session.host());
        assert!(!matches!(outcome, Outcome::Failed(_)), "{}: {outcome:?}", check.name());
    }
}
