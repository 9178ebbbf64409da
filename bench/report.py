"""Results, and their tables in Markdown."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Target:
    name: str
    least: float | None = None
    most: float | None = None
    unit: str = "x"

    def margin(self, result: float) -> float:
        """Negative for a miss."""
        if self.least is not None:
            return result - self.least
        assert self.most is not None
        return self.most - result

    def __str__(self) -> str:
        return f"≥ {self.least:g}{self.unit}" if self.least else f"≤ {self.most:g}{self.unit}"


@dataclass(frozen=True)
class Row:
    case: str
    ours: str
    other: str
    result: float
    target: Target | None
    is_speedup: bool = False

    @property
    def margin(self) -> float:
        return self.target.margin(self.result) if self.target else 0

    def cells(self) -> list[str]:
        result = f"{self.result:.2f}{self.target.unit if self.target else 'x'}"
        verdict = (
            [str(self.target), "yes" if self.margin >= 0 else "NO"] if self.target else ["", ""]
        )
        return [self.case, self.ours, self.other, result, *verdict]


COLUMNS = ["case", "skyboxd", "against", "result", "target", "met"]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def megabytes(size: float) -> str:
    return f"{size / 2**20:.0f} MB"


def dimensions(size: tuple[int, int]) -> str:
    return f"{size[0]}x{size[1]}"


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)

    def add(self, case: str, ours: str, other: str, result: float, target: Target | None) -> None:
        self.rows.append(Row(case, ours, other, result, target))

    def speedup(self, case: str, seconds: list[float], peer: str, target: Target | None) -> None:
        """How many times as fast as the peer we are, from our time and its."""
        ours, theirs = seconds
        other = f"{peer} {duration(theirs)}"
        self.rows.append(Row(case, duration(ours), other, theirs / ours, target, is_speedup=True))

    def cost(self, case: str, seconds: list[float], base: str, target: Target | None) -> None:
        """How many times as long as a simpler job of ours this takes, from the two times."""
        ours, simpler = seconds
        self.add(case, duration(ours), f"{base} {duration(simpler)}", ours / simpler, target)

    def file_size(self, case: str, sizes: list[float], peer: str, target: Target | None) -> None:
        ours, theirs = (f"{size / 1e3:.1f} kB" for size in sizes)
        self.add(f"{case}, file", ours, f"{peer} {theirs}", sizes[0] / sizes[1], target)


def markdown(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    lines = [header, ["-" * width for width in widths], *rows]
    padded = ((cell.ljust(width) for cell, width in zip(line, widths)) for line in lines)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in padded)


def worst_cases(rows: list[Row]) -> dict[str, Row]:
    """For each target, by name, the row that does least well by it."""
    worst: dict[str, Row] = {}
    for row in rows:
        if row.target and row.margin <= worst.get(row.target.name, row).margin:
            worst[row.target.name] = row
    return worst
