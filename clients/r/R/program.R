# Runs the program. Its arguments go to it as they are, and no shell sees them.

program <- function() {
  name <- getOption("oncoprop.program", Sys.getenv("ONCOPROP_BIN"))
  name <- path.expand(if (nzchar(name)) name else "oncoprop")
  # Sys.which() would start a shell.
  folders <- strsplit(Sys.getenv("PATH"), ":", fixed = TRUE)[[1]]
  places <- if (grepl("/", name, fixed = TRUE)) name else file.path(folders, name)
  found <- places[utils::file_test("-f", places) & utils::file_test("-x", places)]
  if (length(found) == 0) {
    fail(
      "oncoprop_missing_program",
      "Cannot find the program ", name, ". Put oncoprop on the PATH, or its path in ONCOPROP_BIN."
    )
  }
  normalizePath(found[[1]])
}

# Gives the lines of standard output. `scratch` is a private folder, whose path is left out of what the user reads.
run_program <- function(arguments, scratch, quiet, token = NULL) {
  output <- file.path(scratch, "stdout")
  child <- start_program(arguments, output, token)
  on.exit(stop_program(child))
  failure <- relay_notes(child, scratch, quiet)
  child$wait()
  check_status(child$get_exit_status(), failure)
  readLines(output, encoding = "UTF-8", warn = FALSE)
}

# Passes on the program's notes as they come, and gives the lines of its error, if any.
relay_notes <- function(child, scratch, quiet) {
  failure <- character()
  while (child$is_incomplete_error()) {
    child$poll_io(200)
    lines <- without_scratch(child$read_error_lines(), scratch)
    is_failure <- length(failure) + cumsum(startsWith(lines, "error: ")) > 0
    failure <- c(failure, lines[is_failure])
    # That it wrote a file which is about to go is no news.
    is_news <- !quiet & !is_failure & !grepl(file.path(scratch, "out"), lines, fixed = TRUE)
    lapply(lines[is_news], note)
  }
  failure
}

start_program <- function(arguments, output, token) {
  # Other users can read a command line, but not an environment.
  variables <- c("current", NO_COLOR = "1", ONCOPROP_TOKEN = if (!is.null(token)) one_text(token, "token"))
  settings <- list(
    command = program(), args = unname(arguments), env = variables, stdout = output, stderr = "|",
    encoding = "UTF-8", cleanup_tree = TRUE
  )
  # Where processx can arrange it, the program is also interrupted if R itself is killed.
  if (Sys.info()[["sysname"]] == "Linux" && utils::packageVersion("processx") >= "3.9.0") {
    settings$linux_pdeathsig <- tools::SIGINT
  }
  do.call(processx::process$new, settings)
}

# An interrupt comes first, since that is what makes the program cancel its run on a server.
stop_program <- function(child) {
  if (child$is_alive()) {
    on.exit(child$kill_tree())
    child$interrupt()
    child$wait(5000)
  }
}

check_status <- function(status, failure) {
  if (identical(status, 0L)) {
    return(invisible())
  }
  # The usage is the shell's, and would only mislead here.
  failure <- failure[cumsum(grepl("^(Usage: |For more information)", failure)) == 0]
  text <- trimws(sub("^error: ", "", paste(failure, collapse = "\n")))
  if (!nzchar(text)) {
    text <- paste(if (isTRUE(status < 0)) "oncoprop was ended by signal" else "oncoprop ended with status", abs(status))
  }
  fail(if (identical(status, 2L)) "oncoprop_input_error" else "oncoprop_run_error", text, status = status)
}

without_scratch <- function(line, scratch) {
  gsub(file.path(scratch, "in", ""), "", line, fixed = TRUE)
}

# Calls `use` with a folder that only this user can read, and that is gone afterwards.
with_scratch <- function(use) {
  scratch <- tempfile("oncoprop-", tempdir(check = TRUE))
  dir.create(scratch, mode = "0700")
  on.exit(unlink(scratch, recursive = TRUE))
  use(scratch)
}
