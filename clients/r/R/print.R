# What the console shows of a result.

print.oncoprop_run <- function(x, n = 10, ...) {
  has_drivers <- !is.null(x[["drivers"]])
  genes <- if (has_drivers) x$drivers else x$ranking
  cat(if (has_drivers) "Driver genes: " else "Genes ranked: ", nrow(genes), "\n", sep = "")
  shown <- intersect(c("gene", "score", "known", "patients", "frequency", "q", "role", "hotspot"), names(genes))
  if (nrow(genes) > 0) {
    print(utils::head(genes[shown], n), digits = 2)
  }
  print_tables(x)
  cat("Report: ", x$report, "\n", sep = "")
  invisible(x)
}

print.oncoprop_check <- function(x, ...) {
  writeLines(formatDL(paste0(x$checks$check, ": ", x$checks$status), encodeString(x$checks$detail), indent = 26))
  print_tables(x)
  invisible(x)
}

print.oncoprop_text <- function(x, ...) {
  writeLines(x)
  invisible(x)
}

print_tables <- function(x) {
  writeLines(strwrap(paste("Tables:", listed(paste0("$", names(Filter(is.data.frame, unclass(x)))))), exdent = 2))
}
