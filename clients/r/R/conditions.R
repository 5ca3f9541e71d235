# Every failure is an `oncoprop_error`, and of one narrower class that a caller can catch.

fail <- function(class, ..., status = NA_integer_) {
  stop(errorCondition(paste0(...), status = status, class = c(class, "oncoprop_error")))
}

refuse <- function(...) {
  fail("oncoprop_input_error", ...)
}

note <- function(text) {
  condition <- simpleMessage(paste0(text, "\n"))
  class(condition) <- c("oncoprop_note", class(condition))
  message(condition)
}

one_text <- function(value, name) {
  text <- if (is.character(value) || is.factor(value)) as.character(value)
  if (!isTRUE(text != "")) {
    refuse("`", name, "` must be one piece of text.")
  }
  text
}
