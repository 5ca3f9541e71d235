//! `Execute`: upload, submit, watch, download and delete, in one call.

use std::collections::HashSet;

use oncoprop_proto::execute_request::Part;
use oncoprop_proto::execute_response::Part as Reply;
use oncoprop_proto::status::invalid;
use oncoprop_proto::stream::next;
use oncoprop_proto::{ExecuteRequest, ExecuteResponse, InputFile, RunSpec};
use tokio::sync::mpsc::Sender;
use tonic::{Status, Streaming};

use super::Orchestrator;
use super::files::{self, Upload};

fn reply(part: Reply) -> ExecuteResponse {
    ExecuteResponse { part: Some(part) }
}

pub async fn run(
    server: &Orchestrator,
    requests: Streaming<ExecuteRequest>,
    sender: &Sender<Result<ExecuteResponse, Status>>,
) -> Result<(), Status> {
    // Refused before the upload rather than after it.
    server.runs.check_room()?;
    let id = server.runs.submit(receive(server, requests).await?, "").await?.id;
    let deliver = async {
        let run = server.follow(&id, sender, |run| reply(Reply::Run(run))).await?;
        run.outcome()?;
        for name in &run.files {
            files::send(sender, reply(Reply::File(name.clone()))).await?;
            files::download(&server.runs.store, &run, name, sender, |data| reply(Reply::Data(data))).await?;
        }
        Ok(())
    };
    let delivered = deliver.await;
    delivered.and(server.runs.delete(id).await)
}

async fn receive(server: &Orchestrator, mut requests: Streaming<ExecuteRequest>) -> Result<RunSpec, Status> {
    let _place = server.transfer()?;
    let (mut spec, mut inputs, mut open) = (RunSpec::default(), Vec::new(), None::<(InputFile, Upload)>);
    // A run settles one promise for each file, however many inputs have that content.
    let mut ids = HashSet::new();
    loop {
        let part = next(&mut requests).await?.map(|request| request.part);
        if let Some((file, upload)) = open.take_if(|_| matches!(part, None | Some(Some(Part::File(_))))) {
            let file_id = upload.id();
            if ids.insert(file_id.clone()) {
                server.runs.keep_file(upload).await?;
            }
            inputs.push(InputFile { file_id, ..file });
        }
        match part {
            None => break,
            Some(None) => {}
            Some(Some(Part::Spec(given))) => spec = given,
            Some(Some(Part::File(file))) => {
                super::validate::input(&file, "file")?;
                if inputs.len() == oncoprop_inputs::limits::FILES {
                    return Err(Status::resource_exhausted(format!("a run takes at most {} files", inputs.len())));
                }
                open = Some((file, Upload::new(server.limits.upload_bytes)?));
            }
            Some(Some(Part::Data(data))) => {
                open.as_mut().ok_or_else(|| invalid("data", "`data` came before any `file`"))?.1.add(&data)?
            }
        }
    }
    spec.inputs.extend(inputs);
    Ok(spec)
}
