# Writes a data frame as Arrow, in which no cell needs quoting and no number is rounded.

write_frame <- function(frame, role, stage, path) {
  if (nrow(frame) == 0 || ncol(frame) == 0) {
    refuse("`", role, "` is empty.")
  }
  columns <- flat_columns(frame)
  # Row names that are numbers only tell where the rows once were, and mutations and edges have no names.
  row_names <- attr(frame, "row.names")
  if (is.character(row_names) && !role %in% c("maf", "network", "functional_network", "gene_sets")) {
    # The program looks for them in a first column without a name. They go last if that would shift a column's number.
    is_last <- stage$counts_columns && role != "samples"
    columns <- append(columns, list(row_names), after = if (is_last) length(columns) else 0)
  }
  table <- list2DF(lapply(columns, plain_column, role))
  names(table) <- as_utf8(names(columns))
  tryCatch(
    arrow::write_ipc_file(table, path, compression = "uncompressed"),
    error = function(error) fail("oncoprop_run_error", "Cannot write `", role, "`: ", conditionMessage(error))
  )
  path
}

# A column may itself be a table, as that of scale() is.
flat_columns <- function(frame) {
  spread <- function(column, name) {
    if (length(dim(column)) != 2) {
      return(structure(list(column), names = name))
    }
    inner <- flat_columns(as.data.frame(column))
    structure(inner, names = if (length(inner) == 1) name else paste(name, names(inner), sep = "."))
  }
  do.call(c, unname(Map(spread, as.list(frame), names(frame))))
}

plain_column <- function(column, role) {
  if (is.list(column) && !inherits(column, "POSIXlt")) {
    column <- vapply(column, joined_cell, "")
  }
  if (is.numeric(column) && !inherits(column, "integer64")) {
    plain_numbers(as.vector(unclass(column)))
  } else {
    as_utf8(as.character(column))
  }
}

joined_cell <- function(cell) {
  cell <- cell[!is.na(cell)]
  if (length(cell) == 0) NA_character_ else paste(if (is.numeric(cell)) number_text(cell) else cell, collapse = ",")
}

# R holds most whole numbers as doubles. Sent as such, the sample 101 would be read as "101.0".
plain_numbers <- function(numbers) {
  if (is.integer(numbers) || !all(numbers == trunc(numbers) & abs(numbers) <= 2^53, na.rm = TRUE)) {
    numbers
  } else if (all(abs(numbers) <= .Machine$integer.max, na.rm = TRUE)) {
    as.integer(numbers)
  } else {
    replace(sprintf("%.0f", numbers), is.na(numbers), NA)
  }
}

# arrow converts text whose encoding R knows. Left to it, UTF-8 that was read in the C locale would be spoilt, and so
# would Latin-1 that was read in a UTF-8 one.
as_utf8 <- function(text) {
  is_valid <- validUTF8(text)
  if (!all(is_valid)) {
    text[!is_valid] <- iconv(text[!is_valid], "latin1", "UTF-8")
  }
  if (!l10n_info()[["UTF-8"]]) {
    Encoding(text) <- sub("unknown", "UTF-8", Encoding(text), fixed = TRUE)
  }
  text
}
