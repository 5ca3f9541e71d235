//! Puts the page together, and locks it down.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use oncoprop_base::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::privacy::Privacy;
use crate::ranking::Ranking;
use crate::templates;

const STYLE: &str = include_str!("../page/style.css");

const LIBRARIES: &str = concat!(
    "/*\n",
    include_str!("../vendor/d3.LICENSE"),
    "*/\n",
    include_str!("../vendor/d3-7.9.2.min.js"),
    "\n/*\n",
    include_str!("../vendor/plot.LICENSE"),
    "*/\n",
    include_str!("../vendor/plot-0.6.19.umd.min.js"),
);

/// One module, in which each file may use what the others declare: the shared files, and then a page's own.
macro_rules! script {
    ($($own:literal),+) => {
        concat!(
            include_str!("../page/dom.js"),
            include_str!("../page/numbers.js"),
            include_str!("../page/data.js"),
            include_str!("../page/plot.js"),
            include_str!("../page/figure.js"),
            include_str!("../page/names.js"),
            include_str!("../page/lists.js"),
            include_str!("../page/table.js"),
            include_str!("../page/lollipops.js"),
            include_str!("../page/oncoplot.js"),
            include_str!("../page/panel.js"),
            $(include_str!(concat!("../page/", $own, ".js")),)+
            include_str!("../page/finish.js"),
        )
    };
}

/// A kind of page.
pub struct Layout {
    template: &'static str,
    script: &'static str,
}

pub const LEARNED: Layout = Layout {
    template: "report.html",
    script: script!(
        "learned/data",
        "learned/overview",
        "learned/columns",
        "learned/accuracy",
        "learned/evidence",
        "learned/gene-charts",
        "learned/panel",
        "learned/main"
    ),
};

pub const DRIVERS: Layout = Layout {
    template: "drivers.html",
    script: script!(
        "drivers/data",
        "drivers/overview",
        "drivers/charts",
        "drivers/groups",
        "drivers/pairs",
        "drivers/panel",
        "drivers/main"
    ),
};

/// The name of some data that the scripts unpack, and what gives it as JSON.
pub type Part<'a> = (&'a str, &'a (dyn Fn() -> Result<String> + Sync));

/// JSON as gzip in base64, which is small and cannot end the element that holds it.
fn pack(json: &str) -> Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(4));
    let packed = encoder.write_all(json.as_bytes()).and_then(|()| encoder.finish());
    Ok(BASE64_STANDARD.encode(packed.map_err(Error::failed)?))
}

pub fn render(
    Layout { template, script }: Layout,
    run: &Value,
    checks: &Value,
    parts: &[Part],
    privacy: &Privacy,
    ranking: &Ranking,
) -> Result<String> {
    #[derive(Serialize)]
    struct Context<'a> {
        run: &'a Value,
        checks: &'a Value,
        parts: &'a [(&'a str, String)],
        policy: String,
        style: &'a str,
        libraries: &'a str,
        script: &'a str,
    }
    let (run, checks) = (&privacy.prose(run), &privacy.prose(checks));
    let shown = |json| privacy.data(json, &|name| ranking.place(name).is_some()).map_err(Error::failed);
    let packed = parts.par_iter().with_max_len(1).map(|(name, json)| Ok((*name, pack(&shown(json()?)?)?)));
    let parts = &packed.collect::<Result<Vec<_>>>()?;
    let hash = |text: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
    // Nothing but these very scripts and styles may run, and nothing may be fetched.
    let policy = format!(
        "default-src 'none'; script-src {} {}; style-src {}; base-uri 'none'; form-action 'none'",
        hash(LIBRARIES),
        hash(script),
        hash(STYLE)
    );
    let context = Context { run, checks, parts, policy, style: STYLE, libraries: LIBRARIES, script };
    templates::render(template, &context)
}
