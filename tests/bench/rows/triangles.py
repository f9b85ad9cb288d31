"""How reading and drawing a model grow with its triangles"""
import math
from pathlib import Path

from harness import Bench

COUNTS = [1_000, 10_000, 100_000, 1_000_000]
FRAMES = 10


def write_torus(triangles: int) -> Path:
    """An OBJ with no normals, so that the reader has the most to do."""
    around = round(math.sqrt(triangles / 2))
    across = triangles // 2 // around
    path = Path(f"torus{triangles}.obj")
    with path.open("w") as obj:
        for i in range(around):
            for j in range(across):
                ring, tube = math.tau * i / around, math.tau * j / across
                radius = 2 + math.cos(tube)
                obj.write(f"v {radius * math.cos(ring):.5f} {math.sin(tube):.5f} "
                          f"{radius * math.sin(ring):.5f}\n")
        for i in range(around):
            for j in range(across):
                corners = [(i + di) % around * across + (j + dj) % across + 1
                           for di, dj in [(0, 0), (0, 1), (1, 1), (1, 0)]]
                obj.write(f"f {' '.join(map(str, corners))}\n")
    return path


def run(bench: Bench) -> None:
    results = bench.scaling(
        f"Triangles: a turning torus, read and drawn at 512x512 for {FRAMES} frames", COUNTS,
        lambda count: {"size": [512, 512], "frames": FRAMES, "layers": [
            {"effect": "model", "params": {"file": str(write_torus(count)), "yaw": "90 * t"}}]})
    bench.target("time for ten times the triangles, times",
                 results[-1].seconds / results[-2].seconds, most=11)
