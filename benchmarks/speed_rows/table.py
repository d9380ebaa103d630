"""A row of the table, and its Markdown."""

from dataclasses import astuple, dataclass, replace

HEADER = "| Work | ubdi | Peer | Ratio | Target | Result |\n|---|---|---|---|---|---|"


@dataclass
class Row:
    work: str
    ours: str = ""
    peer: str = ""
    ratio: str = ""
    target: str = ""
    result: str = ""

    def __str__(self) -> str:
        return f"| {' | '.join(astuple(self))} |"

    def held_to(self, target: str, met: bool) -> "Row":
        """Adds a target. A row is met only if all its targets are."""
        result = "met" if met and self.result != "missed" else "missed"
        return replace(self, target=", ".join(filter(None, [self.target, target])), result=result)


def duration(seconds: float, note: str = "") -> str:
    value, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    digits = 0 if value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{digits}f} {unit}" + (f" ({note})" if note else "")


def faster(
    work: str, ours: float, peer: str, theirs: float, times: float | None, note: str = "", their_note: str = ""
) -> Row:
    """A row whose target, if it has one, is to be so many `times` as fast as the peer."""
    row = Row(work, duration(ours, note), f"{peer}: {duration(theirs, their_note)}", f"{theirs / ours:.2f}×")
    return row.held_to(f"≥ {times}×", theirs / ours >= times) if times else row


def in_rounds(work: str, ours: float, vecmap_round: float, limit: float, note: str) -> Row:
    rounds = ours / vecmap_round
    row = Row(work, duration(ours, note), f"A VecMap round: {duration(vecmap_round)}", f"{rounds:.2f} rounds")
    return row.held_to(f"≤ {limit} round{'s' * (limit != 1)}", rounds <= limit)
