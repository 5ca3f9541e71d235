# A run's folder, as a list of data frames.

# These are read at once, so that they outlast the folder, as in saveRDS().
main_tables <- c(
  "drivers", "ranking", "candidates", "groups", "differences", "pairs", "metrics", "checks", "patients", "excluded",
  "renamed", "unmatched"
)

onco_open <- function(folder) {
  folder <- normalizePath(one_text(folder, "folder"), mustWork = FALSE)
  manifest <- read_manifest(folder)
  files <- table_files(manifest)
  run <- lapply(files[intersect(main_tables, names(files))], function(file) read_table(run_file(folder, file)))
  if ("summary.json" %in% manifest$files) {
    run$summary <- read_json(run_file(folder, "summary.json"))
  }
  run <- c(run, list(manifest = manifest, report = file.path(folder, "report.html"), folder = folder))
  structure(run, class = "oncoprop_run")
}

onco_table <- function(x, name = NULL) {
  run <- if (!is.data.frame(x)) as_run(x)
  tables <- if (!is.null(run)) table_files(run$manifest) else attr(x, "tables")
  if (is.null(name)) {
    return(as.character(names(tables)))
  }
  if (!one_text(name, "name") %in% names(tables)) {
    refuse("There is no table ", name, "; there are ", listed(names(tables)[!grepl("^groups/", names(tables))]))
  }
  if (is.null(run)) tables[[name]] else read_table(run_file(run_folder(run), tables[[name]]))
}

onco_group <- function(run, group) {
  run <- as_run(run)
  groups <- run[["groups"]]
  place <- match(one_text(as_words(group, "group"), "group"), groups$group)
  if (is.na(place)) {
    refuse("The run has no group ", group, "; it has ", listed(groups$group))
  }
  onco_open(run_file(run_folder(run), groups$folder[[place]]))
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

# The file of each table, by the table's name. Parquet is preferred, since it states the types.
table_files <- function(manifest) {
  files <- as.character(manifest[["files"]])
  files <- c(files[endsWith(files, ".parquet")], files[endsWith(files, ".tsv")])
  names(files) <- tools::file_path_sans_ext(files)
  files[!duplicated(names(files))]
}

# The folder, if it still holds this run.
run_folder <- function(run) {
  if (!dir.exists(run$folder)) {
    refuse("The run's folder ", run$folder, " is gone. To keep a run beyond a session, give `out`.")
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

listed <- function(names) {
  paste0(if (length(names) > 0) paste(names, collapse = ", ") else "none", ".")
}
