#!/usr/bin/env python3
"""Tests array.sh on a real one-node Slurm, which it starts on loopback and stops again.

It needs root, and Debian's packages slurmctld, slurmd, slurm-client, munge and iproute2.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

HERE = Path(__file__).resolve().parent
PROGRAMS = ["slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare"]
# In these namespaces the daemons reach no other host or cluster, and none outlives the test.
ISOLATED = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--fork", "--kill-child"]
PATIENCE = 300
ENDLESS = 'kind = "queens"\n[given]\nn = 30\n[solve]\nwant = "count"\n'
QUEENS = {12: 14_200, 13: 73_712, 14: 365_596, 15: 2_279_184, 16: 14_772_512}


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout.strip()


def wait_until(what: str, has_happened: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not has_happened():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain until {what}")
        time.sleep(0.05)


@contextmanager
def daemon(folder: Path, name: str, *arguments: str) -> Iterator[None]:
    log = folder / f"{name}.log"
    with log.open("w") as sink:
        process = subprocess.Popen([name, *arguments], stdout=sink, stderr=sink)
    try:
        yield
    except BaseException:
        print(f"--- {name}", *log.read_text().splitlines()[-15:], sep="\n", file=sys.stderr)
        raise
    finally:
        process.terminate()
        process.wait()


@contextmanager
def slurm(folder: Path) -> Iterator[None]:
    socket.sethostname("localhost")
    output("ip", "link", "set", "lo", "up")
    # Address look-up fails on a machine whose only address is 127.0.0.1.
    output("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    settings, key = folder / "slurm.conf", folder / "munge.key"
    settings.write_text((HERE / "slurm.conf").read_text().replace("@DIR@", str(folder)))
    os.environ["SLURM_CONF"] = str(settings)
    folder.chmod(0o755)
    (folder / "state").mkdir()
    (folder / "spool").mkdir()
    key.touch(0o600)
    key.write_bytes(os.urandom(128))
    places = {"key-file": "key", "socket": "sock", "pid-file": "pid", "seed-file": "seed"}
    munge = [f"--{option}={folder}/munge.{ending}" for option, ending in places.items()]
    with ExitStack() as daemons:
        daemons.enter_context(daemon(folder, "munged", "--foreground", *munge))
        wait_until("munge listens", (folder / "munge.sock").exists)
        daemons.enter_context(daemon(folder, "slurmctld", "-D"))
        daemons.enter_context(daemon(folder, "slurmd", "-D"))
        wait_until("the node is idle", lambda: output("sinfo", "-h", "-o", "%t") == "idle")
        yield


def submit(tasks: str, *arguments: str) -> str:
    return output("sbatch", "--parsable", f"--array={tasks}", HERE / "array.sh", *arguments)


def wait_for_queue() -> None:
    wait_until("the queue is empty", lambda: not output("squeue", "-h"))


def kill(task: str) -> None:
    subprocess.run(["scancel", "--batch", "--signal=KILL", task], check=False)


def merge(folder: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["GORDIAN"], "merge", *map(str, Path(folder).iterdir())]
    return subprocess.run(command, check=False, text=True, capture_output=True)


def merged(folder: str) -> list[dict[str, Any]]:
    run = merge(folder)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_a_list_is_that_of_the_unsplit_run() -> None:
    question = ["solve", "queens", "--all", "--sort"]
    submit("1-4", "4", "list", *question)
    wait_for_queue()
    whole = json.loads(output(os.environ["GORDIAN"], *question, "--json"))
    [joined] = merged("list")
    assert (joined["count"], joined["solutions"]) == (92, whole["solutions"])


def test_a_killed_part_of_a_count_is_refused_until_it_runs_again() -> None:
    # The board grows until a task lasts long enough to be killed.
    for n, count in QUEENS.items():
        results = f"count-{n}"
        arguments = ["3", results, "solve", "queens", "--count", "--set", f"n={n}"]
        job = submit("1-3", *arguments)
        wait_until("task 2 runs", Path(results, "2-of-3.json").exists)
        kill(f"{job}_2")
        wait_for_queue()
        refusal = merge(results)
        if refusal.returncode != 0:
            assert refusal.returncode == 2 and "2/3" in refusal.stderr, refusal.stderr
            submit("2", *arguments)
            wait_for_queue()
            assert merged(results)[0]["count"] == count
            return
    raise AssertionError("every task ended before it could be killed")


def test_a_killed_part_of_a_batch_goes_on_where_it_was() -> None:
    puzzles = [Path(f"puzzles/{count:02}.toml") for count in range(1, 31)]
    puzzles[0].parent.mkdir()
    for count, puzzle in enumerate(puzzles, 1):
        puzzle.write_text(f'[find]\nx = "1..{count}"\n[solve]\nwant = "count"\n')
    # The fourth puzzle of task 2 holds it up.
    stuck, quick = puzzles[10], puzzles[10].read_text()
    stuck.write_text(ENDLESS)
    arguments = ["3", "batch", "batch", "puzzles"]
    job, part = submit("1-3", *arguments), Path("batch/2-of-3.jsonl")
    wait_until("task 2 is stuck", lambda: part.exists() and part.read_text().count("\n") == 3)
    kill(f"{job}_2")
    wait_for_queue()
    refusal, before = merge("batch"), part.read_text()
    assert refusal.returncode == 2 and "2/3 is unfinished" in refusal.stderr, refusal.stderr

    stuck.write_text(quick)
    submit("2", *arguments)
    wait_for_queue()
    assert part.read_text().startswith(before)
    results = [(result["file"], result["count"]) for result in merged("batch")]
    assert results == [(str(puzzle), count) for count, puzzle in enumerate(puzzles, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gordian", type=Path, help="the binary to test")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    os.environ["GORDIAN"] = str(args.gordian.resolve(strict=True))
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        parser.error(f"not installed: {', '.join(missing)}")
    if os.geteuid() != 0:
        parser.error("Slurm's daemons need root")
    if not args.isolated or os.getpid() != 1:
        os.execvp(ISOLATED[0], [*ISOLATED, sys.executable, *sys.argv, "--isolated"])
    with TemporaryDirectory() as folder, chdir(folder), slurm(Path(folder)):
        for test in (
            test_a_list_is_that_of_the_unsplit_run,
            test_a_killed_part_of_a_count_is_refused_until_it_runs_again,
            test_a_killed_part_of_a_batch_goes_on_where_it_was,
        ):
            test()
            print("ok", test.__name__, flush=True)


if __name__ == "__main__":
    main()
