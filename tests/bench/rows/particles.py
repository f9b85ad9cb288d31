"""How particles scale with their number, and a late frame against an early one"""
import json
from collections.abc import Mapping
from pathlib import Path

from harness import Bench, Command

COUNTS = [10_000, 100_000, 1_000_000]
STEADY: dict[str, object] = {
    "life": 0.25, "speed": 900, "speed_variation": 1, "gravity": 200, "drag": 1, "size": 3}
CHANGES: dict[str, dict[str, object]] = {
    "steady": {},
    "animated": {"position": ["256 + 60 * sin(t)", 256], "rate": "200000 * (1 + 0.01 * sin(t))"}}


def stream(count: int, changes: Mapping[str, object], **settings: object) -> dict[str, object]:
    params: dict[str, object] = {**STEADY, "rate": count * 4, **changes}
    return {"size": [512, 512], **settings, "layers": [{"effect": "particles", "params": params}]}


def ten_frames(path: Path, first: int) -> Command:
    return ["fxbake", "bake", path, "--range", f"{first}-{first + 9}", "-o", "-"]


def run(bench: Bench) -> None:
    few, some, many = bench.scaling("Live particles, 512x512, 4 frames", COUNTS,
                                    lambda count: stream(count, {}, start=1, frames=4))
    early = (some.seconds - few.seconds) / (COUNTS[1] - COUNTS[0])
    late = (many.seconds - some.seconds) / (COUNTS[2] - COUNTS[1])
    bench.target("a particle's cost above 100,000, times its cost below", late / early, most=1.3)

    for name, changes in CHANGES.items():
        path = Path(f"{name}.json").resolve()
        path.write_text(json.dumps(stream(50_000, changes, frames=10_010)))
        first, last = bench.race(f"50,000 particles, {name} emitter, 10 frames", {
            "from frame 10": ten_frames(path, 10), "from frame 10,000": ten_frames(path, 10_000)})
        bench.target("the late frames' time, times the early ones'",
                     last.seconds / first.seconds, most=1.2)
