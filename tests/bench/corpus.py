"""Bakes every shader under a folder, in any dialect, with its defaults and with test cards for
its images. Reports how many bake, how many of those are blank, and why the rest fail. A transition
also fails unless its first and last frames are exactly its two images."""
import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import corpus_wiring

FRAMES, SHOWN_FRAME, FPS = 4, 2, 2
ENTRY = re.compile(r'\b(main|mainImage|transition)\s*\(|\btechnique\w*\s|TECHNIQUE|"renderpass"'
                   r"|shader_type\s+canvas_item")
OTHER_TAB = re.compile(r"(buf(fer)?[ ._-]*[a-d]|cube[ ._-]*a|common|sound)$", re.IGNORECASE)
UNSET_IMAGE = re.compile(r'^  (\w+)  image(?!, default ")', re.MULTILINE)
SUFFIXES = {".frag", ".fs", ".fsh", ".fx", ".gdshader", ".glsl", ".hlsl", ".json"}


@dataclass(frozen=True)
class Result:
    path: Path
    problem: str = ""
    is_blank: bool = False  # every frame is one colour
    picture: bytes = b""


def find_shaders(paths: list[Path]) -> list[Path]:
    """Leaves out include files, and the tabs that a Shadertoy image brings with it."""
    def is_shader(path: Path) -> bool:
        if path.suffix.lower() not in SUFFIXES or not path.is_file():
            return False
        text = path.read_text(errors="replace")
        is_other_tab = "mainImage" in text and OTHER_TAB.search(path.stem)
        return bool(ENTRY.search(text)) and not is_other_tab

    return [found for path in paths
            for found in (sorted(filter(is_shader, path.rglob("*"))) if path.is_dir() else [path])]


def test_card(index: int, width: int, height: int) -> bytes:
    """Opaque. The first is a ramp with a yellow mark at its top left; the second is chequered."""
    def color(x: int, y: int) -> tuple[int, int, int]:
        u, v = x / width, y / height
        if index:
            return (30, int(60 + 150 * u), 230) if (int(u * 6) + int(v * 4)) % 2 else (0, 20, 60)
        if 0.1 < u < 0.3 and 0.1 < v < 0.35:
            return 255, 240, 40
        if math.hypot(u - 0.6, v - 0.6) < 0.2:
            return 20, 20, 20
        return int(255 * u), int(200 * v), 90

    return b"".join(bytes((*color(x, y), 255)) for y in range(height) for x in range(width))


class Baker:
    def __init__(self, folder: Path, width: int, height: int, timeout: float) -> None:
        self.size, self.timeout, self.folder = [width, height], timeout, folder
        self.cards = [test_card(index, width, height) for index in range(2)]
        self.card_paths = [str(self.save(f"card{i}", card)) for i, card in enumerate(self.cards)]

    def save(self, name: str, rgba: bytes) -> Path:
        path = self.folder / f"{name}.png"
        subprocess.run(["convert", "-size", "{}x{}".format(*self.size), "-depth", "8", "rgba:-",
                        f"png32:{path}"], input=rgba, check=True)
        return path

    def fxbake(self, *arguments: str, document: object = None) -> bytes:
        return subprocess.run([os.environ["FXBAKE"], *arguments], capture_output=True, check=True,
                              input=json.dumps(document).encode(), timeout=self.timeout).stdout

    def show(self, path: Path) -> str | None:
        try:
            return self.fxbake("show", str(path)).decode(errors="replace")
        except subprocess.SubprocessError:
            return None

    def bake(self, path: Path) -> Result:
        try:
            shown = self.fxbake("show", str(path.resolve())).decode(errors="replace")
            images = UNSET_IMAGE.findall(shown)
            cards = {name: self.card_paths[min(i, 1)] for i, name in enumerate(images)}
            raw = self.fxbake("bake", "-", "-o", "-", "--quiet", document={
                "size": self.size, "frames": FRAMES, "fps": FPS,
                "layers": [{"effect": str(path.resolve()), "params": cards}]})
        except subprocess.TimeoutExpired:
            return Result(path, f"error: it took over {self.timeout:g} s")
        except subprocess.CalledProcessError as error:
            lines = error.stderr.decode(errors="replace").strip().splitlines()
            errors = [line for line in lines if "error: " in line]
            return Result(path, errors[-1] if errors else f"error: exit status {error.returncode}")
        step = len(self.cards[0])
        frames = [raw[i * step:(i + 1) * step] for i in range(FRAMES)]
        if images[:2] == ["from", "to"] and [frames[0], frames[-1]] != self.cards:
            return Result(path, "error: an end frame is not its image")
        is_blank = all(frame == frame[:4] * (step // 4) or not any(frame[3::4]) for frame in frames)
        return Result(path, is_blank=is_blank, picture=frames[SHOWN_FRAME])

    def write_sheet(self, results: list[Result], sheet: Path) -> None:
        cells = []
        for i, result in enumerate(results):
            name = result.path.parent.name if result.path.stem == "Image" else result.path.stem
            picture = result.picture or b"\xff\x00\xff\xff" * (len(self.cards[0]) // 4)
            label = re.sub(r"[^\w .-]", "_", name)[:self.size[0] // 5]
            cells += ["-label", label, str(self.save(str(i), picture))]
        style = ["-font", "DejaVu-Sans", "-pointsize", "9", "-background", "#555", "-fill", "white"]
        # Its threads spend longer waiting on each other than drawing such small cells.
        subprocess.run(["montage", "-limit", "thread", "1", *style, *cells, "-geometry", "+2+2",
                        str(sheet)], check=True)


def report(results: list[Result]) -> float:
    """Returns the share that baked, in percent."""
    by_kind = defaultdict(list)
    for result in results:
        if result.problem:
            kind = re.sub(r"""[`'"][^'"]*['"]|\d+""", "_", result.problem.partition("error: ")[2])
            by_kind[kind].append(result)
        elif result.is_blank:
            print(f"blank: {result.path}")
    for kind, failures in sorted(by_kind.items(), key=lambda item: -len(item[1])):
        print(f"{len(failures)} failed: {kind}")
        for result in failures:
            print(f"    {result.path}\n        {result.problem}")
    baked = sum(not result.problem for result in results)
    blank = sum(result.is_blank for result in results)
    share = 100 * baked / len(results)
    print(f"{baked} of {len(results)} baked ({share:.1f}%), {blank} of them blank")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/bench/corpus", description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER_OR_FILE")
    parser.add_argument("--size", nargs=2, type=int, default=[96, 64], metavar=("W", "H"))
    parser.add_argument("--sheet", type=Path, help="write a contact sheet; failures are magenta")
    parser.add_argument("--require", type=float, default=0, metavar="PERCENT",
                        help="exit with 1 if fewer bake")
    parser.add_argument("--wiring", action="store_true", help=corpus_wiring.__doc__)
    parser.add_argument("--timeout", type=float, default=300, help="seconds for each shader")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    shaders = find_shaders(options.paths)
    if not shaders:
        parser.error("there are no shaders there")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        baker = Baker(Path(folder), options.size[0], options.size[1], options.timeout)
        if options.wiring:
            verdicts = pool.map(lambda path: corpus_wiring.judge(path, baker.show), shaders)
            corpus_wiring.report(shaders, list(verdicts))
            return 0
        results = list(pool.map(baker.bake, shaders))
        share = report(results)
        if options.sheet:
            baker.write_sheet(results, options.sheet)
    return int(share < options.require)


if __name__ == "__main__":
    sys.exit(main())
