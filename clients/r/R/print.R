# What the console shows of a result.

print.oncoprop_run <- function(x, n = 10, ...) {
  if (is.null(x[["drivers"]])) print_likeness(x, n) else print_drivers(x, n)
  if (!is.null(x[["groups"]])) {
    cat("\n")
    print_rows(x$groups, c("group", "patients", "drivers", "differences"), n)
  }
  acted <- x$checks$check[x$checks$status == "mended"]
  cat("\n")
  if (length(acted) > 0) {
    say("Checks that changed the input: ", listed(unique(acted)))
  }
  print_tables(x)
  cat("Report: ", x$report, "\n", sep = "")
  invisible(x)
}

print_drivers <- function(run, n) {
  summary <- run$summary
  say(
    counted(nrow(run$drivers), "driver gene"),
    if (!is.null(summary$cohort)) paste(" in", counted(summary$cohort$patients, "patient")),
    if (!is.null(run$manifest[["group"]])) paste(" of", run$manifest[["group"]]),
    ", at a false discovery rate of ", signif(100 * summary$rule$fdr, 3), " %.",
    if (nrow(run$drivers) > 0) paste(" About", format(summary$expected_false, digits = 2), "may be false.")
  )
  print_rows(run$drivers, c("gene", "patients", "frequency", "q", "known", "role", "hotspot"), n)
}

print_likeness <- function(run, n) {
  ranking <- run$ranking
  say(
    counted(nrow(ranking), "gene"), " ranked by likeness to known drivers. Called: ", sum(ranking$called), ", ",
    sum(ranking$called & !ranking$known), " of them new."
  )
  auprc <- run$metrics$mean[run$metrics$metric == "auprc" & run$metrics$model %in% c("stack", "consensus")]
  if (length(auprc) == 1) {
    say(sprintf("AUPRC on held-out genes: %.2f.", auprc))
  }
  print_rows(ranking, c("gene", "rank", "score", "known", "called", "role", "supported"), n)
}

print.oncoprop_check <- function(x, ...) {
  topics <- paste0(format(x$checks$check), "  ", format(x$checks$status), "  ")
  for (row in seq_along(topics)) {
    margin <- strrep(" ", nchar(topics[[row]]))
    width <- max(50, getOption("width") - nchar(margin))
    writeLines(strwrap(printable(x$checks$detail[[row]]), width, initial = topics[[row]], prefix = margin))
  }
  cat("\n")
  print_tables(x)
  invisible(x)
}

print.oncoprop_explanation <- function(x, ...) {
  writeLines(x$text)
  invisible(x)
}

print_rows <- function(table, columns, n) {
  if (nrow(table) == 0) {
    return()
  }
  shown <- lapply(utils::head(table, n)[intersect(columns, names(table))], function(column) {
    text <- if (is.double(column)) formatC(column, digits = 2, format = "g") else printable(as.character(column))
    replace(trimws(text), is.na(column), "")
  })
  print(list2DF(shown), row.names = FALSE, right = FALSE)
  if (nrow(table) > n) {
    say("... and ", nrow(table) - n, " more.")
  }
}

print_tables <- function(x) {
  say("Tables: ", listed(paste0("$", names(Filter(is.data.frame, unclass(x))))))
}

say <- function(...) {
  writeLines(strwrap(printable(paste0(...)), getOption("width"), exdent = 2))
}

# Names come from users' files, and must not steer the terminal.
printable <- function(text) {
  gsub("[[:cntrl:]]", " ", text)
}

counted <- function(count, noun) {
  paste0(format(count, big.mark = if (count > 9999) "," else ""), " ", noun, if (count != 1) "s")
}
