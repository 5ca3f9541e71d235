"""How far to trust a learned ranking. `explanation.proto` describes every field."""

from dataclasses import dataclass, field
from typing import Self

from .v1 import explanation_pb2


@dataclass(frozen=True)
class DataAdded:
    """Against the same model without your mutations and scores. They helped only if `gap_low` is above 0."""

    auprc_without: float
    gap: float
    gap_low: float
    gap_high: float


@dataclass(frozen=True)
class Calls:
    """`new_supported` is None without a MAF, and `estimated_precision` unless scores hold for all genes."""

    text: str = field(repr=False)
    called: int
    new_called: int
    new_supported: int | None
    estimated_precision: float | None


@dataclass(frozen=True)
class Verdict:
    """The whole ranking on held-out genes. `headline` says what your data added, and `data_added` has its figures.

    `gap` is the ranking's AUPRC less the best single feature's, with a 95 % interval.
    """

    headline: str
    data_added: DataAdded | None
    calls: Calls | None
    auprc: float
    chance: float
    auprc_degree_matched: float | None
    baseline: str | None
    gap: float
    gap_low: float
    gap_high: float

    @classmethod
    def of(cls, own: explanation_pb2.Verdict) -> Self:
        added = own.data_added
        figures = DataAdded(added.auprc_without, added.gap, added.gap_low, added.gap_high)
        return cls(
            headline=own.headline,
            data_added=figures if own.HasField("data_added") else None,
            calls=_calls(own.calls) if own.HasField("calls") else None,
            auprc=own.auprc,
            chance=own.chance,
            auprc_degree_matched=own.auprc_degree_matched if own.HasField("auprc_degree_matched") else None,
            baseline=own.baseline or None,
            gap=own.gap,
            gap_low=own.gap_low,
            gap_high=own.gap_high,
        )


def _calls(own: explanation_pb2.Calls) -> Calls:
    supported = own.new_supported if own.HasField("new_supported") else None
    precision = own.estimated_precision if own.HasField("estimated_precision") else None
    return Calls(own.text, own.called, own.new_called, supported, precision)
