# Runs the program. Its arguments go to it as they are, and no shell sees them.

program <- function() {
  name <- Sys.getenv("ONCOPROP_BIN")
  name <- if (nzchar(name)) path.expand(name) else "oncoprop"
  found <- unname(Sys.which(name))
  if (!nzchar(found)) {
    fail(
      "oncoprop_missing_program",
      "Cannot find the program ", name, ". Put oncoprop on the PATH, or its path in ONCOPROP_BIN."
    )
  }
  found
}

# Gives the lines of standard output. Messages leave out the path of `staged`, the folder of written inputs.
run_program <- function(arguments, staged, quiet, token = NULL) {
  output <- withr::local_tempfile()
  # Other users can read a command line, but not an environment.
  variables <- c("current", NO_COLOR = "1", ONCOPROP_TOKEN = if (!is.null(token)) one_text(token, "token"))
  child <- processx::process$new(
    program(), unname(arguments),
    env = variables, stdout = output, stderr = "|", encoding = "UTF-8", cleanup_tree = TRUE,
    linux_pdeathsig = tools::SIGINT
  )
  withr::defer(stop_program(child))
  failure <- relay_notes(child, staged, quiet)
  child$wait()
  check_status(child$get_exit_status(), failure)
  readLines(output, encoding = "UTF-8", warn = FALSE)
}

# Passes on the program's notes as they come, and gives the lines of its error, if any.
relay_notes <- function(child, staged, quiet) {
  failure <- character()
  while (child$is_incomplete_error()) {
    child$poll_io(200)
    lines <- gsub(file.path(staged, ""), "", child$read_error_lines(), fixed = TRUE)
    is_failure <- length(failure) + cumsum(startsWith(lines, "error: ")) > 0
    failure <- c(failure, lines[is_failure])
    lapply(lines[!quiet & !is_failure], note)
  }
  failure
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
