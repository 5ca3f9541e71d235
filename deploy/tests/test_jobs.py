"""The orchestrator has only its own account's token. Kubernetes' real Job controller makes and retries the pods."""

import pytest
from client import Client
from processes import eventually

SHARED_VOLUME = {"volume": {"accessMode": "ReadWriteMany"}}
STAGES = ("label-aware", "tuning", "fits")


@pytest.fixture
def client(study, node):
    return Client(study, node)


def install(node, store=SHARED_VOLUME, **jobs):
    node.namespace.chart("install", {"store": store, "jobs": {"enabled": True, "shards": 3} | jobs})
    node.serve("embedding")
    return node.serve("orchestrator")


def waiting(namespace, stage, count):
    """The stage's pods that have not run, by index, once there are so many."""

    def find():
        pods = namespace.all(f"pods?labelSelector=oncoprop/stage={stage}&fieldSelector=status.phase=Pending")
        return len(pods) == count and pods

    return sorted(eventually(find), key=lambda pod: pod["metadata"]["name"])


def compute(node, stage, count):
    pods = [node.start(pod) for pod in waiting(node.namespace, stage, count)]
    assert [pod.finish() for pod in pods] == [0] * count


def is_clean(namespace):
    return not namespace.all("jobs") and not namespace.pods("worker")


def test_the_ranking_is_the_same_with_one_shard_run_twice_and_one_killed(
    namespace, node, client, single_process_ranking
):
    def units():
        files = (node.claim("oncoprop-store") / "store/units").glob("*/*")
        # The store writes NAME#N, and then renames it.
        return {file for file in files if "#" not in file.name}

    install(node)
    run = client.submit()
    for stage in STAGES[:2]:
        compute(node, stage, 3)
    twice, killed, last = waiting(namespace, "fits", 3)

    before, pod = units(), node.start(killed)
    eventually(lambda: units() - before, pause=0.001)
    pod.process.end()
    assert pod.finish() == 137
    copies = [node.start(twice), node.start(twice)]
    assert (copies[0].process.wait(), copies[1].finish(), node.start(last).finish()) == (0, 0, 0)

    (retry,) = waiting(namespace, "fits", 1)
    assert retry["metadata"]["annotations"]["batch.kubernetes.io/job-completion-index"] == "1"
    before, pod = units(), node.start(retry)
    assert pod.process.wait() == 0
    from_shards = units()
    assert from_shards > before
    pod.finish()

    assert client.ranking(run) == single_process_ranking
    # The assembly computes one unit, the reasons.
    assert len(units() - from_shards) == 1, "the orchestrator had to compute what a shard should have"
    eventually(lambda: is_clean(namespace))


def test_a_run_in_s3_outlasts_restarts_of_both_servers(plane, namespace, bucket, node, client, single_process_ranking):
    orchestrator = install(node, {"s3": bucket}, shards=2)
    run = client.submit()
    compute(node, "label-aware", 2)
    waiting(namespace, "tuning", 2)
    jobs = {job["metadata"]["uid"] for job in namespace.all("jobs")}

    orchestrator.process.end()
    log = node.serve("orchestrator").process.log
    eventually(lambda: log.read_text().count("adopted a Job") == 2)
    assert {job["metadata"]["uid"] for job in namespace.all("jobs")} == jobs
    plane.restart()

    for stage in STAGES[1:]:
        compute(node, stage, 2)
    assert client.ranking(run) == single_process_ranking


def test_an_upgrade_replaces_the_running_job(namespace, node, client):
    orchestrator = install(node)
    client.submit()
    waiting(namespace, "label-aware", 3)
    namespace.chart("upgrade", {"store": SHARED_VOLUME, "jobs": {"enabled": True, "shards": 2}})
    orchestrator.process.end()
    eventually(lambda: [pod for pod in namespace.pods("orchestrator") if "--shards=2" in str(pod)])
    node.serve("orchestrator")
    eventually(lambda: [job["spec"]["completions"] for job in namespace.all("jobs")] == [2])


def test_a_run_ends_when_it_is_cancelled_or_its_job_fails_or_is_deleted(namespace, node, client):
    def submit():
        eventually(lambda: is_clean(namespace))
        return client.submit(), waiting(namespace, "label-aware", 3)

    install(node, retries=0)
    run, _ = submit()
    assert client.oncoprop("runs", "cancel", run).strip() == "cancelled"

    run, _ = submit()
    namespace.kubectl("delete", "jobs", "--all")
    assert "was deleted before it finished" in client.oncoprop("runs", "watch", run, status=1)

    run, pods = submit()
    pod = node.start(pods[2])
    pod.process.end()
    pod.finish()
    assert "MaxFailedIndexesExceeded" in (reason := client.oncoprop("runs", "watch", run, status=1))
    assert "shards 2" in reason

    run, pods = submit()
    pods[0]["spec"]["containers"][0]["args"].append("--shard=3")
    assert node.start(pods[0]).finish() == 2
    assert "PodFailurePolicy" in client.oncoprop("runs", "watch", run, status=1)


def test_the_role_is_the_least_and_a_server_without_it_does_not_start(namespace, node):
    def rights(account):
        table = namespace.kubectl("auth", "can-i", "--list", f"--as=system:serviceaccount:{namespace.name}:{account}")
        return {" ".join(line.split()) for line in table.splitlines()}

    install(node).process.end()
    anyones = rights("default")
    assert rights("oncoprop-orchestrator") - anyones == {"jobs.batch [] [] [create list watch deletecollection]"}
    assert rights("oncoprop-worker") == anyones

    namespace.kubectl("delete", "rolebinding", "oncoprop-orchestrator")
    process = node.start(namespace.pods("orchestrator")[0]).process
    assert process.wait() == 2
    assert 'cannot create resource "jobs"' in process.log.read_text()


def test_a_drivers_run_needs_no_job(namespace, node, client, study):
    arguments = ["rank", "--recipe=drivers", "--scores=scores.tsv", "--labels=labels.txt", "--symbols=none"]
    install(node)
    assert client.remote(study.ranking, *arguments) == study.ranking(*arguments)
    assert is_clean(namespace)


def test_groups_are_spread_over_a_job(namespace, node, client, study):
    install(node, shards=2)
    arguments = ["rank", "--maf=cohort.maf", "--reference=reference", "--by=arm"]
    run = client.oncoprop(*arguments, "--detach").strip()
    compute(node, "groups", 2)
    assert client.ranking(run) == study.ranking(*arguments)
    eventually(lambda: is_clean(namespace))
