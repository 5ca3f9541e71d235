//! `Execute`: upload, submit, watch, download and delete, in one call.

use oncoprop_proto::execute_request::Part;
use oncoprop_proto::execute_response::Part as Reply;
use oncoprop_proto::status::invalid;
use oncoprop_proto::{ExecuteRequest, ExecuteResponse, InputFile, RunSpec};
use tokio::sync::mpsc::Sender;
use tonic::{Status, Streaming};

use super::Orchestrator;
use super::calls::Call;
use super::files::{self, Upload};
use super::runs::Submitter;

fn reply(part: Reply) -> ExecuteResponse {
    ExecuteResponse { part: Some(part) }
}

type Replies = Sender<Result<ExecuteResponse, Status>>;

pub async fn run(
    server: &Orchestrator,
    client: String,
    requests: Streaming<ExecuteRequest>,
    sender: &Replies,
) -> Result<(), Status> {
    let (mut call, by) = (Call::new(server.runs.clone())?, Submitter { client, waits: true });
    // Refused before the upload rather than after it.
    server.runs.check_room(&by)?;
    let deliver = async {
        let place = server.transfers.take(&by.client)?;
        let spec = receive(server, &mut call, requests).await?;
        drop(place);
        let id = call.submit(spec, by).await?;
        let run = server.follow(&id, sender, |run| reply(Reply::Run(run))).await?;
        run.outcome()?;
        for name in &run.files {
            files::send(sender, reply(Reply::File(name.clone()))).await?;
            files::download(&server.runs.store, &run, name, sender, |data| reply(Reply::Data(data))).await?;
        }
        Ok(())
    };
    let delivered = deliver.await;
    delivered.and(call.end().await)
}

async fn receive(
    server: &Orchestrator,
    call: &mut Call,
    mut requests: Streaming<ExecuteRequest>,
) -> Result<RunSpec, Status> {
    let (mut spec, mut inputs, mut open) = (RunSpec::default(), Vec::new(), None::<(InputFile, Upload)>);
    loop {
        let part = requests.message().await?.map(|request| request.part);
        if let Some((file, upload)) = open.take_if(|_| matches!(part, None | Some(Some(Part::File(_))))) {
            inputs.push(InputFile { file_id: call.keep(upload).await?, ..file });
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
