# Times a ranking from R against the command line: Rscript timing.R COHORT.maf.gz...
# Each figure is the median of five runs. CPU seconds include the program's.

library(oncoprop)

program <- Sys.getenv("ONCOPROP_BIN", "oncoprop")

seconds <- function(run) {
  # processx collects the program's exit, so R's own account of its children has the program's time.
  time <- system.time(run())
  c(wall = time[["elapsed"]], cpu = sum(time[c("user.self", "sys.self", "user.child", "sys.child")]))
}

for (path in commandArgs(TRUE)) {
  mutations <- read.delim(path, comment.char = "#", quote = "")
  ways <- list(
    "command line" = function() processx::run(program, c("rank", "--maf", path, "--out", tempfile())),
    "R, path" = function() onco_rank(path, quiet = TRUE),
    "R, data frame" = function() onco_rank(mutations, quiet = TRUE)
  )
  times <- replicate(5, vapply(ways, seconds, c(wall = 0, cpu = 0)))
  cat(basename(path), "has", nrow(mutations), "rows\n")
  print(round(apply(times, 2:1, median), 2))
}
