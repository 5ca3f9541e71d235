//! The store: shared among shards, and on a disk that fills up.

use std::process::Command;

use crate::support::server::watch;
use crate::support::{Lab, QUICK, Ran, STUDY};

#[test]
fn two_servers_cannot_share_a_folder_and_s3_needs_credentials() {
    let lab = Lab::new();
    let _first = lab.serve("");
    lab.run("serve --listen 127.0.0.1:0").fails(2, &["another server"]);
    let mut s3 = lab.command("serve --listen 127.0.0.1:0 --store s3://bucket");
    Ran::of(s3.env("AWS_ENDPOINT", "http://127.0.0.1:1")).fails(2, &["no S3 credentials"]);
}

#[tokio::test]
async fn shards_divide_each_stage_and_leave_only_the_reasons() {
    let lab = Lab::new();
    let recipe = "extractor = [{ name = 'fln' }]\nclassifier = [{ plugin = 'logistic' }, { plugin = 'naive-bayes' }]\n[embedding]\nhops = [0, 1]";
    lab.write("three-stages.toml", recipe);
    let flags = format!("{STUDY} --functional-network functional_network.tsv --recipe three-stages.toml");
    let server = lab.serve("--store store");
    let id = lab.run(&format!("rank {flags} --detach --server {}", server.url)).ok().out;
    let whole = watch(&mut server.link().orchestrator(), id.trim(), |_| false).await;
    std::fs::remove_dir_all(lab.path("store/units")).unwrap();

    let worker = |stage: &str, shard: u64| {
        let mut command = lab.command(&format!("worker --store store --run {id} --stage {stage} --shards 3"));
        Ran::of(command.env("JOB_COMPLETION_INDEX", shard.to_string())).ok();
        lab.list(&format!("store/units/{}", lab.list("store/units")[0])).len() as u64
    };
    let mut stored = worker("features", 0);
    assert_eq!(whole.stages.len(), 3);
    for stage in &whole.stages {
        for shard in 0..3 {
            stored += (stage.units + 2 - shard) / 3;
            assert_eq!([worker(&stage.name, shard), worker(&stage.name, shard)], [stored; 2], "{stage:?}");
        }
    }
    assert_eq!(lab.rank(&format!("{flags} --server {}", server.url), "sharded"), lab.rank(&flags, "single"));
    assert_eq!(lab.manifest("sharded")["units"]["computed"], 1, "only the reasons need every fit");
}

/// A small file system in memory.
struct Disk(std::path::PathBuf);

impl Drop for Disk {
    fn drop(&mut self) {
        _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}

#[test]
#[ignore = "needs root, to mount a small disk"]
fn a_full_disk_is_named_and_corrupts_nothing() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("disk")).unwrap();
    Ran::of(Command::new("mount").args(["-t", "tmpfs", "-o", "size=8m", "tmpfs"]).arg(lab.path("disk"))).ok();
    let _disk = Disk(lab.path("disk"));
    let server = lab.serve("--store disk/store");
    let rank = |flags: &str| lab.run(&format!("rank {QUICK} --server {} --out run {flags}", server.url));
    let earlier = lab.run(&format!("rank {QUICK} --server {} --detach", server.url)).ok().out;
    lab.run(&format!("runs watch {earlier} --server {}", server.url)).ok();

    // Full from the start, then part of the way through the units, then among the results.
    for spare_kib in [0, 40, 300] {
        assert!(std::fs::write(lab.path("disk/filler"), vec![0; 8 << 20]).is_err());
        let filler = std::fs::File::options().write(true).open(lab.path("disk/filler")).unwrap();
        filler.set_len(filler.metadata().unwrap().len() - spare_kib * 1024).unwrap();
        rank("--seed 1").fails(1, &["disk is full"]);
    }
    lab.run(&format!("rank {QUICK} --out disk/run")).fails(1, &["space"]);
    assert!(!lab.path("disk/run").exists() && !lab.path("run").exists());

    std::fs::remove_file(lab.path("disk/filler")).unwrap();
    rank("--seed 1").ok();
    assert_eq!(lab.read("run/ranking.tsv"), lab.rank(&format!("{QUICK} --seed 1"), "calm"));
    drop(server);
    let server = lab.serve("--store disk/store");
    lab.run(&format!("runs download {earlier} --out earlier --server {}", server.url)).ok();
    assert_eq!(lab.read("earlier/ranking.tsv"), lab.rank(QUICK, "calm"));
}
