//! Checks requests before anything is stored. Each refusal names its field.

use oncoprop_inputs::Role;
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::status::invalid;
use oncoprop_proto::{ATLAS_ROLE, IMPORT_ROLE, InputFile, MODEL_ROLE, RunSpec, is_file_id, is_run_id};
use oncoprop_tables::Format;
use tonic::Status;

use crate::worker::recipes;

const NAME_BYTES: usize = 4096;

pub fn run_id(field: &str, id: &str) -> Result<(), Status> {
    if is_run_id(id) { Ok(()) } else { Err(invalid(field, "a run's id is 32 lower-case hexadecimal digits")) }
}

pub fn file_id(field: &str, id: &str) -> Result<(), Status> {
    if is_file_id(id) { Ok(()) } else { Err(invalid(field, "a file's id is 64 lower-case hexadecimal digits")) }
}

fn format(field: &str, ending: &str) -> Result<(), Status> {
    let is_known =
        ending.bytes().all(|byte| byte.is_ascii_lowercase()) && Format::of(format!("table.{ending}")).is_some();
    if ending.is_empty() || is_known {
        Ok(())
    } else {
        Err(invalid(field, "the format must be parquet, arrow, tsv or csv"))
    }
}

/// All but the file's id. `field` is where the input stands in its request.
pub fn input(input: &InputFile, field: &str) -> Result<(), Status> {
    if ![ATLAS_ROLE, IMPORT_ROLE, MODEL_ROLE].contains(&input.role.as_str()) {
        input.role.parse::<Role>().map_err(|error| invalid(&format!("{field}.role"), error))?;
    }
    if input.name.is_empty() || input.name.len() + input.method.len() > NAME_BYTES {
        return Err(invalid(&format!("{field}.name"), format!("an input needs a name of at most {NAME_BYTES} bytes")));
    }
    Ok(())
}

/// Gives the run's title.
pub fn spec(spec: &RunSpec) -> Result<String, Status> {
    for (index, file) in spec.inputs.iter().enumerate() {
        input(file, &format!("spec.inputs[{index}]"))?;
        file_id(&format!("spec.inputs[{index}].file_id"), &file.file_id)?;
    }
    spec.read.clone().unwrap_or_default().resolve()?;
    let has_groups = spec.read.as_ref().is_some_and(|read| read.by.is_some());
    if has_groups && !matches!(spec.task, None | Some(Task::Rank(_) | Task::Check(_))) {
        return Err(invalid("spec.read.by", "only a ranking or a check has groups; choose one group with --where"));
    }
    let atlases = spec.inputs.iter().filter(|file| file.role == ATLAS_ROLE).count();
    if atlases > usize::from(matches!(&spec.task, Some(Task::Rank(task)) if !task.no_atlas)) {
        return Err(invalid("spec.inputs", "only a ranking without `no_atlas` takes an atlas, and only one"));
    }
    let title = match spec
        .task
        .as_ref()
        .ok_or_else(|| invalid("spec.task", "the spec needs rank, embed, extract, apply, check or build_atlas"))?
    {
        Task::Rank(task) => {
            format!("rank {}", recipes::of_rank(task, spec).map_err(|error| invalid("spec.rank", error))?.name)
        }
        Task::Extract(task) => {
            recipes::of_extract(task).map_err(|error| invalid("spec.extract.recipe", error))?;
            format("spec.extract.format", &task.format)?;
            format!("extract {}", task.method)
        }
        Task::Embed(task) => format("spec.embed.format", &task.format).map(|()| "embed".into())?,
        Task::Check(task) => format("spec.check.format", &task.format).map(|()| "check".into())?,
        Task::BuildAtlas(_) => "build atlas".into(),
        Task::Apply(task) => {
            if !task.run_id.is_empty() {
                run_id("spec.apply.run_id", &task.run_id)?;
            }
            format("spec.apply.format", &task.format)?;
            format!("apply {}", task.run_id)
        }
    };
    Ok(title.trim_end().chars().take(100).collect())
}
