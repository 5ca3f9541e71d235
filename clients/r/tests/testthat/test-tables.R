from_text <- function(...) {
  path <- withr::local_tempfile(fileext = ".tsv")
  writeBin(charToRaw(paste0(...)), path)
  read_table(path)
}

test_that("names stay text, and only an empty cell is missing", {
  got <- from_text("gene\tgroup\tsample\tgenes\tcalled\tpatients\n", "NA\t1\t01\t1,2\ttrue\t3\n", "\t2\t2\t3\t\t\n")
  expected <- data.frame(
    gene = c("NA", NA), group = c("1", "2"), sample = c("01", "2"), genes = c("1,2", "3"), called = c(TRUE, NA),
    patients = c(3L, NA)
  )
  expect_identical(got, expected)
  expect_identical(is.na(got$gene), c(FALSE, TRUE))
})

test_that("quotes and the guard against formulas are taken off", {
  cells <- c("'=1+1", "' @SUM(A1)", "x;'-2", "\"\t'+1\"", "5'UTR", "'tis", "\"a\"\"b\r\nc\\\"", "#\u00e9")
  got <- from_text("gene\t'=p\n", paste0(cells, "\t-0.5\n", collapse = ""))
  expect_identical(got$gene, c("=1+1", " @SUM(A1)", "x;-2", "\t+1", "5'UTR", "'tis", "a\"b\r\nc\\", "#\u00e9"))
  expect_identical(got[["=p"]], rep(-0.5, 8))
})

test_that("numbers are exact, and keep their type", {
  got <- from_text("a\tb\tc\td\n", "inf\t1.0\t3000000000\tinf\n", "-inf\t2.0\t1\tinf\n", "NaN\t\t\t\n5e-324\t\t\t\n")
  expect_identical(got$a, c(Inf, -Inf, NaN, 2^-1074))
  expect_identical(got$b, c(1, 2, NA, NA))
  expect_identical(got$c, c(3e9, 1, NA, NA))
  expect_identical(got$d, c(Inf, Inf, NA, NA))
  values <- withr::with_seed(1, runif(5000) * 10^runif(5000, -300, 300))
  expect_identical(from_text("p\n", paste0(sprintf("%.16e", values), "\n", collapse = ""))$p, values)
})

test_that("a table without rows can be filtered", {
  got <- from_text("gene_a\tq\tcalled\n")
  expect_identical(subset(got, called & q < 0.1)$gene_a, character())
})

test_that("a damaged table is refused", {
  for (text in c("", "a\tb\n1\t2\n3", "a\tb\n1\n", "a\tb\n1\t2\t3\n")) {
    expect_error(from_text(text), "Cannot read", class = "oncoprop_input_error")
  }
})
