# A run's folder, as a list of data frames.

# These are read at once, so that they outlast the folder, as in saveRDS().
main_tables <- c(
  "ranking", "candidates", "groups", "differences", "pairs", "metrics", "checks", "patients", "excluded", "renamed",
  "unmatched"
)

onco_open <- function(folder) {
  folder <- normalizePath(one_text(folder, "folder"), mustWork = FALSE)
  manifest <- read_manifest(folder)
  files <- table_files(manifest)
  run <- lapply(files[intersect(main_tables, names(files))], function(file) read_table(run_file(folder, file)))
  if ("drivers" %in% names(files)) {
    run <- c(list(drivers = rows_at(run$ranking, which(run$ranking$called))), run)
  }
  if ("summary.json" %in% manifest$files) {
    run$summary <- read_json(run_file(folder, "summary.json"))
  }
  run <- c(run, list(manifest = manifest, report = file.path(folder, "report.html"), folder = folder))
  structure(run, class = "oncoprop_run")
}

onco_table <- function(x, name = NULL) {
  is_run <- inherits(x, "oncoprop_run") || is.character(x)
  if (is_run) {
    x <- as_run(x)
  }
  tables <- if (is_run) table_files(x$manifest) else if (inherits(x, "oncoprop_check")) x else attr(x, "tables")
  if (is.null(name)) {
    return(as.character(names(tables)))
  }
  name <- sub("\\.(tsv|parquet)$", "", one_text(name, "name"))
  if (!name %in% names(tables)) {
    refuse("There is no table ", name, "; there are ", listed(names(tables)[!grepl("^groups/", names(tables))]))
  }
  if (!is_run) {
    tables[[name]]
  } else if (is.data.frame(x[[name]])) {
    x[[name]]
  } else {
    read_table(run_file(run_folder(x), tables[[name]]))
  }
}

onco_group <- function(run, group) {
  run <- as_run(run)
  group <- one_text(if (is.numeric(group)) number_text(group) else as.character(group), "group")
  groups <- run$summary$groups$groups
  known <- vapply(groups, function(own) own$name, "")
  if (!group %in% known) {
    refuse("The run has no group ", group, "; it has ", listed(known))
  }
  onco_open(run_file(run_folder(run), groups[[match(group, known)]]$folder))
}

onco_save <- function(run, folder) {
  run <- as_run(run)
  folder <- path.expand(one_text(folder, "folder"))
  if (utils::file_test("-f", folder) || length(list.files(folder, all.files = TRUE, no.. = TRUE)) > 0) {
    refuse(folder, " is in use. Name a new or empty folder.")
  }
  # The manifest goes last, so that a copy which is cut short is not taken for a run.
  files <- c(run$manifest$files, "manifest.json")
  sources <- vapply(files, run_file, "", folder = run_folder(run))
  for (file in files) {
    target <- file.path(folder, file)
    dir.create(dirname(target), showWarnings = FALSE, recursive = TRUE)
    if (!suppressWarnings(file.copy(sources[[file]], target))) {
      fail("oncoprop_run_error", "Cannot write ", target, ".")
    }
  }
  invisible(onco_open(folder))
}

as.data.frame.oncoprop_run <- function(x, ...) {
  x$ranking
}

as_run <- function(run) {
  if (inherits(run, "oncoprop_run")) run else onco_open(one_text(run, "run"))
}

read_manifest <- function(folder) {
  path <- file.path(folder, "manifest.json")
  manifest <- if (file.exists(path)) read_json(path)
  if (!is.list(manifest) || !"ranking" %in% names(table_files(manifest))) {
    refuse(folder, " is not a run's folder: it has no manifest.json that lists a ranking.")
  }
  manifest
}

# The file of each table, by the table's name. TSV is preferred, since Parquet needs a large package.
table_files <- function(manifest) {
  files <- as.character(manifest[["files"]])
  files <- c(files[endsWith(files, ".tsv")], files[endsWith(files, ".parquet")])
  names(files) <- tools::file_path_sans_ext(files)
  files[!duplicated(names(files))]
}

# The folder, if it still holds this run.
run_folder <- function(run) {
  if (!dir.exists(run$folder)) {
    refuse("The run's folder ", run$folder, " is gone. To keep a run beyond a session, give `out` or use onco_save().")
  }
  if (!identical(read_manifest(run$folder)[["checksums"]], run$manifest[["checksums"]])) {
    refuse(run$folder, " now holds another run. Read that one with onco_open().")
  }
  run$folder
}

run_file <- function(folder, file) {
  path <- file.path(folder, file)
  if (grepl("(^|/)\\.\\.(/|$)", file) || !file.exists(path)) {
    refuse(folder, " is not a whole run's folder: it lacks ", file, ".")
  }
  path
}

rows_at <- function(table, places) {
  list2DF(lapply(table, `[`, places))
}

listed <- function(names) {
  paste0(if (length(names) > 0) paste(names, collapse = ", ") else "none", ".")
}
