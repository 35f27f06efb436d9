"""Decision time, compile time and memory as a policy grows, beside Cedar, a Rego scan and 0.1.0.

Decisions are timed in interleaved rounds, so that a slow moment of the machine falls on all alike.
Sizes that are given as arguments replace the usual ones, and then no plot is written.
"""

import http.client
import json
import multiprocessing
import os
import socket
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
from first_release import source_of_first_release
from policies import policy_text, requests

from handrail import Bundle, Judge, Request, open_opa
from handrail.compiler.bundle import POLICY_DATA
from handrail.compiler.profile import Profile
from handrail.model.binary import find_opa
from handrail.opa.cache import CacheKey, PolicyCache
from handrail.opa.inputs import inputs_known_to
from handrail.opa.project import Project

STARTER = 400
SIZES = (10, 100, STARTER, 1_000, 10_000, 100_000)
BUILDS = 3
ROUNDS = 10
REQUESTS = 2_000
WORKSPACES = 20
ROOT = Path(__file__).parent.parent
PLOT = ROOT / "docs" / "images" / "scale.svg"
EMBEDDED, JUDGE, SERVER, OLD_SERVER = "Embedded", "Judge.decide", "OPA server", "0.1.0 on a server"
CEDAR, SCAN = "Cedar", "Rego scan"


class Server:
    """Stock OPA with default settings, asked over one open connection."""

    def __init__(self, stack, bundle, rule):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = listener.getsockname()
        started = time.perf_counter()
        options = ["--skip-version-check", "--log-level=error", f"--addr=127.0.0.1:{address[1]}"]
        process = psutil.Popen(
            [find_opa(), "run", "--server", "--bundle", bundle, *options], stderr=subprocess.DEVNULL
        )
        stack.callback(process.kill)
        while not any(link.status == "LISTEN" for link in process.net_connections()):
            time.sleep(0.005)
        self.load_seconds = time.perf_counter() - started
        self.process, self.rule = process, rule
        self.connection = http.client.HTTPConnection(*address)
        self.peak_megabytes = 0
        self._idle_seconds = sum(process.cpu_times()[:2])

    @property
    def cpu_seconds(self):
        """What the server has used since it loaded the bundle."""
        return sum(self.process.cpu_times()[:2]) - self._idle_seconds

    def decide(self, body):
        self.connection.request("POST", f"/v1/data/{self.rule}", body)
        answer = self.connection.getresponse().read()
        assert b'"result"' in answer and b'"error"' not in answer, answer

    def note_memory(self):
        self.peak_megabytes = max(self.peak_megabytes, self.process.memory_info().rss >> 20)


