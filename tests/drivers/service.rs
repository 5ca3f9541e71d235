//! `drivers` on a server.

use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{ExplainGeneRequest, GetAtlasRequest, InputFile, RankTask, Run, RunSpec};
use tonic::Code;

use super::atlas::{self, BUILD};
use super::{called, number, summary};
use crate::support::server::{submit, upload, watch};

#[tokio::test(flavor = "multi_thread")]
async fn a_server_gives_what_this_machine_does() {
    let lab = atlas::lab();
    let server = lab.serve("");
    let (mut api, remote) = (server.link().orchestrator(), format!("--server {}", server.url));
    lab.run(&format!("{BUILD} --out own.atlas {remote}")).ok();
    assert_eq!(lab.run(&format!("atlas show own.atlas {remote}")).ok().out, lab.run("atlas show own.atlas").ok().out);
    let flags = "--maf mine.maf --atlas own.atlas --fdr 0.05";
    assert_eq!(lab.rank(&format!("{flags} {remote}"), "there"), lab.rank(flags, "here"));

    let mut inputs = Vec::new();
    for (role, name) in [("maf", "mine.maf"), ("atlas", "own.atlas")] {
        let file_id = upload(&mut api, std::fs::read(lab.path(name)).unwrap()).await.unwrap();
        inputs.push(InputFile { role: role.into(), name: name.into(), file_id, ..Default::default() });
    }
    let spec = |task| RunSpec { task: Some(Task::Rank(task)), inputs: inputs.clone(), ..Default::default() };
    let id = submit(&mut api, &spec(RankTask { fdr: Some(0.05), ..Default::default() }), "").await.unwrap().id;
    let run = watch(&mut api, &id, Run::is_final).await;
    // With no stages, a cluster starts no Job for it.
    assert_eq!((&*run.title, run.stages.len()), ("rank drivers", 0));
    let (drivers, rows) = (run.summary.unwrap().drivers.unwrap(), lab.rows("here/drivers.tsv"));
    assert!(
        drivers
            .genes
            .iter()
            .map(|gene| (&gene.gene, gene.q))
            .eq(rows.iter().map(|row| (&row["gene"], number(row, "q"))))
    );
    assert_eq!((drivers.called as usize, drivers.fdr), (called(&lab, "here").len(), 0.05));
    assert_eq!(summary(&lab, "here")["cohort"]["patients"], drivers.cohort.unwrap().patients);

    let gene = &drivers.genes[0];
    let told = api.explain_gene(ExplainGeneRequest { run_id: id.clone(), gene: gene.gene.clone() }).await.unwrap();
    assert_eq!(told.into_inner().explanation.unwrap().driver.as_ref(), Some(gene));
    let explain = |run: &str| lab.run(&format!("explain {run} {}", gene.gene)).ok().out;
    assert_eq!(explain(&format!("{remote} {id}")), explain("here"));
    lab.run(&format!("apply {id} --features scores.tsv --out x.tsv {remote}")).fails(2, &["`drivers` run has none"]);

    let described = api.get_atlas(GetAtlasRequest { file_id: inputs[1].file_id.clone() }).await.unwrap();
    assert_eq!(described.into_inner().atlas, drivers.atlas);
    for (file_id, code) in
        [(inputs[0].file_id.clone(), Code::InvalidArgument), ("0".repeat(64), Code::FailedPrecondition)]
    {
        assert_eq!(api.get_atlas(GetAtlasRequest { file_id }).await.unwrap_err().code(), code);
    }
    let both = submit(&mut api, &spec(RankTask { no_atlas: true, ..Default::default() }), "").await;
    assert_eq!(both.unwrap_err().code(), Code::InvalidArgument);
}
