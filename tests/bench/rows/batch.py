"""200 small documents in one call against 200 calls, and again with --stamp"""
import json
from pathlib import Path

from harness import Bench, Command, Work, output_of

COUNT = 200


def write_document(index: int) -> Path:
    path = Path(f"bar{index:03}.json").resolve()
    path.write_text(json.dumps({"size": [64, 64], "frames": 8, "layers": [
        {"effect": "shape", "params": {"color": "#201018"}},
        {"effect": "liquid", "params": {"fill": 0.1 + 0.8 * index / COUNT}}]}))
    return path


def run(bench: Bench) -> None:
    documents = [write_document(index) for index in range(COUNT)]
    loop = 'for document; do fxbake bake "$document" -o "{name}.png" || exit; done'
    together, apart = bench.race(f"{COUNT} sheets of eight 64x64 frames", {
        "one call": ["fxbake", "bake", *documents, "-o", "{name}.png"],
        f"{COUNT} calls": ["sh", "-c", loop, "sh", *documents]})
    bench.check_frames(together.folder, apart.folder, COUNT)
    bench.target("times as fast", apart.seconds / together.seconds, least=4)

    kept = Path("kept").resolve()
    stamped: Command = ["fxbake", "bake", *documents, "-o", kept / "{name}.png",
                        "--stamp", kept / "stamp"]
    output_of(*stamped)
    fresh, bare = bench.race("The same with --stamp, and nothing changed", {
        "one call": stamped, "bare context, one draw": Work("soft", 64, 64, 1).plain()})
    bench.target("times the bare context's time", fresh.seconds / bare.seconds, most=1)
