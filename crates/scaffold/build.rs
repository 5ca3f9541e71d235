//! Lists the SDK's files for embedding, so that a new one cannot be forgotten.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each folder, and its place in the copy.
const FOLDERS: [(&str, &str); 3] =
    [("plugins/sdk/include", "include"), ("plugins/sdk/src", "src"), ("crates/base/src", "base/src")];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut entries = String::new();
    for (source, copy) in FOLDERS {
        let (folder, mut files) = (root.join(source), Vec::new());
        println!("cargo::rerun-if-changed={}", folder.display());
        list(&folder, &mut files)?;
        files.sort();
        for file in &files {
            entries += &format!("({:?}, include_str!({file:?})),", Path::new(copy).join(file.strip_prefix(&folder)?));
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("sdk.rs"), format!("&[{entries}]"))?)
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            list(&path, files)?;
        } else if path.extension().is_some_and(|ending| ending == "rs" || ending == "h") {
            files.push(path);
        }
    }
    Ok(())
}
