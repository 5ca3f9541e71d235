# Turns the value of an input argument into files. `stage$folder` takes those that have to be written.

input_paths <- function(value, role, stage, name = NULL) {
  if (is_paths(value, role)) {
    return(given_paths(value, role, stage, name))
  }
  if (is_several(value, role)) {
    return(several_paths(value, role, stage))
  }
  frame <- as_frame(value, role)
  # A file's name cannot hold every name, and would yield to a column such as project_id.
  if (role == "maf" && !is.null(name) && !"cohort" %in% tolower(names(frame))) {
    frame$cohort <- rep(name, nrow(frame))
  }
  write_frame(frame, role, stage, staged_path(stage, if (is.null(name)) role else name, ".arrow"))
}

# Where a list of genes is expected, text is one, unless it names files or looks as if it were meant to.
is_paths <- function(value, role) {
  is.character(value) && !is.matrix(value) &&
    (!role %in% gene_list_flags || all(file.exists(value)) || any(grepl("^[.~]*/|\\.[a-z][a-z2]{1,6}$", value)))
}

is_several <- function(value, role) {
  is_gene_sets <- role == "gene_sets" && !is.null(names(value))
  is.list(value) && !is.data.frame(value) && !is_gene_sets
}

several_paths <- function(values, role, stage) {
  given <- if (is.null(names(values))) character(length(values)) else names(values)
  one <- function(value, name) input_paths(value, role, stage, if (!is.na(name) && nzchar(name)) name)
  unlist(Map(one, values, given), use.names = FALSE)
}

# The program names cohorts, panels and columns after their files, so a file that the user named is linked to.
given_paths <- function(paths, role, stage, name) {
  if (length(paths) == 0 || anyNA(paths)) {
    refuse("`", role, "` has a missing path.")
  }
  paths <- path.expand(paths)
  if (is.null(name) || length(paths) > 1 || !utils::file_test("-f", paths)) {
    return(paths)
  }
  link <- staged_path(stage, name, "")
  file.symlink(normalizePath(paths), link)
  link
}

staged_path <- function(stage, name, ending) {
  name <- sub("^\\.", "_", gsub("[/\\\\[:cntrl:]]", "_", substr(name, 1, 60)))
  taken <- list.files(stage$folder)
  tries <- paste0(name, c("", paste0("_", seq_along(taken) + 1)), ending)
  file.path(stage$folder, tries[!tolower(tries) %in% tolower(taken)][[1]])
}

as_frame <- function(value, role) {
  if (is.data.frame(value) || is.matrix(value) || isS4(value)) {
    return(tryCatch(as.data.frame(value), error = function(error) refuse("`", role, "`: ", conditionMessage(error))))
  }
  if (is.list(value)) {
    genes <- lapply(value, as.character)
    return(data.frame(set = rep(names(value), lengths(genes)), gene = unlist(genes, use.names = FALSE)))
  }
  vector_frame(value, role)
}

vector_frame <- function(value, role) {
  is_by_gene <- !is.null(names(value))
  if (role %in% gene_list_flags && is.atomic(value)) {
    data.frame(gene = if (is_by_gene && is.logical(value)) names(which(value)) else unname(value))
  } else if (role %in% c("scores", "features") && is_by_gene && is.numeric(value)) {
    data.frame(gene = names(value), score = as.vector(value))
  } else {
    refuse("`", role, "` must be a path, a data frame or a list of them, not ", class(value)[[1]], ".")
  }
}

reference_folder <- function(value, stage) {
  if (is.character(value)) {
    return(path.expand(one_text(value, "reference")))
  }
  if (!is_several(value, "reference") || !is_named(value)) {
    refuse("`reference` must be a folder, or a named list of tables such as list(proteins = proteins).")
  }
  stage$folder <- file.path(stage$folder, "reference")
  dir.create(stage$folder)
  several_paths(value, "reference", stage)
  stage$folder
}

import_pairs <- function(value, stage) {
  if (is.character(value) && is.null(names(value))) {
    return(value)
  }
  if (is.data.frame(value) || !is_named(value)) {
    refuse("Name each of `import` after its method, as in list(mutsig = \"sig_genes.txt\").")
  }
  pair <- function(method, own) paste0(method, "=", input_paths(own, "import", stage))
  unlist(Map(pair, names(value), value), use.names = FALSE)
}
