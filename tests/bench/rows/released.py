"""The presets of version 0.1.0 in one call against that version, cold and warm"""
import json
import shutil
from pathlib import Path

from harness import Bench, Command, Failure, output_of

PEER = "fxbake-0.1.0"


def with_cache(folder: object, command: Command) -> Command:
    """Mesa's and NVIDIA's shader caches go there. Each run starts in an empty folder."""
    return ["env", f"MESA_SHADER_CACHE_DIR={folder}", f"__GL_SHADER_DISK_CACHE_PATH={folder}",
            *command]


def run(bench: Bench) -> None:
    if not shutil.which(PEER):
        raise Failure(f"{PEER} is not among the programs; tests/bench/run builds it")
    names = [row["name"] for row in json.loads(output_of(PEER, "list", "presets", "--json"))]
    commands: dict[str, Command] = {program: [program, "bake", *names, "-o", "{name}.png"]
                                    for program in ("fxbake", PEER)}
    kept = Path("cache").resolve()
    kept.mkdir()
    for command in commands.values():
        output_of(*with_cache(kept, command), "--out-dir", "first", "--force")
    for state, cache, ratio, seconds in (("cold", ".", 2, 5), ("warm", kept, 1.5, 1.5)):
        ours, theirs = bench.race(
            f"{len(names)} presets as sheets, {state}",
            {name: with_cache(cache, command) for name, command in commands.items()},
            min(bench.runs, 3))
        if bench.has_gpu:
            bench.target("seconds", ours.seconds, most=seconds)
        else:
            bench.target("times as fast", theirs.seconds / ours.seconds, least=ratio)
