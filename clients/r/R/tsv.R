# Reads the program's TSV files. read.delim() would take the gene NA for a missing value and the group 01 for a
# number, change a carriage return in a cell, and be off in the last digit of some numbers.

# These hold names, even if every one of them looks like a number.
text_columns <- c(
  "gene", "gene_a", "gene_b", "original", "patient", "sample", "samples", "cohort", "panel", "group", "folder", "input",
  "reason", "set_aside", "check", "status", "detail", "relation", "role", "hotspot", "called_in", "also_called_by",
  "set", "method", "model", "metric", "name"
)
# These two say what a column is if it has no value to go by.
logical_columns <- c("known", "called", "counts_as_known", "unique", "supported")
count_columns <- c(
  "rank", "line", "patients", "mutations", "sequenced", "rest_patients", "rest_sequenced", "both", "patients_a",
  "patients_b", "size", "overlap", "candidates", "background"
)

read_tsv <- function(path) {
  bytes <- readBin(path, "raw", file.size(path))
  places <- function(byte) grepRaw(byte, bytes, fixed = TRUE, all = TRUE)
  quotes <- places("\"")
  unquoted <- function(at) if (length(quotes) == 0) at else at[findInterval(at, quotes) %% 2 == 0]
  line_ends <- unquoted(places("\n"))
  ends <- sort(c(unquoted(places("\t")), line_ends))
  width <- match(line_ends[1], ends)
  if (is.na(width) || !identical(ends[seq_along(line_ends) * width], line_ends) || max(line_ends) < length(bytes)) {
    stop("it is cut short, or its rows differ in length.")
  }
  sizes <- matrix(diff(c(0L, ends)) - 1L, nrow = width)
  ends <- matrix(ends, nrow = width)
  header <- texts(bytes, ends[, 1], sizes[, 1])
  columns <- lapply(seq_len(width), function(place) typed(bytes, ends[place, -1], sizes[place, -1], header[[place]]))
  structure(columns, names = header)
}

# A cell is the `sizes` bytes before one of the `ends`.
typed <- function(bytes, ends, sizes, name) {
  is_filled <- sizes > 0
  ends <- ends[is_filled]
  sizes <- sizes[is_filled]
  values <- if (name %in% text_columns) {
    texts(bytes, ends, sizes)
  } else if (length(ends) == 0) {
    vector(empty_type(name))
  } else {
    tryCatch(numbers(bytes, ends, sizes), error = function(error) truths_or_texts(texts(bytes, ends, sizes)))
  }
  values[replace(cumsum(is_filled), !is_filled, NA)]
}

empty_type <- function(name) {
  types <- list(logical = logical_columns, integer = count_columns, character = "genes")
  c(names(Filter(function(columns) name %in% columns, types)), "double")[[1]]
}

joined <- function(bytes, ends, sizes, separator) {
  cells <- bytes[sequence(sizes + 1L, ends - sizes)]
  cells[cumsum(sizes + 1L)] <- separator
  cells
}

texts <- function(bytes, ends, sizes) {
  cells <- readBin(joined(bytes, ends, sizes, as.raw(0)), "character", length(ends))
  Encoding(cells) <- "UTF-8"
  cell_text(cells)
}

# Takes off the quotes, and the apostrophes that keep a spreadsheet from seeing a formula.
cell_text <- function(cells) {
  quoted <- startsWith(cells, "\"")
  cells[quoted] <- gsub("\"\"", "\"", substr(cells[quoted], 2, nchar(cells[quoted]) - 1), fixed = TRUE)
  guarded <- grepl("'", cells, fixed = TRUE)
  cells[guarded] <- gsub("(^|[,;\t\r\n])'(?=[ \"]*[=+@-])", "\\1", cells[guarded], perl = TRUE)
  cells
}

truths_or_texts <- function(cells) {
  if (all(cells %in% c("true", "false"))) cells == "true" else cells
}

# Fails unless every cell is a number. They are parsed together, which spares R a string for each.
numbers <- function(bytes, ends, sizes) {
  last <- bytes[ends - 1L]
  is_word <- last == charToRaw("f") | last == charToRaw("N")
  words <- texts(bytes, ends[is_word], sizes[is_word])
  digits <- joined(bytes, ends[!is_word], sizes[!is_word], charToRaw(","))
  finite <- parsed_numbers(rawToChar(digits[seq_len(max(0, length(digits) - 1))]))
  stopifnot(words %in% c("inf", "-inf", "NaN"), length(finite) == sum(!is_word), !anyNA(finite))
  if (any(is_word)) c(finite, as.double(words))[order(order(is_word))] else finite
}

# JSON's parser is exact and refuses 01. Counts go faster without the list that it makes.
parsed_numbers <- function(text) {
  if (!grepl("[^0-9,]|(^|,)0[0-9]|[0-9]{10}", text, perl = TRUE)) {
    return(strtoi(strsplit(text, ",", fixed = TRUE)[[1]], 10L))
  }
  stopifnot(!grepl("[^-+.,0-9e]", text, perl = TRUE))
  unlist(jsonlite::parse_json(paste0("[", text, "]")))
}
