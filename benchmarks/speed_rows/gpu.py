"""`--device gpu` against `--device cpu`, on fr-fi. These need a build with `--features wgpu`, and no peer."""

from processes import stage

from .bench import Bench, Report, outcome
from .table import Row, duration, faster

DEVICES = ("gpu", "cpu")
PEER = "`--device cpu`"
# Less patience passes through the same keep probabilities in fewer rounds.
SHORT_SCHEDULE = ("--set=sdi.patience=10", "--set=sdi.max-rounds=300")
MUSE_STEPS = 5 * 31_250
SHORT_RUN, LONG_RUN = 50, 450


def on(device: str, bench: Bench, *options: str) -> Report:
    return bench.align_pair("fr-fi", f"--device={device}", *options)


def sdi(bench: Bench) -> list[Row]:
    stages = [stage(on(device, bench, "--preset=vecmap", *SHORT_SCHEDULE), "sdi") for device in DEVICES]
    gpu, cpu = (timed["seconds"] / timed["rounds"] for timed in stages)
    notes = (f"{timed['rounds']} rounds" for timed in stages)
    row = faster("GPU: the mean `sdi` round, on a short schedule", gpu, PEER, cpu, None, *notes)
    return [row.held_to("≤ 20 ms", gpu <= 0.020)]


def muse_times(device: str, bench: Bench) -> tuple[float, float]:
    """A step, from the difference of two runs, and the preset: a whole run of one step, plus all its steps."""

    def run_of(steps: int, *options: str) -> Report:
        return on(device, bench, "--preset=muse", "--set=gan.epochs=1", f"--set=gan.steps={steps}", *options)

    # This comes first, so that the driver has compiled its shaders before the other two.
    fixed = run_of(1)["seconds"]
    short, long = (stage(run_of(steps, "--set=refiners=[]"), "gan")["seconds"] for steps in (SHORT_RUN, LONG_RUN))
    step = (long - short) / (LONG_RUN - SHORT_RUN)
    if step <= 0:
        raise ChildProcessError("the longer run was the faster, so the machine is too busy to time a step")
    return step, fixed + MUSE_STEPS * step


def muse(bench: Bench) -> list[Row]:
    (gpu_step, gpu_whole), (cpu_step, cpu_whole) = (muse_times(device, bench) for device in DEVICES)
    whole = faster(f"GPU: `--preset muse`, projected to its {MUSE_STEPS:,} steps", gpu_whole, PEER, cpu_whole, None)
    return [
        faster("GPU: a step of `--preset muse`", gpu_step, PEER, cpu_step, None),
        whole.held_to(f"< {duration(300)}", gpu_whole < 300),
    ]


def default(bench: Bench) -> list[Row]:
    gpu, cpu = (on(device, bench) for device in DEVICES)
    return [faster("GPU: `align`", gpu["seconds"], PEER, cpu["seconds"], None, outcome(gpu), outcome(cpu))]
