"""Full HD on a GPU against stock stb, and scaling over threads; needs no packages"""
from harness import Bench, Failure, Work, output_of

THREADS = (1, 2, 4, 8, 16)
FEW = 3  # runs of the commands that take many seconds


def scale(bench: Bench, title: str, work: Work, *options: str) -> None:
    results = bench.race(f"{title} by threads: {work}",
                         {f"-j {count}": work.ours(*options, "-j", count) for count in THREADS},
                         min(bench.runs, FEW))
    for result in results[1:]:
        output_of("diff", "--recursive", "--brief", results[0].folder, result.folder)
    print("  the bytes are the same")


def run(bench: Bench) -> None:
    if not bench.has_gpu:
        raise Failure("this row needs a GPU")
    work = Work("soft", 1920, 1080, 600)
    ours, stock, _ = bench.race(f"PNG sequence: {work}", {
        "fxbake": work.ours("-o", "f_%04d.png"),
        "stock stb, 16 threads": work.plain(threads=16),
        "floor: draw and read back": work.plain()}, min(bench.runs, FEW))
    bench.check_frames(ours.folder, stock.folder, work.frames)
    bench.target("seconds", ours.seconds, most=1)

    heavy = Work("heavy", 1920, 1080, 60)
    ours, fragment = bench.race(f"PNG sequence: {heavy}", {
        "fxbake": heavy.ours("-o", "f_%04d.png"),
        "as a fragment shader": heavy.plain(threads=16)}, min(bench.runs, FEW))
    bench.check_frames(ours.folder, fragment.folder, heavy.frames)
    bench.target("seconds", ours.seconds, most=0.4)

    scale(bench, "PNG sequence", work, "-o", "f_%04d.png")
    scale(bench, "Packed sheet", Work("soft", 512, 512, 240), "-o", "s.png", "--layout", "packed")
    work = Work("dense", 1920, 1080, 600)
    bench.race(f"MP4: {work}", {"fxbake": work.ours("-o", "clip.mp4"),
                                "floor: draw and read back": work.plain()}, min(bench.runs, FEW))
