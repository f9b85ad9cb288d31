"""200 small layers against one layer that fills their canvas"""
import json
from pathlib import Path

from harness import Bench, Command


def bake(name: str, layers: list[object]) -> Command:
    path = Path(f"{name}.json").resolve()
    path.write_text(json.dumps({"size": [1280, 640], "frames": 60, "layers": layers}))
    return ["fxbake", "bake", path, "-o", "-"]


def run(bench: Bench) -> None:
    rects = [[64 * (index % 20), 64 * (index // 20), 64, 64] for index in range(200)]
    whole, live, grouped, _ = bench.race("Layers on 1280x640, 60 frames", {
        "one canvas": bake("whole", [{"effect": "liquid"}]),
        "200 tiles": bake("live", [{"effect": "liquid", "rect": rect} for rect in rects]),
        "200 groups with a filter": bake("grouped", [
            {"rect": rect, "layers": [{"effect": "liquid"}, {"effect": "ripple"}]}
            for rect in rects]),
        "200 still tiles, one live": bake("still", [
            *({"effect": "noise", "rect": rect} for rect in rects),
            {"effect": "liquid", "rect": rects[0]}])})
    bench.target("200 tiles, in canvases", live.seconds / whole.seconds, most=4)
    bench.target("200 groups, in canvases", grouped.seconds / whole.seconds, most=20)
