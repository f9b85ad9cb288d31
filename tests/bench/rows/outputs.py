"""What each output, pack, --check and preview cost per pixel beyond drawing, worst first"""
import shutil
from pathlib import Path

from harness import Bench, Command, Work, output_of

WORKS = (Work("soft", 64, 64, 1000), Work("soft", 512, 512, 32), Work("soft", 3840, 2160, 2),
         Work("dense", 733, 411, 3))
OUTPUTS = (
    "f_%04d.png", "f_%04d.png --compression balanced", "f_%04d.png --compression small",
    "f_%04d.png --bleed 4",
    "s.png", "s.png --compression fast", "s.png --compression small", "s.png --normal-map alpha",
    "s.png --layout packed",
    "s.webp", "s.webp --compression fast", "s.webp --compression small", "s.tga",
    "s.dds", "s.dds --dds-format bc1", "s.dds --dds-format rgba", "s.dds --mipmaps",
    "c.mp4", "c.mp4 --codec hevc", "c.webm", "c.webm --codec vp8", "c.mov",
    "c.gif", "c.apng", "c.webp --animated",
)
RUNS = 1  # CPU time varies little, and the row has over a hundred commands


def commands_for(work: Work) -> dict[str, Command]:
    baked = Path("baked").resolve()
    shutil.rmtree(baked, ignore_errors=True)
    same, recompressed = baked / "same/f_%04d.png", baked / "recompressed/f_%04d.png"
    output_of(*work.ours("-o", same))
    output_of(*work.ours("-o", recompressed, "--compression", "balanced"))
    return {
        **{output: work.ours("-o", *output.split()) for output in OUTPUTS},
        "pack": ["fxbake", "pack", same.parent, "-o", "-"],
        "preview": ["fxbake", "preview", *work.ours("-o", "page.html")[2:]],
        "--check, the same bytes": work.ours("-o", same, "--check"),
        "--check, the same pixels": work.ours("-o", recompressed, "--check"),
    }


def run(bench: Bench) -> None:
    for work in WORKS:
        bench.heading(f"Outputs: {work}")
        commands = commands_for(work)
        raw, *results = bench.measure({"raw": work.ours("-o", "-"), **commands}, RUNS)
        pixels = work.width * work.height * work.frames
        print(f"  raw frames take {raw.cpu * 1e9 / pixels:.1f} ns of CPU a pixel, "
              f"and {raw.peak / 1e6:.0f} MB")
        print(f"  {'':36}{'ns more':>9}{'seconds':>9}{'bytes':>14}{'peak MB':>9}")
        costs = {name: (result.cpu - (0 if name == "pack" else raw.cpu), result)  # it draws nothing
                 for name, result in zip(commands, results)}
        for name, (cpu, result) in sorted(costs.items(), key=lambda item: -item[1][0]):
            print(f"  {name:36}{cpu * 1e9 / pixels:9.1f}{result.seconds:9.3f}"
                  f"{result.size():14,}{result.peak / 1e6:9.0f}", flush=True)
