"""The Python package against the command, each as a whole process on fr-fi."""

from processes import run

from .bench import Bench
from .table import Row, faster

RUNS = 3
WORD = "maison"
# Each gets the arguments of the command that it is held against.
SCRIPTS = {
    "align": "ubdi.align(*sys.argv[1:3], progress=False).save(sys.argv[4], force=True)",
    "evaluate": "ubdi.load(sys.argv[1]).evaluate(sys.argv[2])",
    "translate": "ubdi.load(sys.argv[1]).translate(sys.argv[2])",
}


def against_command(bench: Bench) -> list[Row]:
    python = bench.given("package")
    arguments = {
        "align": (*bench.pair("fr-fi"), "-o", bench.model, "--force"),
        "evaluate": (bench.model, bench.dictionary("fr-fi", "test")),
        "translate": (bench.model, WORD),
    }
    rows = []
    for name, script in SCRIPTS.items():
        commands = (
            (bench.ubdi, name, *arguments[name], "--quiet"),
            (python, "-c", f"import sys, ubdi; {script}", *arguments[name]),
            (python, "-m", "ubdi", name, *arguments[name], "--quiet"),
        )
        turns = [[run(*command).seconds for command in commands] for _ in range(RUNS)]
        native, library, wheel = map(min, zip(*turns, strict=True))
        rows.append(faster(f"`{name}` from Python", library, "The command", native, None))
        rows.append(faster(f"`ubdi {name}` from the wheel", wheel, "The command", native, None))
    return rows
