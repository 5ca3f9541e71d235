SUMMARY <- "Whether more of a gene's mutations truncate its protein than the cohort's do"

# The columns to learn from. Each is a "score" or a "p_value".
FEATURES <- c(p = "p_value")

# An argument without a default is a table. The others are parameters.
extract <- function(mutations, fewest = 3L) {
  coding <- mutations[mutations$effect != "noncoding", ]
  truncates <- coding$effect %in% c("nonsense", "frameshift", "splice")
  if (!any(truncates)) not_applicable("the cohort has no truncating mutation") # nolint: object_usage_linter.

  # In the order of the table, since a sorted order would depend on the locale.
  gene <- factor(coding$gene, unique(coding$gene))
  total <- tabulate(gene, nlevels(gene))
  truncating <- tabulate(gene[truncates], nlevels(gene))
  p <- stats::pbinom(truncating - 1, total, mean(truncates), lower.tail = FALSE)
  data.frame(gene = levels(gene), p = ifelse(total >= fewest, p, NA), truncating, total)
}
