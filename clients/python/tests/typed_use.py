"""Only type-checked: inputs of every kind are accepted, and results have the client's kind of table."""

from pathlib import Path
from typing import assert_type

import pandas
import polars
import pyarrow

from oncoprop import Atlas, Client


def use(arrow: pyarrow.Table, frame: pandas.DataFrame, lazy: polars.LazyFrame) -> None:
    assert_type(Client().rank(network=arrow, scores=frame["p"], labels=["TP53"]).ranking, pyarrow.Table)
    assert_type(Client(tables="pandas").rank(network=lazy, scores={"TP53": 0.1}).metrics, pandas.DataFrame)
    assert_type(Client("host:1", tables="polars").extract("fln", maf=[frame, Path()])["features"], polars.DataFrame)
    assert_type(Client(tables="pandas").rank(maf=frame, fdr=0.05, atlas=False).drivers, pandas.DataFrame)
    assert_type(Client().rank(maf="cohort.maf", atlas=Path()).summary.atlas, Atlas | None)
    Client().build_atlas(maf=frame, fdr=0.05)  # type: ignore[call-arg]
    Client().rank(netwrok=arrow)  # type: ignore[call-arg]
