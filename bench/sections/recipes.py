import tomllib
from collections.abc import Mapping

from harness import jobs
from harness import markdown as md
from harness.jobs import Job
from harness.session import Session
from oncoprop import Recipe

CAP = 75
SMALL, USUAL, LARGE = range(3)
LAST = ["measuring", "writing"]
REPORT = ["explaining", "reporting"]


def protocol(name: str, recipes: Mapping[str, Recipe]) -> str:
    keys = tomllib.loads(recipes[name].text)
    if "protocol" not in keys and "extends" in keys:
        return protocol(keys["extends"], recipes)
    return "drivers" if "drivers" in keys else str(keys.get("protocol", {}).get("kind"))


def sizes(session: Session, name: str) -> list[tuple[str, Job]]:
    """A balanced protocol is for one tumour type's cohort and drivers. The others are for all known drivers."""
    data, dense = session.data, session.simulated.dense_network()
    kind = protocol(name, session.catalogue[1])
    if kind == "drivers":
        cohorts = {"Firehose CHOL": "firehose/CHOL.maf.gz", "GDC BRCA": "gdc/BRCA.maf.gz", "31 cohorts": "firehose"}
        return [(size, Job("rank", {"maf": data / "cohorts" / maf, "recipe": name})) for size, maf in cohorts.items()]
    if kind == "balanced":
        labels = {"labels": data / "labels/census_2020_breast.txt"}
        usual = {**jobs.cohort(data, "gdc/BRCA"), **labels}
        inputs = {
            "Firehose CHOL": {**jobs.cohort(data, "firehose/CHOL"), **labels},
            "GDC BRCA": usual,
            "31 cohorts": {**usual, "maf": data / "cohorts/firehose"},
        }
    else:
        usual = jobs.paper(data)
        inputs = {
            "Small network": {**usual, "network": session.simulated.small_network()},
            "InWeb3": usual,
            "Dense network": {**usual, "network": dense},
        }
    return [(size, Job("rank", {**options, "recipe": name})) for size, options in inputs.items()]


def run(session: Session) -> None:
    md.heading(
        "Recipes and the report",
        """`oncoprop rank` as a whole process, and its stages by the manifest. No other program here runs a whole
        recipe; the other sections compare the parts. The MoPro paper's scores and labels go with each network, and
        the census's breast genes with each cohort. The report's time includes its explanations.""",
    )
    md.header("Recipe", "Input", "s", "Reading", "Features", "Tuning and fits", "Report", "MiB", texts=2)
    recipes = session.catalogue[1]
    # A variant such as `mopro-search` runs its family's code for longer.
    variants = [name for name in recipes if any(name.startswith(f"{other}-") for other in recipes)]
    families = [name for name in recipes if name not in variants]
    # The longest come last, in case time runs out.
    rounds = [(USUAL, families), (SMALL, families + variants), (LARGE, families)]
    for size, names in rounds + [(USUAL, variants), (LARGE, variants)] * session.full:
        for name in names:
            inputs, job = sizes(session, name)[size]
            timing = session.job(job, cap=CAP)
            fits = [stage for stage in timing.figures if stage.startswith(("tuning ", "fitting "))]
            features = [stage for stage in timing.figures if stage not in (*fits, "reading", *LAST, *REPORT)]
            parts = (md.number(timing.part(*stages).seconds) for stages in (["reading"], features, fits, REPORT))
            md.row(f"`{name}`", inputs, md.seconds(timing), *parts, md.mib(timing))
    if not session.full:
        md.paragraph("`--full` also runs the variants on the larger inputs.")
