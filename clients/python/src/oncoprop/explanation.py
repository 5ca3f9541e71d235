"""Why a gene has its place in a ranking. `explanation.proto` describes every field."""

from dataclasses import dataclass, field
from typing import Self

from .drivers import DriverGene, GeneInGroup
from .v1 import explanation_pb2
from .verdict import Verdict


@dataclass(frozen=True)
class Reason:
    """`change` is the log odds of the score, less what they would be if this evidence were a typical gene's."""

    evidence: str
    change: float
    summary: str = field(repr=False)


@dataclass(frozen=True)
class MethodValue:
    """`value` is None if the method did not test the gene. `rank` counts the `tested` genes at least as strong."""

    value: float | None
    is_p_value: bool
    rank: int | None
    called: bool
    tested: int


@dataclass(frozen=True)
class Stability:
    """Over the splits that did not train on the gene. The ranks are those that `high` and `low` would have.

    The last four are None if the splits are too few for an interval.
    """

    splits: int
    splits_calling: int
    low: float | None
    high: float | None
    best_rank: int | None
    worst_rank: int | None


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
class Explanation:
    """`reasons` run from the one that raised the score most. A part is None if the run lacked its inputs.

    A `drivers` run has `driver`, and the same in words as `statements` by topic, in place of reasons and classifiers.
    With `by`, `groups` has each group in which the gene is altered.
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
    supported: bool | None = field(repr=False)
    groups: dict[str, GeneInGroup] = field(repr=False)

    @classmethod
    def of(cls, told: explanation_pb2.Explanation) -> Self:
        n, m = told.neighbourhood, told.mutations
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
            stability=_stability(told.stability) if told.HasField("stability") else None,
            neighbourhood=neighbourhood if told.HasField("neighbourhood") else None,
            mutations=counts if told.HasField("mutations") else None,
            verdict=Verdict.of(told.verdict) if told.HasField("verdict") else None,
            driver=DriverGene.of(told.driver) if told.HasField("driver") else None,
            statements={statement.topic: statement.text for statement in told.statements},
            supported=told.supported if told.HasField("supported") else None,
            groups={own.group: GeneInGroup.of(own) for own in told.groups},
        )


def _method(method: explanation_pb2.MethodValue) -> MethodValue:
    value = method.value if method.HasField("value") else None
    return MethodValue(value, method.is_p_value, method.rank or None, method.called, method.tested)


def _stability(own: explanation_pb2.Stability) -> Stability:
    if own.too_few:
        return Stability(own.splits, own.splits_calling, None, None, None, None)
    return Stability(own.splits, own.splits_calling, own.low, own.high, own.best_rank, own.worst_rank)
