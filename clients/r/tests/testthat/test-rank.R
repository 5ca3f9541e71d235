test_that("a data frame gives the command line's result", {
  path <- real_cohort("LAML")
  folder <- withr::local_tempdir()
  command_line("rank", "--maf", path, "--fdr", "0.05", "--out", folder)

  mutations <- read.delim(path, stringsAsFactors = TRUE)
  mutations$Start_Position <- as.double(mutations$Start_Position)
  withr::local_options(OutDec = ",", scipen = -9)
  run <- onco_rank(mutations, fdr = 0.05, quiet = TRUE)
  withr::local_options(OutDec = ".", scipen = 0)

  for (file in c("ranking.tsv", "drivers.tsv", "pairs.tsv")) {
    same_bytes(file.path(run$folder, file), file.path(folder, file))
  }
  expect_identical(run$drivers$gene, read.delim(file.path(folder, "drivers.tsv"))$gene)
  expect_contains(run$drivers$gene, c("FLT3", "DNMT3A", "NPM1"))
  expect_identical(run$summary$rule$fdr, 0.05)
  expect_identical(as.data.frame(run), run$ranking)
  expect_output(print(run, n = 3), "Driver genes: [0-9]+\n.*FLT3 .* 52 .*Tables: \\$drivers")

  why <- suppressMessages(onco_explain(run, "mll3"))
  expect_identical(capture.output(why), strsplit(command_line("explain", folder, "KMT2C"), "\n")[[1]])
  expect_error(onco_explain(run, "--help"), "--help", class = "oncoprop_input_error")
  expect_error(onco_apply(run, path), "no model to apply", class = "oncoprop_input_error")

  # One is read from TSV and the other from Parquet, and they agree in every type and every bit.
  expect_identical(c(run$drivers), c(subset(run$ranking, called)))
})

test_that("groups and conditions give the command line's result, under their own names", {
  paths <- c(real_cohort("LAML"), real_cohort("UVM"))
  cohorts <- lapply(paths, read.delim)
  names <- lapply(cohorts, function(own) unique(own$Tumor_Sample_Barcode))
  clinical <- data.frame(sample = unlist(names), kind = rep(c("01", "-7/del"), lengths(names)))
  clinical$age <- rep_len(c(40, 60, 70, 80, 90), nrow(clinical))
  folder <- withr::local_tempdir()
  table <- write_tsv(clinical)
  command_line("rank", "--maf", paths, "--samples", table, "--by=kind", "--where=age>=60", "--out", folder)

  by_row <- data.frame(kind = factor(clinical$kind), age = clinical$age, row.names = clinical$sample)
  mixed <- list(LAML = cohorts[[1]], paths[[2]])
  run <- onco_rank(mixed, samples = by_row, by = "kind", where = "age>=60", quiet = TRUE)

  for (file in c("ranking.tsv", "groups.tsv", "differences.tsv", "groups/01/ranking.tsv")) {
    same_bytes(file.path(run$folder, file), file.path(folder, file))
  }
  expect_setequal(run$groups$group, c("01", "-7/del"))
  expect_identical(sum(run$groups$patients), sum(clinical$age >= 60))
  gnaq <- subset(run$differences, gene == "GNAQ" & called)
  expect_identical(list(gnaq$group, gnaq$odds_ratio_high), list("-7/del", Inf))
  eye <- onco_group(run, "-7/del")
  expect_setequal(eye$drivers$gene[1:2], c("GNAQ", "GNA11"))
  expect_contains(subset(onco_table(run, "by_group"), gene == "GNAQ")$group, "-7/del")
  expect_equal(run$pairs, read.delim(file.path(folder, "pairs.tsv")) |> transform(called = called == "true"))
  expect_error(onco_group(run, 1), "no group 1; it has", class = "oncoprop_input_error")

  unlink(run$folder, recursive = TRUE)
  expect_error(onco_explain(run, "GNAQ"), "is gone", class = "oncoprop_input_error")
  expect_identical(run$ranking, onco_open(folder)$ranking)
})

test_that("a ranking by likeness can be read, explained and applied", {
  need_program()
  study <- small_study()
  folder <- file.path(withr::local_tempdir(), "a run; $(b)")
  rank <- function(...) {
    do.call(onco_rank, c(study, list(classifier = "logistic", ..., out = folder, quiet = TRUE)))
  }
  run <- rank()
  expect_setequal(run$ranking$gene, rownames(study$features))
  expect_setequal(run$ranking$gene[run$ranking$known], study$labels)
  expect_output(print(run), "Genes ranked: 200")
  expect_identical(onco_open(folder), run)
  expect_error(onco_table(run, "drivers"), "no table drivers; there are .*metrics", class = "oncoprop_input_error")

  scores <- onco_apply(run, features = study$features, quiet = TRUE)
  theirs <- tempfile(fileext = ".parquet")
  table <- write_tsv(data.frame(gene = rownames(study$features), lapply(study$features, sprintf, fmt = "%.17g")))
  command_line("apply", folder, "--features", table, "--out", theirs)
  expect_identical(c(scores), c(read_table(theirs)))

  for (name in onco_table(run)) {
    expect_s3_class(onco_table(run, name), "data.frame", exact = TRUE)
  }
  expect_type(onco_table(run, "profiles")$cautions, "list")
  expect_match(onco_explain(run, "=A1")[[1]], "=A1")

  rank(seed = 1e5)
  expect_error(onco_table(run, "holdout"), "now holds another run", class = "oncoprop_input_error")
  unlink(file.path(folder, "metrics.tsv"))
  expect_error(onco_open(folder), "lacks metrics.tsv", class = "oncoprop_input_error")
  expect_error(onco_open(dirname(folder)), "not a run's folder", class = "oncoprop_input_error")
})

test_that("one method gives the command line's table and its side tables", {
  path <- real_cohort("UVM")
  out <- file.path(withr::local_tempdir(), "own.parquet")
  mutations <- read.delim(path)
  proteins <- data.frame(gene = unique(mutations$Hugo_Symbol), sequence = strrep("ACDE", 200))
  file.copy(write_tsv(proteins), file.path(dirname(out), "proteins.tsv"))
  command_line("extract", "oncodriveclust", "--maf", path, "--reference", dirname(out), "--set=gap=0", "--out", out)
  reference <- list(proteins = proteins)
  genes <- onco_extract("oncodriveclust", mutations, reference = reference, set = list(gap = 0), quiet = TRUE)
  expect_identical(c(genes), c(read_table(out)))
  expect_identical(onco_table(genes, "clusters"), read_table(sub("own", "own.clusters", out)))
  expect_contains(onco_table(genes, "clusters")$gene, "GNAQ")
})
