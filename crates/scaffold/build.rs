//! Lists the SDK's files for embedding, so that a new one cannot be forgotten.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sdk = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../plugins/sdk");
    let mut files = Vec::new();
    for folder in ["include", "src"].map(|name| sdk.join(name)) {
        println!("cargo::rerun-if-changed={}", folder.display());
        list(&folder, &mut files)?;
    }
    files.sort();
    let mut entries = String::new();
    for file in &files {
        entries += &format!("({:?}, include_str!({file:?})),", file.strip_prefix(&sdk)?);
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
