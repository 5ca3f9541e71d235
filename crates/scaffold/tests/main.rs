use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oncoprop_conformance::{Outcome, checks};
use oncoprop_host::{Registry, Session};
use oncoprop_plugin::Kind;
use oncoprop_scaffold::{files, script};
use toml::Table;

#[test]
fn the_example_is_renamed_and_the_sdk_keeps_the_workspaces_versions() {
    let files: BTreeMap<PathBuf, String> = files("my-model", Kind::Classifier).unwrap().into_iter().collect();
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
        assert!(files(name, Kind::Classifier).unwrap_err().contains("cannot name a plugin"), "{name}");
        assert!(script(name, Kind::Classifier).unwrap_err().contains("cannot name a plugin"), "{name}");
    }
    assert_eq!(
        files("oncoprop-plugin", Kind::Classifier).unwrap_err(),
        "\"oncoprop-plugin\" is the name of the SDK. Choose another."
    );
}

#[test]
#[ignore = "builds a crate"]
fn the_crates_build_inside_another_workspace_and_pass_the_checks() {
    let outer = tempfile::tempdir().unwrap();
    fs::write(outer.path().join("Cargo.toml"), "[workspace]\n").unwrap();
    // In one folder, so that the SDK is built once.
    let folder = outer.path().join("mine");
    for (name, kind) in [("my-model", Kind::Classifier), ("my-evidence", Kind::Extractor)] {
        for (path, text) in files(name, kind).unwrap() {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
                fs::write(path, text).unwrap();
            }
        }
        let mut cargo = Command::new(env!("CARGO"));
        let built = cargo.args(["build", "--release", "--target-dir", "target"]).current_dir(&folder).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

        let mut registry = Registry::default();
        assert_eq!(registry.load_folder(&folder.join("target/release"), |_| Ok(())).unwrap(), [""; 0]);
        let (entry, session) = (registry.get(name).unwrap(), Session::new(&registry));
        assert_eq!(entry.handle.description().kind, kind);
        assert!(fs::read_to_string(folder.join("README.md")).unwrap().contains(&entry.library_name().unwrap()));
        for check in checks(&entry.handle) {
            let outcome = check.run(&entry.handle, &session.host());
            assert!(!matches!(outcome, Outcome::Failed(_)), "{}: {outcome:?}", check.name());
        }
    }
}
