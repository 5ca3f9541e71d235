test_that("awkward cells reach the program and come back", {
  names <- c("tab\there", "say \"hi\", 'you'", iconv("-caf\u00e9", "UTF-8", "latin1"))
  mutations <- few_mutations(factor(names))
  mutations$t_alt_count <- c(NA, 20, 1e5)
  mutations$t_ref_count <- c(NA, 30L, 7L)
  mutations$notes <- list(NULL, c("a", "b"), "two\nlines")
  mutations$scaled <- scale(matrix(1:6, 3))
  mutations$day <- as.Date("2020-01-02")
  mutations$nothing <- NA
  got <- checked(mutations[c(3, 1, 2), ])$mutations
  got <- got[match(mutations$Hugo_Symbol, got$gene), ]
  expect_identical(got$patient, enc2utf8(names))
  expect_identical(got$position, c(7577120L, 25398284L, 100000000L))
  expect_identical(got$alternate_reads, c(NA, 20L, 100000L))
  expect_identical(got$effect, c("missense", "silent", "nonsense"))
})

test_that("notes name the input, and no file that is gone", {
  need_program()
  notes <- capture_messages(onco_check(few_mutations(), skip_check = "size"))
  expect_match(notes, "^maf.arrow: ", all = FALSE)
  expect_no_match(notes, tempdir(), fixed = TRUE)
})

test_that("samples that are numbers match their names in a file", {
  samples <- c("101", "100000", "30000000000")
  table <- write_tsv(data.frame(sample = samples, patient = c("p", "q", "r")))
  expect_identical(checked(few_mutations(as.double(samples)), samples = table)$patients$samples, samples)
  expect_setequal(checked(few_mutations(c(101, 1e5, 7)))$patients$patient, c("101", "100000", "7"))
})

test_that("text keeps its letters in the C locale", {
  name <- rawToChar(charToRaw("caf\u00e9"))
  got <- withr::with_locale(c(LC_CTYPE = "C"), checked(few_mutations(c(name, "b", "c"))))
  expect_contains(got$patients$patient, "caf\u00e9")
})

test_that("a list's names are the cohorts, and its columns can be named", {
  own <- function(samples) setNames(few_mutations(samples), c("Locus", names(few_mutations())[-1]))
  cohorts <- list("ER+/HER2-" = cbind(own(1:3), project_id = "X"), "01" = write_tsv(own(4:6)), own(7:9), own(10:12))
  got <- checked(cohorts, maf_columns = c(gene = "Locus"))
  firsts <- match(c(1, 4, 7, 10), got$patients$patient)
  expect_identical(got$patients$cohort[firsts], c("ER+/HER2-", "01", "maf", "maf_2"))
  expect_output(print(got), "patients: passed .*Tables: \\$checks")
  expect_named(as.data.frame(got), c("check", "status", "detail"))
})

test_that("a panel may be genes or a file, and a condition a list", {
  genes <- c("TP53", "KRAS", "PTEN", "EGFR")
  mask <- c(setNames(rep(TRUE, 4), genes), BRAF = FALSE)
  for (panel in list(genes, factor(genes), mask, write_tsv(data.frame(gene = genes)))) {
    expect_setequal(checked(few_mutations(), panel = panel)$panels$gene, genes)
  }
  expect_error(checked(few_mutations(), panel = "absent.txt"), "absent.txt", class = "oncoprop_input_error")
  clinical <- data.frame(sample = c("a", "b", "c"), stage = c("I", "II", "III"))
  got <- checked(few_mutations(), samples = clinical, where = list(stage = c("I", "III")))
  expect_identical(got$patients$patient, c("a", "c"))
})

test_that("scores keep every digit, from a vector, a matrix or row names", {
  need_program()
  values <- c(A = 1 / 3, B = pi * 1e-200)
  embedded <- function(scores, ...) {
    table <- onco_embed(network = cbind("A", "B"), scores = scores, score_kind = "raw", ..., quiet = TRUE)
    setNames(table$score_t0, table$gene)
  }
  expect_identical(embedded(values), values)
  expect_identical(embedded(cbind(own = values)), values)
  expect_identical(embedded(data.frame(first = 1:2 / 7, second = values), score_column = 2), values)
})

test_that("each kind of flag is spelled as the program takes it", {
  local_program("printf '%s\\n' \"$@\"")
  got <- onco_command(
    "rank", atlas = FALSE, no_data = TRUE, detach = FALSE, by = NULL, seed = 1e5, fdr = 0.1 + 0.2, sheet = "-1",
    classifier = c("svm", "forest"), set = list(a = TRUE, b = 0.05), import = list(mutsig = "a=b.txt"), maf = "~/x"
  )
  expect_identical(unclass(got), c(
    "rank", "--atlas=none", "--no-data", "--seed=100000", "--fdr=0.30000000000000004", "--sheet=-1", "--classifier=svm",
    "--classifier=forest", "--set=a=true", "--set=b=0.05", "--import=mutsig=a=b.txt",
    paste0("--maf=", path.expand("~/x"))
  ))
})

test_that("gene sets and other tools' results may be in memory", {
  need_program()
  sets <- as_frame(list(one = c("A", "B"), two = factor("C")), "gene_sets")
  expect_identical(sets, data.frame(set = c("one", "one", "two"), gene = c("A", "B", "C")))

  mutsig <- data.frame(gene = c("TP53", "KRAS"), p = c(1e-9, 0.5), q = c(2e-9, 0.5))
  got <- onco_extract("mutsig", import = list(mutsig = mutsig), quiet = TRUE)
  expect_identical(got$p[match(mutsig$gene, got$gene)], mutsig$p)
})

test_that("what cannot be an input is refused by name", {
  refused <- function(call, text) expect_error(call, text, class = "oncoprop_input_error")
  refused(onco_rank(few_mutations()[0, ]), "`maf` is empty")
  refused(onco_rank(character()), "`maf` is empty")
  refused(onco_rank(NA_character_), "missing path")
  refused(onco_rank(42), "not numeric")
  refused(onco_rank(mean), "not function")
  refused(onco_rank("a", 0.05), "Name each")
  refused(onco_rank("a", fdr = NA), "not NA")
  refused(onco_rank("a", seed = 1, seed = 2), "given twice")
  refused(onco_check("a", out = "b.tsv"), "only for a ranking")
  refused(onco_explain("run", c("A", "B")), "one piece of text")
})
