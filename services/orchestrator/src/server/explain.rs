//! `ExplainGene`, from the results in the store.

use std::cell::OnceCell;

use oncoprop_base::Error;
use oncoprop_explain::{Answer, explain};
use oncoprop_proto::status::invalid;
use oncoprop_proto::{Explanation, Run, RunState};
use oncoprop_store::Store;
use tokio::runtime::Handle;
use tonic::Status;

use crate::records::{self, from_store};

pub async fn gene(store: Store, run: Run, gene: String) -> Result<Explanation, Status> {
    if gene.trim().is_empty() {
        return Err(invalid("gene", "name the gene to explain"));
    }
    if run.state() != RunState::Succeeded || run.summary.is_none() {
        return Err(Status::failed_precondition("only a ranking that has succeeded can explain a gene"));
    }
    let runtime = Handle::current();
    let answer = move || {
        // The store's failure, which would lose its code on the way through `explain`.
        let failure = OnceCell::new();
        let fetch = async |name: &str| records::read_result(&store, &run, name).await?.join().await.map_err(from_store);
        let read = |name: &str| {
            let fetched = run.files.iter().any(|own| own == name).then(|| runtime.block_on(fetch(name))).transpose();
            fetched.map_err(|status| Error::failed(failure.get_or_init(|| status).message()))
        };
        // The files are the server's own, so the caller is not at fault.
        let unreadable = |error| Status::internal(format!("the run cannot be read: {error}"));
        explain(&read, &gene).map_err(|error| failure.get().cloned().unwrap_or_else(|| unreadable(error)))
    };
    match tokio::task::spawn_blocking(answer).await.map_err(|error| Status::internal(error.to_string()))?? {
        Answer::Ranked(explanation) => Ok(*explanation),
        Answer::Unranked(why) => Err(Status::not_found(why)),
    }
}
