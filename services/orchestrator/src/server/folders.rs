//! Picks the inputs among the files of a client's folder, as the command line does among its own.

use std::path::PathBuf;

use oncoprop_inputs::{Pick, START_BYTES, may_hold_mutations, pick};
use oncoprop_proto::status::invalid;
use oncoprop_proto::{ChooseFilesRequest, ChooseFilesResponse};
use tokio::sync::Semaphore;
use tonic::Status;

pub async fn choose(request: ChooseFilesRequest) -> Result<ChooseFilesResponse, Status> {
    // Looking into a file may mean unpacking it, however many clients ask. Names alone need not wait for that.
    static UNPACKING: Semaphore = Semaphore::const_new(2);
    let turn = if request.starts.is_empty() { None } else { UNPACKING.acquire().await.ok() };
    let answer = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        answer(request)
    });
    answer.await.map_err(|panic| Status::internal(panic.to_string()))?
}

fn answer(request: ChooseFilesRequest) -> Result<ChooseFilesResponse, Status> {
    let ChooseFilesRequest { role, folder, paths, mut starts } = request;
    let role = role.parse().map_err(|error| invalid("role", error))?;
    let picks = pick(role, folder.as_ref(), &Vec::from_iter(paths.iter().map(PathBuf::from)));
    let picks = picks.map_err(|error| invalid("paths", error))?;
    let mut answer = ChooseFilesResponse { start_bytes: START_BYTES as u32, ..Default::default() };
    for (path, pick) in paths.into_iter().zip(picks) {
        match (pick, starts.remove(&path)) {
            (Pick::Yes, _) => answer.chosen.push(path),
            (Pick::ByStart, None) => answer.undecided.push(path),
            (Pick::ByStart, Some(start)) => {
                let start = start[..start.len().min(START_BYTES)].to_vec();
                answer.chosen.extend(may_hold_mutations(&path, start).then_some(path));
            }
            (Pick::No, _) => {}
        }
    }
    Ok(answer)
}
