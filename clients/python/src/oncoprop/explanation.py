"""Why a gene has its place in a ranking. `explanation.proto` describes every field."""

from dataclasses import dataclass, field
from typing import Self

from .drivers import DriverGene
from .v1 import explanation_pb2


@dataclass(frozen=True)
class Reason:
    """`change` is the log odds of the score, less what they would be if this evidence were a typical gene's."""

    evidence: str
    change: float
    summary: str = field(repr=False)


@dataclass(frozen=True)
class MethodValue:
    """`value` is None if the method did not test the gene. `rank` counts the genes that are at least as strong."""

    value: float | None
    is_p_value: bool
    rank: int | None
    called: bool


@dataclass(frozen=True)
class Stability:
    """Over the splits that did not train on the gene. The ranks are those that `high` and `low` would have."""

    splits: int
    splits_calling: int
    low: float
    high: float
    best_rank: int
    worst_rank: int


@dataclass(frozen=True)
class Neighbourhood:
    """In the main network. `known` of the neighbours are known drivers, and `best_known` names up to ten."""

    degree: int
    known: int
    best_known: tuple[str, ...]


@dataclass(frozen=True)
class MutationCounts:
    """`tumours` have a protein-altering mutation. `hotspot` is the residue altered most often, if more than once."""

    altering: int
    tumours: int
    truncating: int
    silent: int
    hotspot: str | None
    hotspot_mutations: int


@dataclass(frozen=True)
class Verdict:
    """The whole ranking on held-out genes. `gap` is its AUPRC less the best baseline's, with a 95 % interval."""

    auprc: float
    chance: float
    auprc_degree_matched: float | None
    baseline: str | None
    gap: float
    gap_low: float
    gap_high: float


@dataclass(frozen=True)
class Explanation:
    """`reasons` run from the one that raised the score most. A part is None if the run lacked its inputs.

    A `drivers` run has `driver`, and the same in words as `statements` by topic, in place of reasons and classifiers.
    """

    gene: str
    rank: int
    genes: int
    score: float
    known: bool
    called: bool
    role: str | None
    reasons: tuple[Reason, ...]
    cautions: tuple[str, ...]
    notes: tuple[str, ...]
    classifiers: dict[str, float] = field(repr=False)
    methods: dict[str, MethodValue] = field(repr=False)
    stability: Stability | None = field(repr=False)
    neighbourhood: Neighbourhood | None = field(repr=False)
    mutations: MutationCounts | None = field(repr=False)
    verdict: Verdict | None = field(repr=False)
    driver: DriverGene | None = field(repr=False)
    statements: dict[str, str] = field(repr=False)

    @classmethod
    def of(cls, told: explanation_pb2.Explanation) -> Self:
        s, n, m = told.stability, told.neighbourhood, told.mutations
        stability = Stability(s.splits, s.splits_calling, s.low, s.high, s.best_rank, s.worst_rank)
        neighbourhood = Neighbourhood(n.degree, n.known, tuple(n.best_known))
        counts = MutationCounts(m.altering, m.tumours, m.truncating, m.silent, m.hotspot or None, m.hotspot_mutations)
        return cls(
            gene=told.gene,
            rank=told.rank,
            genes=told.genes,
            score=told.score,
            known=told.known,
            called=told.called,
            role=told.role or None,
            reasons=tuple(Reason(reason.evidence, reason.change, reason.summary) for reason in told.reasons),
            cautions=tuple(told.cautions),
            notes=tuple(told.notes),
            classifiers={classifier.name: classifier.score for classifier in told.classifiers},
            methods={method.name: _method(method) for method in told.methods},
            stability=stability if told.HasField("stability") else None,
            neighbourhood=neighbourhood if told.HasField("neighbourhood") else None,
            mutations=counts if told.HasField("mutations") else None,
            verdict=_verdict(told.verdict) if told.HasField("verdict") else None,
            driver=DriverGene.of(told.driver) if told.HasField("driver") else None,
            statements={statement.topic: statement.text for statement in told.statements},
        )


def _method(method: explanation_pb2.MethodValue) -> MethodValue:
    value = method.value if method.HasField("value") else None
    return MethodValue(value, method.is_p_value, method.rank or None, method.called)


def _verdict(own: explanation_pb2.Verdict) -> Verdict:
    matched = own.auprc_degree_matched if own.HasField("auprc_degree_matched") else None
    return Verdict(own.auprc, own.chance, matched, own.baseline or None, own.gap, own.gap_low, own.gap_high)
