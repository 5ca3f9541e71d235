withr::local_envvar(ONCOPROP_NO_DATA = "true", .local_envir = testthat::teardown_env())

need_program <- function() {
  testthat::skip_if(Sys.getenv("ONCOPROP_BIN") == "", "ONCOPROP_BIN is not set")
}

real_cohort <- function(name) {
  need_program()
  testthat::skip_if(Sys.getenv("ONCOPROP_DATA") == "", "ONCOPROP_DATA is not set")
  file.path(Sys.getenv("ONCOPROP_DATA"), "cohorts", "firehose", paste0(name, ".maf.gz"))
}

# The command line itself, without the package.
command_line <- function(...) {
  processx::run(Sys.getenv("ONCOPROP_BIN"), c(...))$stdout
}

write_tsv <- function(frame) {
  path <- tempfile(fileext = ".tsv")
  utils::write.table(frame, path, sep = "\t", quote = FALSE, row.names = FALSE)
  path
}

same_bytes <- function(a, b) {
  testthat::expect_identical(unname(tools::md5sum(a)), unname(tools::md5sum(b)))
  testthat::expect_gt(file.size(a), 0)
}

few_mutations <- function(samples = c("a", "b", "c")) {
  data.frame(
    Hugo_Symbol = c("TP53", "KRAS", "PTEN"), Chromosome = c(17, 12, 10), Start_Position = c(7577120, 25398284, 1e8),
    Reference_Allele = "C", Tumor_Seq_Allele2 = "T", Tumor_Sample_Barcode = samples,
    Variant_Classification = c("Missense_Mutation", "Silent", "Nonsense_Mutation")
  )
}

checked <- function(...) {
  need_program()
  oncoprop::onco_check(..., skip_check = "size", quiet = TRUE)
}

# Genes whose first feature tells the known drivers from the rest.
small_study <- function() {
  withr::local_seed(1)
  genes <- c("NA", "=A1", sprintf("G%03d", 3:200))
  features <- data.frame(signal = stats::rnorm(200) + 3 * (1:200 <= 40), noise = stats::rnorm(200), row.names = genes)
  list(features = features, labels = genes[11:40])
}

# A shell script in the program's place.
local_program <- function(script, frame = parent.frame()) {
  path <- withr::local_tempfile(lines = c("#!/bin/sh", script), .local_envir = frame)
  Sys.chmod(path, "0700")
  withr::local_envvar(ONCOPROP_BIN = path, .local_envir = frame)
}

wait_until <- function(is_done, seconds = 30) {
  deadline <- Sys.time() + seconds
  while (!is_done()) {
    if (Sys.time() > deadline) stop("waited in vain for ", deparse1(body(is_done)))
    Sys.sleep(0.05)
  }
}

# Another R, in a ranking of 9,000 forests. Gives it with the program that it has started.
start_long_run <- function(..., frame = parent.frame()) {
  recipe <- withr::local_tempfile(
    lines = c("protocol = { kind = 'balanced', draws = 900, folds = 10 }", "[[classifier]]", "plugin = 'forest'"),
    fileext = ".toml", .local_envir = frame
  )
  arguments <- withr::local_tempfile(.local_envir = frame)
  saveRDS(c(small_study(), list(recipe = recipe, threads = 1, ...)), arguments)
  code <- "tryCatch(do.call(oncoprop::onco_rank, readRDS(commandArgs(TRUE))),
    interrupt = function(signal) cat('interrupted, leaving', length(dir(tempdir(), 'arrow$', recursive = TRUE))));
    readLines('stdin')"
  session <- processx::process$new(
    file.path(R.home("bin"), "Rscript"), c("-e", gsub("\n", " ", code), arguments),
    env = c("current", R_LIBS = paste(.libPaths(), collapse = ":"), R_TESTS = "", TMPDIR = tempdir()),
    stdin = "|", stdout = "|", stderr = "2>&1", cleanup_tree = TRUE
  )
  withr::defer(session$kill_tree(), frame)
  found <- new.env()
  is_ranking <- function(child) "rank" %in% ps::ps_cmdline(child)
  wait_until(function() {
    # Listing fails if any process ends meanwhile.
    found$all <- tryCatch(Filter(is_ranking, ps::ps_children(session$as_ps_handle())), error = function(error) NULL)
    length(found$all) == 1
  })
  Sys.sleep(0.3)
  testthat::expect_true(is_running(found$all[[1]]))
  list(session = session, program = found$all[[1]])
}

wait_for_text <- function(process, pattern) {
  seen <- new.env()
  wait_until(function() {
    seen$text <- paste0(seen$text, process$read_output())
    grepl(pattern, seen$text) || !process$is_incomplete_output()
  })
  testthat::expect_match(seen$text, pattern)
  regmatches(seen$text, regexec(pattern, seen$text))[[1]][2]
}

is_running <- function(handle) {
  tryCatch(ps::ps_status(handle) != "zombie", error = function(error) FALSE)
}
