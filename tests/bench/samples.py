"""The values that one side's turns gave for one measure."""

from dataclasses import dataclass, field
from statistics import fmean, median

OURS = "lootworks"
BARE_LOOP = "bare loop"


@dataclass
class Series:
    turns: list[float] = field(default_factory=list)
    # For a rate, each turn's divisor. Its value is then the total over the total, so that a cost
    # which falls in one turn, such as a last flush, is never dropped as an outlier.
    divisors: list[float] = field(default_factory=list)

    @property
    def value(self) -> float:
        return fmean(self.turns, self.divisors) if self.divisors else median(self.turns)


# By side, and then by the measure's name.
Samples = dict[str, dict[str, Series]]
