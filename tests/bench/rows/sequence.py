"""Three PNG sequences against the tuned pipe"""
from statistics import geometric_mean

from harness import Bench, Work


def run(bench: Bench) -> None:
    ratios = []
    for shader in ("flat", "dense", "soft"):
        work = Work(shader, 512, 512, 240)
        ours, pipe, _ = bench.race(f"PNG sequence: {work}", {
            "fxbake": work.ours("-o", "f_%04d.png"),
            "tuned pipe": work.tuned_pipe(),
            "floor: draw and read back": work.plain()})
        bench.check_frames(ours.folder, pipe.folder, work.frames)
        ratios.append(pipe.seconds / ours.seconds)
        bench.target("times as fast", ratios[-1], least=2)
        bench.target("times the bytes", ours.size() / pipe.size(), most=1)
    bench.heading("PNG sequences, geometric mean")
    bench.target("times as fast", geometric_mean(ratios), least=2.5)
