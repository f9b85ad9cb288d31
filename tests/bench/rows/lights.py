"""How drawing grows with the number of lights"""
from collections.abc import Mapping

from harness import Bench

COUNTS = [1, 4, 16, 64, 256]
FRAMES = 20


def hall(count: int, overhead: bool) -> Mapping[str, object]:
    pillars = {"effect": "image", "params": {"fit": "tile", "image": {
        "rect": [0, 0, 32, 32], "layers": [{"effect": "shape", "rect": [12, 12, 8, 8]}]}}}
    # 97 is odd, so the lights spread over all 256 gaps between the pillars.
    gaps = [(index * 97 + 136) % 256 for index in range(count)]
    lights = [{"position": [gap % 16 * 32, gap // 16 * 32], "radius": 64, "wander": 4,
               "overhead": overhead} for gap in gaps]
    return {"size": [512, 512], "frames": FRAMES, "layers": [
        {"effect": "noise"},
        {"effect": "lighting", "params": {"occluder": pillars, "lights": lights}}]}


def run(bench: Bench) -> None:
    for kind, overhead in [("overhead", True), ("with soft shadows", False)]:
        results = bench.scaling(f"Lights of radius 64, {kind}, at 512x512 for {FRAMES} frames",
                                COUNTS, lambda count: hall(count, overhead))
        bench.target("time for four times the lights, times",
                     results[-1].seconds / results[-2].seconds, most=4.4)
