"""workflow.py YAML ARTIFACTS: runs a GitHub workflow on the current folder, as its repository.

Each job starts in an empty folder, on a system without fxbake. An action, key or expression that
is not imitated here is an error, so nothing in the workflow is passed over.
"""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

ARTIFACTS = Path(sys.argv[2])


def checkout(folder: Path) -> None:
    shutil.copytree(".", folder, dirs_exist_ok=True)


def upload(folder: Path, name: str, path: str, include_hidden_files: bool = False) -> None:
    (ARTIFACTS / name).mkdir(parents=True)
    if (folder / path).is_file():
        shutil.copy(folder / path, ARTIFACTS / name)
    else:
        hidden = None if include_hidden_files else shutil.ignore_patterns(".*")
        shutil.copytree(folder / path, ARTIFACTS / name, ignore=hidden, dirs_exist_ok=True)


def download(folder: Path, pattern: str, path: str) -> None:
    for artifact in ARTIFACTS.glob(pattern):
        shutil.copytree(artifact, folder / path / artifact.name)


ACTIONS: dict[str, Any] = {
    "actions/checkout@v4": checkout,
    "actions/upload-artifact@v4": upload,
    "actions/download-artifact@v4": download,
}


def run_steps(steps: list[dict[str, Any]], machine: Path) -> bool:
    folder = machine / "work"
    folder.mkdir()
    env = os.environ | {"SYSTEM": str(machine), "PATH": f"{machine}/usr/bin:{os.environ['PATH']}"}
    state = "success()"
    for step in steps:
        assert step.keys() <= {"if", "run", "uses", "with"}, step
        assert step.get("if") in (None, "failure()"), step
        if step.get("if", "success()") != state:
            continue
        if "uses" in step:
            inputs = {key.replace("-", "_"): value for key, value in step.get("with", {}).items()}
            ACTIONS[step["uses"]](folder, **inputs)
        elif subprocess.call(["sh", "-ec", step["run"]], cwd=folder, env=env):
            state = "failure()"
    return state == "success()"


def run_job(job: dict[str, Any]) -> None:
    assert job.keys() <= {"needs", "runs-on", "container", "strategy", "steps"}, job
    matrix = job.get("strategy", {}).get("matrix", {})
    for values in itertools.product(*matrix.values()):
        steps = yaml.safe_dump(job["steps"], width=sys.maxsize)
        for key, value in zip(matrix, values):
            steps = steps.replace("${{ matrix." + key + " }}", str(value))
        assert "${{" not in steps, steps
        with tempfile.TemporaryDirectory() as machine:
            if not run_steps(yaml.safe_load(steps), Path(machine)):
                sys.exit("A step failed.")


jobs = yaml.safe_load(sys.argv[1])["jobs"]
for before, job in zip([None, *jobs], jobs.values()):
    assert job.get("needs") == before, "jobs run in order here, so each must need the one before"
    run_job(job)
