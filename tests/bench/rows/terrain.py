"""How drawing terrain grows with its cells"""
import math
import random
from collections.abc import Mapping

from harness import Bench

SIDES = [16, 32, 64, 128, 256]
CELL = 4
FRAMES = 10


def land(cells: int) -> Mapping[str, object]:
    side = math.isqrt(cells)
    dice = random.Random(side)
    rows = ["".join(dice.choices(".sgr", k=side)) for _ in range(side)]
    grounds = [{"color": "navy", "waves": 0.2, "specular": 1}] + [
        {"cells": {"rows": "$map", "where": where}, "color": color, "rise": 2}
        for where, color in [("sgr", "wheat"), ("gr", "green"), ("r", "gray")]]
    return {"size": [CELL * side] * 2, "frames": FRAMES, "vars": {"map": rows}, "layers": [
        {"effect": "terrain", "params": {"grounds": grounds, "edge_noise": 2, "shadow_length": 16,
                                         "light_angle": "360 * progress"}}]}


def run(bench: Bench) -> None:
    results = bench.scaling(
        f"Terrain cells of {CELL}x{CELL} pixels, four types, for {FRAMES} frames",
        [side * side for side in SIDES], land)
    bench.target("time for four times the cells, times",
                 results[-1].seconds / results[-2].seconds, most=4.4)
