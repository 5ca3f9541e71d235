"""The share of a gene's neighbours that are known drivers."""

import pandas as pd

# The columns to learn from. Each is a "score" or a "p_value".
FEATURES = {"share": "score"}


def extract(network: pd.DataFrame, labels: pd.DataFrame, smoothing: float = 5.0) -> pd.DataFrame:
    """An argument without a default is a table, such as `mutations`, `network` or `scores`. The others are parameters.

    A function that takes `labels` is called in each fold, with `label` missing wherever it would leak.
    """
    known = labels["gene"][labels["label"].fillna(False)]
    genes = pd.concat([network["gene_a"], network["gene_b"]], ignore_index=True)
    partners = pd.concat([network["gene_b"], network["gene_a"]], ignore_index=True)
    is_known = partners.isin(known).groupby(genes)
    share = is_known.sum() / (is_known.size() + smoothing)
    # A gene outside the network was not tested, so it gets NaN and not 0.
    return pd.DataFrame({"gene": labels["gene"], "share": labels["gene"].map(share)})
