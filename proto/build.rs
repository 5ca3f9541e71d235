//! Compiles the protos with protox, so that nobody needs `protoc`.

use protox::prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=oncoprop");
    let files = protox::compile(["oncoprop/v1/embedding.proto", "oncoprop/v1/orchestrator.proto"], ["."])?;
    std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("descriptors.bin"), files.encode_to_vec())?;
    Ok(tonic_prost_build::configure().bytes(".").btree_map(".").compile_fds(files)?)
}
