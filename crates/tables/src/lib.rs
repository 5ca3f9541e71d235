//! Builds Arrow tables and writes them as Parquet, Arrow, TSV or CSV.
