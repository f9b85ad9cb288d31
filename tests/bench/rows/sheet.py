"""A packed sheet against the tuned pipe followed by free-tex-packer-core"""
import json
import shlex
from pathlib import Path

from harness import HERE, Bench, Work

BORDER = 4  # added to each side's length by a padding of 2 and an extrusion of 1


def unpack(metadata: Path, folder: Path) -> float:
    """Rebuilds the sheet's frames in the folder, and returns how full the page is."""
    from PIL import Image  # only here, so that the other rows run without it

    sheet = json.loads(metadata.read_text())
    page = Image.open(metadata.with_name("sheet.png")).convert("RGBA")
    folder.mkdir()
    boxes = set()
    for index, (_, frame) in enumerate(sorted(sheet["frames"].items())):
        x, y, w, h = (frame["frame"][key] for key in "xywh")
        boxes.add((x, y, w, h))
        picture = Image.new("RGBA", (frame["sourceSize"]["w"], frame["sourceSize"]["h"]))
        place = frame["spriteSourceSize"]
        picture.paste(page.crop((x, y, x + w, y + h)), (place["x"], place["y"]))
        picture.save(folder / f"f_{index:04}.png", compress_level=1)
    return float(sum((w + BORDER) * (h + BORDER) for _, _, w, h in boxes)
                 / (page.width * page.height))


def run(bench: Bench) -> None:
    work = Work("soft", 256, 256, 120)
    pipe = shlex.join(map(str, work.tuned_pipe()))
    packer = shlex.join(["node", str(HERE / "peers/texpacker.js"), ".", "packed"])
    ours, peer, _ = bench.race(f"Packed sheet: {work}", {
        "fxbake": work.ours("-o", "sheet.png", "--layout", "packed"),
        "pipe, free-tex-packer-core": ["sh", "-c", f"{pipe} && mkdir packed && {packer}"],
        "floor: draw and read back": work.plain()})
    full = unpack(ours.folder / "sheet.sheet.json", Path("ours"))
    peer_full = unpack(peer.folder / "packed/sheet.json", Path("theirs"))
    for rebuilt in ("ours", "theirs"):
        bench.check_frames(Path(rebuilt), peer.folder, work.frames)
    print(f"  the peer's page alone: {peer.size('sheet.png'):,} bytes, {peer_full:.0%} full")
    bench.target("times as fast", peer.seconds / ours.seconds, least=4)
    bench.target("times the page's bytes", ours.size("sheet.png") / peer.size("sheet.png"), most=1)
    bench.target("per cent full", 100 * full, least=92)
