//! A script that has described itself, with a process for each call that goes on at once.

use std::sync::Mutex;
use std::time::Duration;

use oncoprop_plugin::{Description, Error, Host, Result, json};

use crate::message::{Reply, Request};
use crate::process::{Limit, Process};
use crate::script::Source;
use crate::{Script, lock};

const PROTOCOL: u32 = 1;
/// Within the minute that a server gives its worker to list the plugins.
const LOADING_TIME: Duration = Duration::from_secs(45);

pub struct Running {
    pub script: Script,
    pub description: Description,
    pub fingerprint: [u8; 32],
    load: Request,
    idle: Mutex<Vec<Idle>>,
}

struct Idle {
    process: Process,
    /// The number of the inputs that it holds.
    holds: Option<u64>,
}

/// An extractor's `open`, which a process must have heard before it extracts.
pub struct Inputs {
    pub number: u64,
    pub open: Request,
}

fn launch(script: &Script, load: &Request, go_on: &dyn Fn() -> Result<()>) -> Result<(Process, Reply)> {
    let started = Process::start(script);
    let mut process = started.map_err(|error| Error::failed(format!("its process could not start: {error}")))?;
    let limit = Limit {
        time: script.options.patience.min(LOADING_TIME),
        advice: "Do slow work in its functions, and not as the file is loaded.",
    };
    let reply = process.ask(load.clone(), &limit, go_on)?.succeeded()?;
    Ok((process, reply))
}

impl Running {
    pub fn start(script: Script, source: Source) -> Result<Self> {
        let fields = json!({ "protocol": PROTOCOL, "file": script.path().to_string_lossy() });
        let load = Request::new("load", fields).with("source", source.text.clone());
        let (process, reply) = launch(&script, &load, &|| Ok(()))?;
        let mut description: Description = serde_json::from_value(reply.description)
            .map_err(|error| Error::failed(format!("its description is not valid: {error}")))?;
        // An importer is looked for among the plugins that are loaded, which a script is only once it is named.
        (description.name, description.imports) = (script.name().into(), None);
        // So that `apply` notices an edit, unless the author answers for that with a version.
        if description.version.is_empty() {
            description.version = blake3::hash(&source.text).to_hex()[..8].into();
        }
        Ok(Self {
            description,
            fingerprint: blake3::keyed_hash(source.hash.as_bytes(), reply.environment.to_string().as_bytes()).into(),
            idle: Mutex::new(vec![Idle { process, holds: None }]),
            script,
            load,
        })
    }

    /// Asks any free process, and has `read` make sense of the reply. Errors name the file.
    pub fn call<T>(
        &self,
        inputs: Option<&Inputs>,
        request: Request,
        host: &Host,
        read: impl FnOnce(Reply) -> Result<T>,
    ) -> Result<T> {
        self.ask(inputs, request, host).and_then(read).map_err(|error| self.script.blame(error))
    }

    fn ask(&self, inputs: Option<&Inputs>, request: Request, host: &Host) -> Result<Reply> {
        let (go_on, wanted) = (&|| host.check_cancelled(), inputs.map(|inputs| inputs.number));
        go_on()?;
        let Idle { mut process, holds } = match self.take_idle(wanted) {
            Some(idle) => idle,
            None => Idle { process: launch(&self.script, &self.load, go_on)?.0, holds: None },
        };
        let limit = Limit {
            time: self.script.options.patience.saturating_mul(request.size()),
            advice: "If it needs longer, raise --plugin-timeout.",
        };
        if let Some(inputs) = inputs.filter(|_| holds != wanted) {
            process.ask(inputs.open.clone(), &limit, go_on)?.succeeded()?;
        }
        let reply = process.ask(request, &limit, go_on)?;
        lock(&self.idle).push(Idle { process, holds: wanted });
        let name = self.script.name();
        reply.warnings.iter().for_each(|warning| host.warn(&format!("{name}: {warning}")));
        reply.succeeded()
    }

    /// The one that was used last, unless another holds these inputs.
    fn take_idle(&self, wanted: Option<u64>) -> Option<Idle> {
        let mut idle = lock(&self.idle);
        idle.retain_mut(|own| !own.process.has_ended());
        let place = idle.iter().rposition(|own| own.holds == wanted).or(idle.len().checked_sub(1))?;
        Some(idle.remove(place))
    }

    pub fn stop_idle(&self) {
        lock(&self.idle).clear();
    }
}