def build(size, folder):
    """Seconds and peak megabytes of the whole `handrail build` process."""
    policy = folder / f"{size}.handrail"
    policy.write_text(policy_text(size))
    started = time.perf_counter()
    command = [sys.executable, "-m", "handrail", "build", policy, "-o", folder / f"{size}.tar.gz"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss >> 10


def body(given):
    return json.dumps({"input": given}).encode()


def build_with_first_release(size, folder):
    source, output = source_of_first_release(folder), folder / f"first{size}.tar.gz"
    command = [sys.executable, "-m", "handrail", "build", folder / f"{size}.handrail", "-o", output]
    subprocess.run(command, cwd=source, stdout=subprocess.DEVNULL, check=True)
    return output


def read_bundle(path):
    with tarfile.open(path) as tar:
        files = {member.name: tar.extractfile(member).read() for member in tar}
    return Bundle(files, Profile.from_json(json.loads(files[POLICY_DATA])["profile"]))


def contenders(stack, size, folder):
    """For each engine, how to ask it and what to ask."""
    import peers  # not at the top, which would add Cedar to the memory of the workspaces

    asked = requests(size, REQUESTS)
    few = asked[: max(2 * ROUNDS, min(REQUESTS, 1_000_000 // size))]  # the peers slow with size
    path, scan = folder / f"{size}.tar.gz", folder / f"scan{size}.tar.gz"
    Bundle(peers.scan_files(size), None).write(scan)
    judge = Judge(stack.enter_context(open_opa()), read_bundle(path))
    judge.opa.serve(judge.bundle)
    parsed = list(map(Request.parse, asked))
    inputs = list(map(judge.input_for, parsed))
    found = {
        EMBEDDED: (judge.opa, inputs),
        JUDGE: (judge, parsed),
        SERVER: (Server(stack, path, "handrail/decision"), list(map(body, inputs))),
        CEDAR: (peers.Cedar(size), list(map(peers.Cedar.request, few))),
        SCAN: (Server(stack, scan, "scan/decision"), [body(peers.scan_input(r)) for r in few]),
    }
    if size == STARTER:
        old = build_with_first_release(size, folder)
        profile = read_bundle(old).profile
        questions = [body(inputs_known_to(profile, given)[0]) for given in inputs]
        found[OLD_SERVER] = Server(stack, old, "handrail/decision"), questions
    return found


def workspaces_megabytes(folder):
    """Return the memory of a process that holds what a gate holds for many busy workspaces."""
    import handrail.hooks.answers  # noqa: F401

    os.environ["XDG_CONFIG_HOME"] = str(folder)
    with PolicyCache() as cache:
        for seed in range(WORKSPACES):
            policy = folder / f"workspace{seed}" / "policy.handrail"
            policy.parent.mkdir()
            policy.write_text(policy_text(STARTER, seed))
            for request in map(Request.parse, requests(STARTER, 300, seed)):
                key = CacheKey(Project(policy, policy.parent))
                cache.consult(key, lambda judge, request=request: judge.decide(request))
        this = psutil.Process()
        return sum(p.memory_info().rss for p in (this, *this.children(recursive=True))) >> 20


def medians(engines):
    times = {key: [] for key in engines}
    for turn in range(ROUNDS):
        for key, (engine, questions) in engines.items():
            # In this process CPU time is the whole cost, and a busy machine adds nothing to it.
            clock = time.perf_counter if isinstance(engine, Server) else time.thread_time
            for question in questions[turn::ROUNDS]:
                started = clock()
                engine.decide(question)
                times[key].append(1000 * (clock() - started))
            if isinstance(engine, Server):
                engine.note_memory()
    return {key: statistics.median(values) for key, values in times.items()}


def plot(milliseconds):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name in (EMBEDDED, SERVER, CEDAR, SCAN):
        axes.loglog(SIZES, [milliseconds[name, size] for size in SIZES], marker="o", label=name)
    axes.set(xlabel="rules in the policy", ylabel="median decision, ms")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


def figures(ms, builds, engines):
    """Yield a label, what was measured and the target, for the sizes that were run."""

    def faster(name, than, size):
        return f"{ms[than, size] / ms[name, size]:.1f}×"

    for name, size, target in [
        (EMBEDDED, STARTER, 2),
        (EMBEDDED, 10_000, 40),
        (JUDGE, STARTER, 1),
        (JUDGE, 10_000, 20),
    ]:
        if size in builds:
            label = f"{name}, faster than Cedar at {size:,}"
            yield label, faster(name, CEDAR, size), f"at least {target}×"
    if STARTER in builds:
        yield "A server, faster than 0.1.0", faster(SERVER, OLD_SERVER, STARTER), "at least 1.7×"
        new, old = (engines[name, STARTER][0].cpu_seconds for name in (SERVER, OLD_SERVER))
        yield "The same by the server's CPU time", f"{old / new:.1f}×", "at least 1.7×"
    if 10_000 in builds:
        yield "A server, faster than the scan", faster(SERVER, SCAN, 10_000), "at least 15×"
        yield "Compiling 10,000 rules", f"{builds[10_000][0]:.1f} s", "under 3 s"
    if {10, 10_000, 100_000} <= builds.keys():
        for name in (EMBEDDED, SERVER):
            growth = ms[name, 100_000] / ms[name, 10]
            yield f"{name}, at 100,000 rules against 10", f"{growth:.2f}×", "at most 2×"
        largest = engines[SERVER, 100_000][0]
        growth = builds[100_000][0] / builds[10_000][0]
        yield "Compiling ten times as many", f"{growth:.1f}×", "at most 12×"
        yield "Their peak memory", f"{builds[100_000][1]} MB", "under 2 GB"
        yield "OPA loading 100,000 rules", f"{largest.load_seconds:.1f} s", "under 2 s"
        yield "OPA holding them", f"{largest.peak_megabytes} MB", "at most 600 MB"


def main(sizes):
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch)
        builds = {
            size: statistics.median_low(build(size, folder) for _ in range(BUILDS))
            for size in sizes
        }
        engines = {
            (name, size): contender
            for size in sizes
            for name, contender in contenders(stack, size, folder).items()
        }
        ms = medians(engines)
        print("| Median decision, ms |", " | ".join(f"{size:,} rules" for size in sizes), "|")
        for name in dict.fromkeys(name for name, _ in engines):
            cells = (f"{ms[name, size]:.2f}" if (name, size) in ms else "" for size in sizes)
            print(f"| {name} |", " | ".join(cells), "|")
        for row in figures(ms, builds, engines):
            print("|", " | ".join(row), "|")
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            megabytes = pool.apply(workspaces_megabytes, [folder])
        print(f"| Memory for {WORKSPACES} workspaces | {megabytes} MB | under 150 MB |")
    if sizes == SIZES:
        plot(ms)


if __name__ == "__main__":
    main(tuple(map(int, sys.argv[1:])) or SIZES)
