//! `ExplainGene`, from the results in the store.

use oncoprop_explain::{Answer, explain};
use oncoprop_proto::status::invalid;
use oncoprop_proto::{Explanation, Run, RunState};
use oncoprop_store::Store;
use tokio::runtime::Handle;
use tonic::Status;

use crate::records;

pub async fn gene(store: Store, run: Run, gene: String) -> Result<Explanation, Status> {
    if gene.trim().is_empty() {
        return Err(invalid("gene", "name the gene to explain"));
    }
    if run.state() != RunState::Succeeded || run.summary.is_none() {
        return Err(Status::failed_precondition("only a ranking that has succeeded can explain a gene"));
    }
    let runtime = Handle::current();
    let read = move |name: &str| {
        runtime.block_on(store.get(&records::result(&run.id, name))).map_err(oncoprop_base::Error::failed)
    };
    match tokio::task::spawn_blocking(move || explain(&read, &gene)).await {
        Ok(Ok(Answer::Ranked(explanation))) => Ok(*explanation),
        Ok(Ok(Answer::Unranked(why))) => Err(Status::not_found(why)),
        // The files are the server's own, so the caller is not at fault.
        Ok(Err(error)) => Err(Status::internal(format!("the run cannot be read: {error}"))),
        Err(error) => Err(Status::internal(error.to_string())),
    }
}
