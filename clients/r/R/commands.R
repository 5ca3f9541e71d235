# The program's commands.

onco_rank <- function(maf = NULL, ..., out = NULL, quiet = FALSE) {
  flags <- list(maf = maf, ...)
  if (isTRUE(flags[["detach"]])) {
    return(run_command("rank", c(flags, list(out = out)), quiet))
  }
  folder_command("rank", flags, out, quiet)
}

onco_download <- function(id, ..., out = NULL, quiet = FALSE) {
  folder_command(c("runs", "download"), list(...), out, quiet, one_text(id, "id"))
}

onco_check <- function(maf = NULL, ..., quiet = FALSE) {
  checks <- table_command("check", list(maf = maf, ...), quiet)
  structure(c(list(checks = list2DF(c(checks))), attr(checks, "tables")), class = "oncoprop_check")
}

as.data.frame.oncoprop_check <- function(x, ...) {
  x$checks
}

onco_extract <- function(method, maf = NULL, ..., quiet = FALSE) {
  table_command("extract", list(maf = maf, ...), quiet, one_text(method, "method"))
}

onco_embed <- function(..., quiet = FALSE) {
  table_command("embed", list(...), quiet)
}

onco_apply <- function(run, maf = NULL, ..., quiet = FALSE) {
  table_command("apply", list(maf = maf, ...), quiet, run_word(run))
}

onco_explain <- function(run, gene, ..., quiet = FALSE) {
  words <- c(run_word(run), one_text(gene, "gene"))
  structure(run_command("explain", list(...), quiet, words), class = "oncoprop_text")
}

onco_command <- function(command, ..., quiet = FALSE) {
  structure(run_command(as_words(command, "command"), list(...), quiet), class = "oncoprop_text")
}

# A run's folder or, for a server, its id.
run_word <- function(run) {
  if (inherits(run, "oncoprop_run")) run_folder(run) else path.expand(one_text(run, "run"))
}

# For a command that writes a run's folder. Without `out`, that stays until the session ends.
folder_command <- function(command, flags, out, quiet, words = character()) {
  folder <- if (is.null(out)) tempfile("oncoprop-run-", tempdir(check = TRUE)) else out
  answer <- run_command(command, c(flags, list(out = folder)), quiet, words)
  if (!quiet) {
    note(paste(answer, collapse = "\n"))
  }
  onco_open(folder)
}

# For a command that writes one table, with its side tables beside it.
table_command <- function(command, flags, quiet, words = character()) {
  if (!is.null(flags[["out"]])) {
    refuse("`out` is only for a ranking. This gives a data frame, which you can write as you like.")
  }
  folder <- withr::local_tempdir(tmpdir = tempdir(check = TRUE))
  out <- file.path(folder, "out.parquet")
  # That the program wrote a file which is about to go is no news.
  withCallingHandlers(
    run_command(command, c(flags, list(out = out)), quiet, words),
    oncoprop_note = function(note) if (grepl(folder, note$message, fixed = TRUE)) invokeRestart("muffleMessage")
  )
  pattern <- "^out\\.(.+)\\.parquet$"
  sides <- list.files(folder, pattern)
  tables <- lapply(file.path(folder, sides), read_table)
  names(tables) <- sub(pattern, "\\1", sides)
  structure(read_table(out), tables = if (length(tables) > 0) tables)
}
