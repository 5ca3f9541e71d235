# The program's commands.

onco_rank <- function(maf = NULL, ..., out = NULL, quiet = FALSE) {
  flags <- list(maf = maf, ...)
  if (isTRUE(flags[["detach"]])) {
    return(with_scratch(function(scratch) run_command("rank", c(flags, list(out = out)), scratch, quiet)))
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
  gene <- one_text(if (is.numeric(gene)) number_text(gene) else gene, "gene")
  word <- run_word(run)
  text <- with_scratch(function(scratch) run_command("explain", list(...), scratch, quiet, c(word, gene)))
  tables <- if (dir.exists(word)) gene_tables(as_run(run), gene, text)
  structure(c(list(text = text), tables), class = "oncoprop_explanation")
}

onco_command <- function(command, ..., quiet = FALSE) {
  with_scratch(function(scratch) run_command(as_words(command, "command"), list(...), scratch, quiet))
}

# A run's folder or, for a server, its id.
run_word <- function(run) {
  if (inherits(run, "oncoprop_run")) run_folder(run) else path.expand(one_text(run, "run"))
}

# The gene's rows in the run's tables.
gene_tables <- function(run, asked, text) {
  genes <- run$ranking$gene
  # The program has resolved any old symbol, and starts its answer with the present one.
  gene <- c(genes[startsWith(text[[1]], paste0(genes, ": "))], genes[toupper(genes) == toupper(asked)])[1]
  wanted <- c(ranking = "ranking", groups = "by_group", reasons = "reasons", methods = "methods")
  files <- table_files(run$manifest)[wanted]
  is_readable <- function(file) !is.na(file) && (endsWith(file, ".tsv") || can_read_parquet())
  tables <- lapply(wanted[vapply(files, is_readable, NA)], function(name) {
    table <- onco_table(run, name)
    rows_at(table, which(table$gene == gene))
  })
  if (!is.null(tables$reasons)) {
    changes <- sort(vapply(tables$reasons[-1], `[`, 0, 1), decreasing = TRUE)
    tables$reasons <- data.frame(evidence = names(changes), change = unname(changes))
  }
  c(list(gene = gene), tables)
}

# For a command that writes a run's folder. Without `out`, a finished run stays until the session ends.
folder_command <- function(command, flags, out, quiet, words = character()) {
  with_scratch(function(scratch) {
    folder <- if (is.null(out)) file.path(scratch, "out") else out
    run_command(command, c(flags, list(out = folder)), scratch, quiet, words)
    if (is.null(out)) {
      kept <- tempfile("oncoprop-run-")
      file.rename(folder, kept)
      folder <- kept
    }
    onco_open(folder)
  })
}

# For a command that writes one table, with its side tables beside it.
table_command <- function(command, flags, quiet, words = character()) {
  if (!is.null(flags[["out"]])) {
    refuse("`out` is only for a ranking. This gives a data frame, which you can write as you like.")
  }
  with_scratch(function(scratch) {
    out <- file.path(scratch, "out.arrow")
    run_command(command, c(flags, list(out = out)), scratch, quiet, words)
    pattern <- "^out\\.(.+)\\.arrow$"
    sides <- list.files(scratch, pattern)
    tables <- lapply(file.path(scratch, sides), read_table)
    names(tables) <- sub(pattern, "\\1", sides)
    structure(read_table(out), tables = if (length(tables) > 0) tables)
  })
}
