"""H.264 against the pipe: each at its defaults, and both at the same settings"""
import math

from harness import Bench, Failure, Result, Work, output_of

WORK = Work("dense", 1280, 720, 300)


def psnr(result: Result, matrix: str) -> float:
    """Against the pipe's frames, converted to YUV with the matrix that the clip's maker uses."""
    graph = (f"[0]vflip,scale=out_color_matrix={matrix},format=yuv420p,settb=1,setpts=N[want];"
             "[1]settb=1,setpts=N[got];[got][want]psnr=stats_file=-:shortest=1")
    lines = output_of(*WORK.pipe("-i", "clip.mp4", "-lavfi", graph, "-f", "null", "-"),
                      folder=result.folder).splitlines()
    errors = [float(line.split(b"mse_avg:")[1].split()[0]) for line in lines]
    if len(errors) != WORK.frames:
        raise Failure(f"a clip has {len(errors)} frames, not {WORK.frames}")
    return 10 * math.log10(255 ** 2 * len(errors) / sum(errors))


def race(bench: Bench, title: str, our_options: list[str],
         pipe_options: list[str]) -> tuple[Result, Result, float]:
    ours, pipe, _ = bench.race(f"MP4, {title}: {WORK}", {
        "fxbake": WORK.ours("-o", "clip.mp4", *our_options),
        "pipe": WORK.pipe("-vf", "vflip", "-pix_fmt", "yuv420p", *pipe_options, "clip.mp4"),
        "floor: draw and read back": WORK.plain()})
    our_psnr, pipe_psnr = psnr(ours, "bt709"), psnr(pipe, "bt601")
    print(f"  PSNR: fxbake {our_psnr:.2f} dB, pipe {pipe_psnr:.2f} dB")
    if min(our_psnr, pipe_psnr) < 35:
        raise Failure("a clip does not show the shader's frames")
    return ours, pipe, pipe_psnr - our_psnr


def run(bench: Bench) -> None:
    ours, pipe, loss = race(bench, "defaults", [], [])
    bench.target("times as fast", pipe.seconds / ours.seconds, least=2)
    bench.target("dB below the pipe", loss, most=0.5)
    bench.target("times the bytes", ours.size() / pipe.size(), most=1.35)
    ours, pipe, _ = race(bench, "veryfast at crf 20", ["--codec-preset", "veryfast", "--crf", "20"],
                         ["-preset", "veryfast", "-crf", "20"])
    bench.target("times as fast", pipe.seconds / ours.seconds, least=1.3)
