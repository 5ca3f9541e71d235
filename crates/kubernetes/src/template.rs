//! Makes a stage's Job from the operator's manifest.

use std::path::Path;

use k8s_openapi::api::batch::v1::Job;

pub const RUN_LABEL: &str = "oncoprop/run";
pub const STAGE_LABEL: &str = "oncoprop/stage";

/// A pod's host name is the Job's name and an index, in 63 characters. This leaves room for the stage and the digest.
const PREFIX_LENGTH: usize = 24;
const DIGEST_DIGITS: usize = 16;

/// A Job with at least one container.
#[derive(Clone)]
pub struct Template(Job);

impl Template {
    pub fn read(path: &Path) -> Result<Self, String> {
        Self::parse(&std::fs::read_to_string(path).map_err(|error| error.to_string())?)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let job: Job = serde_saphyr::from_str(text).map_err(|error| error.to_string())?;
        match job.spec.as_ref().and_then(|spec| spec.template.spec.as_ref()?.containers.first()) {
            Some(_) => Ok(Self(job)),
            None => Err("it has no spec.template.spec.containers".into()),
        }
    }

    pub fn namespace(&self) -> Option<&str> {
        self.0.metadata.namespace.as_deref()
    }

    /// The name is a digest of the whole Job, so a Job of that name can be adopted unseen.
    pub fn job(&self, run_id: &str, stage: &str, shards: usize) -> Job {
        let mut job = self.0.clone();
        let spec = job.spec.get_or_insert_default();
        let count = i32::try_from(shards).unwrap_or(i32::MAX);
        spec.completion_mode = Some("Indexed".into());
        spec.completions = Some(count);
        spec.parallelism = Some(spec.parallelism.map_or(count, |most| most.min(count)));

        let pod = spec.template.spec.get_or_insert_default();
        pod.restart_policy.get_or_insert_with(|| "Never".into());
        let flags = [format!("--run={run_id}"), format!("--stage={stage}"), format!("--shards={shards}")];
        pod.containers[0].args.get_or_insert_default().extend(flags);
        for metadata in [spec.template.metadata.get_or_insert_default(), &mut job.metadata] {
            let labels = [(RUN_LABEL.into(), run_id.into()), (STAGE_LABEL.into(), stage.into())];
            metadata.labels.get_or_insert_default().extend(labels);
        }

        let digest = blake3::hash(&serde_json::to_vec(&job).expect("a Job is plain data")).to_hex();
        let prefix = job.metadata.name.as_deref().or(job.metadata.generate_name.as_deref()).unwrap_or("oncoprop");
        let prefix: String = prefix.chars().take(PREFIX_LENGTH).collect();
        let name = format!("{}-{stage}-{}", prefix.trim_end_matches(['-', '.']), &digest[..DIGEST_DIGITS]);
        job.metadata.name = Some(name);
        job
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn template(name: &str, image: &str) -> Template {
        let pod = format!("{{containers: [{{name: worker, image: {image}, args: [worker]}}, {{name: sidecar}}]}}");
        let spec = format!("{{parallelism: 4, template: {{spec: {pod}}}}}");
        Template::parse(&format!("{{apiVersion: batch/v1, kind: Job, metadata: {{name: {name}}}, spec: {spec}}}"))
            .unwrap()
    }

    #[test]
    fn the_first_container_gets_the_flags_and_the_template_caps_parallelism() {
        let [few, many] = [3, 8].map(|shards| template("a", "one").job("abc", "fits", shards).spec.unwrap());
        assert_eq!([few.parallelism, many.parallelism, many.completions], [Some(3), Some(4), Some(8)]);
        let containers = many.template.spec.unwrap().containers;
        assert_eq!(containers[0].args.as_deref().unwrap(), ["worker", "--run=abc", "--stage=fits", "--shards=8"]);
        assert_eq!(containers[1].args, None);
    }

    #[test]
    fn only_the_same_work_has_the_same_name() {
        let name = |image, run, shards| template("a", image).job(run, "fits", shards).metadata.name;
        assert_eq!(name("one", "abc", 2), name("one", "abc", 2));
        for other in [name("two", "abc", 2), name("one", "abd", 2), name("one", "abc", 3)] {
            assert_ne!(other, name("one", "abc", 2));
        }
    }

    #[test]
    fn a_long_name_leaves_room_for_the_index() {
        let name = template(&"a".repeat(63), "one").job("abc", "label-aware", 2).metadata.name.unwrap();
        assert!(format!("{name}-99999").len() <= 63);
    }

    #[test]
    fn a_job_without_containers_is_refused() {
        let problem = Template::parse(r#"{"apiVersion": "batch/v1", "kind": "Job"}"#).err();
        assert_eq!(problem.as_deref(), Some("it has no spec.template.spec.containers"));
    }
}
