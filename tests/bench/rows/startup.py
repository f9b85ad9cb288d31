"""One small frame against a bare EGL context and one draw"""
from harness import Bench, Work


def run(bench: Bench) -> None:
    work = Work("soft", 64, 64, 1)
    ours, bare, written = bench.race("Start-up: one 64x64 frame", {
        "fxbake": work.ours("-o", "f_%04d.png"),
        "bare context, one draw": work.plain(),
        "the same, writing a PNG": work.plain(threads=1)})
    bench.check_frames(ours.folder, written.folder, 1)
    bench.target("times the bare context's time", ours.seconds / bare.seconds, most=1.5)
