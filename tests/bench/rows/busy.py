"""The same three sequences as `sequence`, beside four busy processes"""
import subprocess
from statistics import geometric_mean

from harness import Bench, Work


def run(bench: Bench) -> None:
    others = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(4)]
    ratios = []
    try:
        for shader in ("flat", "dense", "soft"):
            work = Work(shader, 512, 512, 240)
            ours, pipe = bench.race(f"PNG sequence on a busy machine: {work}", {
                "fxbake": work.ours("-o", "f_%04d.png"), "tuned pipe": work.tuned_pipe()})
            ratios.append(pipe.seconds / ours.seconds)
    finally:
        for other in others:
            other.kill()
            other.wait()
    bench.heading("PNG sequences on a busy machine, geometric mean")
    bench.target("times as fast", geometric_mean(ratios), least=2)
