# Reads the program's files. An empty cell is NA, and nothing else is.

read_table <- function(path) {
  read <- switch(tools::file_ext(path), arrow = read_arrow, parquet = read_parquet, read_tsv)
  list2DF(reading(path, read(path)))
}

reading <- function(path, value) {
  tryCatch(value, error = function(error) refuse("Cannot read ", path, ": ", conditionMessage(error)))
}

read_arrow <- function(path) {
  source <- file(path, "rb")
  on.exit(close(source))
  # nanoarrow reads streams, and an Arrow file is a stream after these 8 bytes.
  readBin(source, "raw", 8)
  stream <- nanoarrow::read_nanoarrow(source)
  formats <- vapply(stream$get_schema()$children, function(field) field$format, "")
  Map(plain_result, as.data.frame(stream), formats %in% c("l", "L", "I"))
}

# The smaller package nanoparquet will not do: version 0.4 gets logical columns of over 20,000 rows wrong.
read_parquet <- function(path) {
  if (!can_read_parquet()) {
    stop("this table is kept only as Parquet, for which you need install.packages(\"arrow\").")
  }
  settings <- options(arrow.int64_downcast = TRUE, arrow.use_altrep = FALSE)
  on.exit(options(settings))
  lapply(arrow::read_parquet(path, mmap = FALSE), plain_result)
}

can_read_parquet <- function() {
  requireNamespace("arrow", quietly = TRUE)
}

plain_result <- function(column, is_count = FALSE) {
  if (is_count) {
    as_counts(column)
  } else if (is.character(column)) {
    replace(column, !nzchar(column), NA)
  } else if (is.list(column) && !is.data.frame(column)) {
    lapply(seq_along(column), function(row) column[[row]])
  } else {
    column
  }
}

as_counts <- function(numbers) {
  if (all(abs(numbers) <= .Machine$integer.max, na.rm = TRUE)) as.integer(numbers) else numbers
}

# jsonlite's own simplifying would turn a list that holds only the gene "NA" into a missing value.
read_json <- function(path) {
  text <- function() paste(readLines(path, encoding = "UTF-8", warn = FALSE), collapse = "\n")
  reading(path, simplified(jsonlite::parse_json(text())))
}

simplified <- function(value) {
  if (!is.list(value)) {
    return(value)
  }
  is_array <- length(value) > 0 && is.null(names(value))
  is_all <- function(is_kind) all(vapply(value, is_kind, NA))
  if (is_array && (is_all(is.character) || is_all(is.numeric))) unlist(value) else lapply(value, simplified)
}
