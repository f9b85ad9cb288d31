"""Times fxbake beside its peers, and checks that their outputs agree.

Times are medians of whole-process wall time over interleaved runs. The exit status is 1 if outputs
disagree or a command fails; a missed target is only reported, since a busy machine misses them.
"""
import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

from harness import HERE, Bench, Failure


def main() -> int:
    rows = {path.stem: importlib.import_module(f"rows.{path.stem}")
            for path in sorted(HERE.glob("rows/*.py"))}
    parser = argparse.ArgumentParser(
        prog="tests/bench/run", description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:12}{row.__doc__}" for name, row in rows.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="default: all that suit the device")
    parser.add_argument("--runs", type=int, default=5, help="runs of each command (default 5)")
    parser.add_argument("--programs", type=Path, default=HERE.parents[1] / "build", metavar="DIR",
                        help="where fxbake, bench_plain and bench_compare are")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}; choose from {', '.join(rows)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    os.environ["PATH"] = f"{options.programs.resolve()}:{os.environ['PATH']}"

    bench = Bench(options.runs)
    print(f"{bench.device}, {bench.cores} cores, medians of {options.runs} runs")
    failed = []
    for name in options.rows or [name for name in rows if name != "gpu" or bench.has_gpu]:
        with tempfile.TemporaryDirectory(prefix="fxbake-bench-") as folder:
            os.chdir(folder)
            try:
                rows[name].run(bench)
            except Failure as failure:
                print(f"  FAILED: {failure}")
                failed.append(f"{name}: {failure}")
            os.chdir(HERE)
    print()
    for line in [f"MISSED: {line}" for line in bench.missed] + [f"FAILED: {f}" for f in failed]:
        print(line)
    print(f"{bench.held} of {bench.held + len(bench.missed)} targets hold.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
