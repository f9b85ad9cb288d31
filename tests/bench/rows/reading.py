"""Reading documents of two sizes, where ten times the input should cost ten times the time"""
import json
from collections.abc import Callable
from pathlib import Path

from harness import Bench, Command

Document = dict[str, object]


def named(count: int) -> list[Document]:
    return [{"effect": "shape", "name": f"a{i}"} for i in range(count)]


def layers(count: int) -> Document:
    return {"layers": [{"effect": "shape", "rotation": f"{i} * t"} for i in range(count)]}


def variables(count: int) -> Document:
    return {"vars": {f"a{i}": f"{i} * t" for i in range(count)},
            "layers": [{"effect": "shape", "rotation": f"a{i}"} for i in range(count)]}


def keys(count: int) -> Document:
    track = [{"t": i, "value": i} for i in range(count)]
    return {"layers": [{"effect": "shape", "rotation": {"keys": track}}]}


def variants(count: int) -> Document:
    return {"layers": named(8), "variants": {f"v{i}": {"a0.radius": i} for i in range(count)}}


def sets(count: int) -> Document:
    return {"layers": named(count), "variants": {"v": {f"a{i}.radius": 1 for i in range(count)}}}


def records(count: int) -> Document:
    balls = [{"position": [i, "t"]} for i in range(count)]
    return {"layers": [{"effect": "metaballs", "params": {"balls": balls}}] * 8}


def merges(count: int) -> Document:
    Path(f"base{count}.json").write_text(json.dumps({"layers": [{"layers": named(count)}]}))
    return {"extends": f"base{count}.json",
            "layers": [{"name": f"a{i}", "opacity": 0.5} for i in range(count)]}


def members(count: int) -> Document:
    document: Document = {"vars": {"table": {f"a{i}": i for i in range(count)}}}
    Path(f"table{count}.json").write_text(json.dumps(document))
    return {**document, "extends": f"table{count}.json"}


KINDS: dict[str, tuple[Callable[[int], Document], int]] = {
    "layers": (layers, 400), "vars": (variables, 400), "keyframes": (keys, 20_000),
    "variants": (variants, 400), "sets, each of its own layer": (sets, 400),
    "records in a list": (records, 400), "layers that extends merges": (merges, 400),
    "members of one object": (members, 20_000)}


def run(bench: Bench) -> None:
    for title, (document, small) in KINDS.items():
        commands: dict[str, Command] = {}
        for count in (small, 10 * small):
            path = Path(f"reading{count}.json").resolve()
            path.write_text(json.dumps({"size": [8, 8], "frames": 1, **document(count)}))
            # An unknown clip is found only once all is read, and before a device starts.
            commands[f"{count:,}"] = [
                "sh", "-c", 'fxbake bake "$0" -o - --clip "?" 2>&1 | grep -q "no clip"', path]
        few, many = bench.race(f"Reading {title}", commands)
        bench.target("times the time", many.seconds / few.seconds, most=15)
