test_that("errors have a class, the program's message and its status", {
  need_program()
  error <- expect_error(onco_rank(few_mutations()[1:3]), class = "oncoprop_input_error")
  expect_s3_class(error, "oncoprop_error")
  expect_match(conditionMessage(error), "^maf.arrow: there is no column `Variant_Classification`")
  expect_identical(error$status, 2L)
  expect_error(onco_rank("a", fdrr = 1), "similar argument exists: '--fdr'$", class = "oncoprop_input_error")
})

test_that("a failure, a crash and a missing program are told apart", {
  local_program("echo 'a note' >&2; printf 'error: no space\\nleft' >&2; exit 1")
  expect_message(
    expect_error(onco_rank("a"), "^no space\nleft$", class = "oncoprop_run_error"), "a note", class = "oncoprop_note"
  )
  local_program("kill -9 $$")
  expect_error(onco_rank("a"), "signal 9", class = "oncoprop_run_error")
  withr::local_envvar(ONCOPROP_BIN = "no-such-oncoprop")
  expect_error(onco_rank("a"), "ONCOPROP_BIN", class = "oncoprop_missing_program")
})

test_that("no shell sees a name, and no copy of the data stays", {
  need_program()
  withr::local_dir(withr::local_tempdir())
  name <- "-a $(touch x) `touch y`; 'b' \"c\" * > z.maf"
  file.copy(write_tsv(few_mutations()), name)
  before <- list.files(tempdir())
  expect_silent(got <- checked(name, samples = data.frame(sample = c("a", "b", "c"))))
  expect_identical(nrow(got$mutations), 3L)
  expect_error(onco_rank(few_mutations(), by = "$(touch x)"), "$(touch x)", fixed = TRUE)
  expect_identical(list.files(), name)
  expect_identical(list.files(tempdir()), before)
})

test_that("an interrupt ends the program, and leaves the session", {
  need_program()
  long <- start_long_run()
  long$session$interrupt()
  wait_for_text(long$session, "interrupted, leaving 0")
  expect_false(is_running(long$program))
  expect_true(long$session$is_alive())
})

test_that("the program does not outlive a session that is killed", {
  need_program()
  skip_on_os(c("mac", "solaris"))
  long <- start_long_run()
  long$session$signal(tools::SIGKILL)
  expect_no_error(wait_until(function() !is_running(long$program), 10))
})

test_that("a server gives the same result, keeps a detached run, and is told of an interrupt", {
  need_program()
  token <- strrep("0123456789abcdef", 4)
  server <- processx::process$new(
    Sys.getenv("ONCOPROP_BIN"), c("serve", "--listen=127.0.0.1:0", "--store", withr::local_tempdir()),
    env = c("current", ONCOPROP_TOKEN = token, NO_COLOR = "1"), stdout = "|", stderr = "2>&1", cleanup_tree = TRUE
  )
  withr::defer(server$kill_tree())
  remote <- list(server = wait_for_text(server, "listening on (http://[0-9.]+:[0-9]+)\\s"), token = token)
  there <- function(call, ...) do.call(call, c(list(...), remote, quiet = TRUE))
  rank <- function(...) do.call(onco_rank, c(small_study(), list(classifier = "logistic", ...)))

  here <- rank(quiet = TRUE)
  expect_identical(there(rank)$ranking, here$ranking)
  id <- there(rank, detach = TRUE)
  expect_identical(there(onco_download, id)$ranking, here$ranking)
  expect_identical(there(onco_explain, id, "G020"), onco_explain(here, "G020"))
  expect_error(rank(server = remote$server, token = strrep("x", 64)), "token", class = "oncoprop_error")

  long <- do.call(start_long_run, c(remote, frame = environment()))
  wait_for_text(long$session, "accepted run")
  long$session$interrupt()
  wait_for_text(long$session, "interrupted")
  expect_false(is_running(long$program))
  expect_no_error(wait_until(function() any(grepl("cancelled", there(onco_command, c("runs", "list")))), 20))
})
