# Turns R's arguments into the program's flags.

gene_list_flags <- c("labels", "later_labels", "genes", "negatives", "not_negative", "panel")
input_flags <- c(
  gene_list_flags, "maf", "samples", "network", "functional_network", "scores", "features", "gene_sets", "folds",
  "symbols"
)
path_flags <- c(
  "atlas", "recipe", "out", "store", "plugin_dir", "data_dir", "token_file", "tls_ca", "tls_cert", "tls_key"
)
paired_flags <- c("set", "maf_columns", "where")

# Runs a command with `flags`, a named list. `words` go last, where none can be taken for a flag.
run_command <- function(command, flags, quiet, words = character()) {
  if (!isTRUE(quiet) && !isFALSE(quiet)) {
    refuse("`quiet` must be TRUE or FALSE.")
  }
  flags <- named_flags(flags)
  token <- flags[["token"]]
  flags <- unpack_maftools(flags[names(flags) != "token"], quiet)
  numbered <- unlist(flags[names(flags) %in% c("gene_column", "score_column", "label_column")])
  folder <- withr::local_tempdir(tmpdir = tempdir(check = TRUE))
  stage <- list(folder = folder, counts_columns = any(grepl("^[0-9]+$", numbered)))
  arguments <- unlist(Map(as_arguments, names(flags), flags, list(stage)))
  run_program(c(command, arguments, if (length(words) > 0) c("--", words)), folder, quiet, token)
}

named_flags <- function(flags) {
  flags <- Filter(Negate(is.null), flags)
  if (!is_named(flags)) {
    refuse("Name each further argument after its flag, as in fdr = 0.05.")
  }
  names(flags) <- chartr("-.", "__", names(flags))
  if (anyDuplicated(names(flags))) {
    refuse("`", names(flags)[anyDuplicated(names(flags))], "` is given twice. Give several values as a list.")
  }
  flags
}

is_named <- function(values) {
  sum(nzchar(names(values)) & !is.na(names(values))) == length(values)
}

as_arguments <- function(name, value, stage) {
  flag <- paste0("--", chartr("_", "-", name))
  # isTRUE() alone would take c(TP53 = TRUE) for a switch.
  if (identical(value, TRUE)) {
    return(flag)
  }
  if (identical(value, FALSE)) {
    return(if (name %in% c("atlas", "symbols")) paste0(flag, "=none"))
  }
  if (length(value) == 0) {
    refuse("`", name, "` is empty.")
  }
  paste0(flag, "=", flag_values(name, value, stage))
}

flag_values <- function(name, value, stage) {
  if (name %in% input_flags) {
    input_paths(value, name, stage)
  } else if (name == "reference") {
    reference_folder(value, stage)
  } else if (name == "import") {
    import_pairs(value, stage)
  } else if (name %in% path_flags) {
    path.expand(one_text(value, name))
  } else if (name %in% paired_flags && !is.null(names(value))) {
    texts <- vapply(as.list(value), function(own) paste(as_words(own, name), collapse = ","), "")
    ifelse(nzchar(names(value)), paste0(names(value), "=", texts), texts)
  } else {
    as_words(value, name)
  }
}

as_words <- function(value, name) {
  if (is.list(value) && !is.data.frame(value)) {
    return(unlist(lapply(value, as_words, name)))
  }
  if (!is.atomic(value) || anyNA(value)) {
    refuse("`", name, "` must be text or numbers, and not NA.")
  }
  if (is.logical(value)) tolower(value) else if (is.numeric(value)) number_text(value) else as.character(value)
}

# Without loss, and never as 1e+05, whatever the session's options are.
number_text <- function(numbers) {
  numbers <- as.double(numbers)
  short <- sprintf("%.15g", numbers)
  exact <- ifelse(as.double(short) == numbers, short, sprintf("%.17g", numbers))
  ifelse(numbers == trunc(numbers), sprintf("%.0f", numbers), exact)
}
