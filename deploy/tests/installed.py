"""Ranks `cohort.maf.gz` from a DataFrame, and expects the drivers that the command line wrote to `run`."""

import oncoprop
import pandas

mutations = pandas.read_csv("cohort.maf.gz", sep="\t", comment="#", low_memory=False)
with oncoprop.Client(tables="pandas") as client:
    drivers = client.rank(maf=mutations, progress=False).drivers

columns = ["gene", "patients", "q"]
expected = pandas.read_csv("run/drivers.tsv", sep="\t")
pandas.testing.assert_frame_equal(drivers[columns], expected[columns], check_dtype=False, rtol=1e-3, atol=0)
