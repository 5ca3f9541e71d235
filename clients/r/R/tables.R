# Reads the program's files. An empty cell is NA, and nothing else is.

# These hold text, even if every cell is empty or looks like a number.
text_columns <- c(
  "gene", "gene_a", "gene_b", "original", "patient", "sample", "samples", "cohort", "panel", "group", "folder", "input",
  "set", "set_aside", "role", "hotspot", "called_in", "also_called_by"
)

read_table <- function(path) {
  # Plain vectors, so that a result from saveRDS() can be read without arrow.
  withr::local_options(arrow.use_altrep = FALSE, arrow.int64_downcast = TRUE)
  read <- if (endsWith(path, ".tsv")) read_tsv else function(path) arrow::read_parquet(path, mmap = FALSE)
  list2DF(lapply(reading(path, read(path)), plain_result))
}

read_json <- function(path) {
  reading(path, jsonlite::read_json(path, simplifyVector = TRUE))
}

reading <- function(path, value) {
  tryCatch(value, error = function(error) refuse("Cannot read ", path, ": ", conditionMessage(error)))
}

read_tsv <- function(path) {
  table <- arrow::read_delim_arrow(
    path,
    col_types = arrow::schema(sapply(text_columns, function(name) arrow::utf8())), na = "",
    parse_options = arrow::csv_parse_options(delimiter = "\t", newlines_in_values = TRUE)
  )
  columns <- lapply(table, function(column) if (is.character(column)) unguarded(column) else column)
  structure(columns, names = unguarded(names(table)))
}

# Takes off the apostrophes that keep a spreadsheet from seeing a formula.
unguarded <- function(text) {
  gsub("(^|[,;\t\r\n])'(?=[ \"]*[=+@-])", "\\1", text, perl = TRUE)
}

# Without the classes that arrow gives to lists, to large integers and to columns that have no value.
plain_result <- function(column) {
  if (is.character(column)) {
    replace(column, !nzchar(column), NA)
  } else if (inherits(column, "integer64")) {
    as.double(column)
  } else {
    unclass(column)[seq_along(column)]
  }
}
