"""Which genes drive a cohort, and the atlas behind the answer. `drivers.proto` describes every field."""

from dataclasses import dataclass, field
from typing import Self

from .v1 import drivers_pb2


@dataclass(frozen=True)
class Excess:
    """A ratio, such as observed over expected mutations, with its 95 % interval."""

    ratio: float
    low: float
    high: float

    @classmethod
    def of(cls, own: drivers_pb2.Excess) -> Self:
        return cls(own.ratio, own.low, own.high)


@dataclass(frozen=True)
class EffectCount:
    """`expected` is what a passenger gene would have."""

    observed: int
    expected: float


@dataclass(frozen=True)
class DriverGene:
    """A row of a `drivers` ranking. With P-values in place of a MAF, there is `p` and there are no counts."""

    gene: str
    rank: int
    score: float
    known: bool
    called: bool
    patients: int | None
    frequency: float | None
    q: float
    prior: float
    bayes_factor: float
    q_without_prior: float
    role: str | None
    hotspot: str | None
    hotspot_patients: int
    excess: Excess | None
    p: float | None
    network_score: float | None
    other_cancers: float | None
    effects: dict[str, EffectCount] = field(repr=False)
    given: dict[str, float] = field(repr=False)

    @classmethod
    def of(cls, own: drivers_pb2.DriverGene) -> Self:
        return cls(
            gene=own.gene,
            rank=own.rank,
            score=own.score,
            known=own.known,
            called=own.called,
            patients=own.patients if own.HasField("patients") else None,
            frequency=own.frequency if own.HasField("frequency") else None,
            q=own.q,
            prior=own.prior,
            bayes_factor=own.bayes_factor,
            q_without_prior=own.q_without_prior,
            role=own.role or None,
            hotspot=own.hotspot or None,
            hotspot_patients=own.hotspot_patients,
            excess=Excess.of(own.excess) if own.HasField("excess") else None,
            p=own.p if own.HasField("p") else None,
            network_score=own.network_score if own.HasField("network_score") else None,
            other_cancers=own.other_cancers if own.HasField("other_cancers") else None,
            effects={count.effect: EffectCount(count.observed, count.expected) for count in own.effects},
            given=dict(own.given),
        )


@dataclass(frozen=True)
class Cohort:
    """`detectable_known` and `detectable_new` are the smallest frequencies at which such a driver would be found."""

    patients: int
    mutations: int
    detectable_known: float | None
    detectable_new: float | None

    @classmethod
    def of(cls, own: drivers_pb2.Cohort) -> Self:
        known = own.detectable_known if own.HasField("detectable_known") else None
        new = own.detectable_new if own.HasField("detectable_new") else None
        return cls(own.patients, own.mutations, known, new)


@dataclass(frozen=True)
class AtlasSource:
    """A data set that went into an atlas. `citation` is empty if it is not known."""

    name: str
    files: tuple[str, ...]
    licence: str
    citation: str = field(repr=False)


@dataclass(frozen=True)
class Atlas:
    """`known` of its `genes` are known drivers. `cohorts` has the patients of each cohort that it has counted."""

    version: str
    genes: int
    known: int
    sources: tuple[AtlasSource, ...] = field(repr=False)
    cohorts: dict[str, int] = field(repr=False)

    @classmethod
    def of(cls, own: drivers_pb2.Atlas) -> Self:
        sources = tuple(AtlasSource(one.name, tuple(one.files), one.licence, one.citation) for one in own.sources)
        return cls(own.version, own.genes, own.known, sources, {one.name: one.patients for one in own.cohorts})


@dataclass(frozen=True)
class Group:
    """The best 100 of its `called` genes are `drivers`. `stronger` are more strongly selected than in the rest."""

    folder: str
    patients: int
    called: int
    drivers: tuple[str, ...]
    stronger: tuple[str, ...]


@dataclass(frozen=True)
class Pair:
    """Two drivers that exclude each other, or else occur together. `both` and `expected` are patients."""

    genes: tuple[str, str]
    exclusive: bool
    both: int
    expected: float
    q: float


@dataclass(frozen=True)
class GeneInGroup:
    """`q` and `called` are the group's own. The rest say whether the gene is more strongly selected than elsewhere."""

    patients: int
    sequenced: int
    q: float | None
    called: bool
    stronger: bool
    stronger_q: float | None
    odds_ratio: Excess | None

    @classmethod
    def of(cls, own: drivers_pb2.GeneInGroup) -> Self:
        q = own.q if own.HasField("q") else None
        stronger_q = own.stronger_q if own.HasField("stronger_q") else None
        odds = Excess.of(own.odds_ratio) if own.HasField("odds_ratio") else None
        return cls(own.patients, own.sequenced, q, own.called, own.stronger, stronger_q, odds)


@dataclass(frozen=True)
class Drivers:
    """The headlines of a `drivers` run, which `str` gives in words. `genes` has the best 1,000 of the `called`."""

    called: int
    known: int | None
    fdr: float
    expected_false: float
    cohort: Cohort | None
    atlas: Atlas | None
    atlas_cohorts_left_out: tuple[str, ...]
    genes: tuple[DriverGene, ...] = field(repr=False)
    headline: str = field(repr=False)
    statements: dict[str, str] = field(repr=False)
    groups: dict[str, Group] = field(repr=False)
    pairs: tuple[Pair, ...] = field(repr=False)

    def __str__(self) -> str:
        return "\n".join([self.headline, *(f"{topic}: {text}" for topic, text in self.statements.items())])

    @classmethod
    def of(cls, own: drivers_pb2.Drivers) -> Self:
        return cls(
            called=own.called,
            known=own.known if own.HasField("known") else None,
            fdr=own.fdr,
            expected_false=own.expected_false,
            cohort=Cohort.of(own.cohort) if own.HasField("cohort") else None,
            atlas=Atlas.of(own.atlas) if own.HasField("atlas") else None,
            atlas_cohorts_left_out=tuple(own.atlas_cohorts_left_out),
            genes=tuple(map(DriverGene.of, own.genes)),
            headline=own.headline,
            statements={statement.topic: statement.text for statement in own.statements},
            groups={
                one.name: Group(one.folder, one.patients, one.called, tuple(one.drivers), tuple(one.stronger))
                for one in own.groups
            },
            pairs=tuple(Pair((it.gene_a, it.gene_b), it.exclusive, it.both, it.expected, it.q) for it in own.pairs),
        )
