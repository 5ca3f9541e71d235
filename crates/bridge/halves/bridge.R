# The R half of the bridge, for extractors. The program holds this text, and has Rscript run `serve`.

most_warnings <- 10

refusal <- function(status) {
  function(...) stop(errorCondition(paste0(...), status = status, class = "refusal"))
}
misuse <- refusal("failed")

read_table <- function(stream) as.data.frame(nanoarrow::read_nanoarrow(stream))

write_table <- function(frame) {
  if (!is.data.frame(frame)) misuse("extract() must return a data frame, or a named list of them")
  frame <- as.data.frame(frame)
  frame[] <- lapply(frame, function(column) if (is.factor(column)) as.character(column) else as.vector(column))
  sink <- rawConnection(raw(), "wb")
  on.exit(close(sink))
  nanoarrow::write_nanoarrow(frame, sink)
  rawConnectionValue(sink)
}

declared <- function(script, name, default = NULL) get0(name, script, inherits = FALSE, ifnotfound = default)

# A JSON array with an entry for each element of a named vector or list.
entries <- function(values, entry) unname(Map(entry, names(values), values))

# Its type is that of its default, and a vector of strings lists choices. `given` is its entry in PARAMETERS.
parameter <- function(name, default, given) {
  own <- if (is.logical(default)) {
    list(type = "flag")
  } else if (is.integer(default)) {
    list(type = "integer", min = 0L, max = .Machine$integer.max)
  } else if (is.double(default)) {
    list(type = "number", min = -1e300, max = 1e300)
  } else if (is.character(default)) {
    list(type = "choice", choices = as.list(default))
  } else {
    misuse("the default of `", name, "` must be TRUE or FALSE, a number or strings")
  }
  utils::modifyList(c(list(name = name, help = "", default = default[[1]]), own), as.list(given))
}

describe <- function(script) {
  if (!is.function(declared(script, "extract"))) {
    misuse("a plugin in R defines the function extract(). If this file is a helper, start its name with an underscore.")
  }
  features <- declared(script, "FEATURES")
  if (is.null(names(features))) misuse('an extractor must name its columns, as in FEATURES <- c(p = "p_value")')
  arguments <- as.list(formals(script$extract))
  arguments <- arguments[setdiff(names(arguments), c("seed", "..."))]
  is_required <- vapply(arguments, function(default) identical(default, quote(expr = )), NA)
  is_table <- is_required | vapply(arguments, is.null, NA)
  inputs <- is_required[is_table & names(arguments) != "labels"]
  help <- as.list(declared(script, "INPUTS"))
  list(
    kind = "extractor",
    version = as.character(declared(script, "VERSION", "")),
    summary = declared(script, "SUMMARY", ""),
    citation = declared(script, "CITATION", ""),
    parameters = entries(arguments[!is_table], function(name, default) {
      parameter(name, eval(default, script), declared(script, "PARAMETERS")[[name]])
    }),
    inputs = entries(inputs, function(name, required) {
      list(name = name, help = c(help[[name]], "")[1], required = required)
    }),
    uses_labels = "labels" %in% names(arguments)[is_table],
    features = entries(features, function(name, kind) list(name = name, kind = kind)),
    outputs = entries(declared(script, "OUTPUTS", list()), function(name, help) list(name = name, help = help)),
    references = declared(script, "REFERENCES", list())
  )
}

# R itself, and the name and version of each installed package.
versions <- function() {
  packages <- utils::installed.packages()
  as.list(c(R.version.string, sort(paste(packages[, "Package"], packages[, "Version"]), method = "radix")))
}

# Each takes the request and its parts, and gives the fields of the reply. `given` among them has its parts.
calls <- function() {
  script <- new.env(parent = globalenv())
  arguments <- list()
  list(
    load = function(request, parts) {
      loadNamespace("nanoarrow")
      list2env(list(bad_input = refusal("bad_input"), not_applicable = refusal("not_applicable")), globalenv())
      script$PLUGIN_FOLDER <- dirname(request$file)
      lines <- strsplit(rawToChar(parts$source), "\r?\n")[[1]]
      source <- srcfilecopy(request$file, lines)
      eval(parse(text = lines, srcfile = source, keep.source = TRUE, encoding = "UTF-8"), script)
      list(description = describe(script), environment = versions())
    },
    open = function(request, parts) {
      arguments <<- c(lapply(parts, read_table), request$settings)
      list()
    },
    extract = function(request, parts) {
      own <- c(arguments, lapply(parts, read_table), seed = request$seed)
      own <- own[names(own) %in% names(formals(script$extract))]
      set.seed(request$seed)
      # By name, or a traceback would spell out every table.
      call <- as.call(c(quote(extract), sapply(names(own), as.name)))
      result <- eval(call, list2env(own, parent = script))
      tables <- if (is.list(result) && !is.data.frame(result)) result else list(features = result)
      list(given = lapply(tables, write_table))
    }
  )
}

# The calls from the script's own code inwards, with their places in its file.
stack <- function(calls) {
  line <- function(call) {
    source <- attr(call, "srcref")
    place <- if (is.null(source)) "" else sprintf(" at %s:%d", utils::getSrcFilename(source), source[1])
    paste0("  ", strtrim(deparse(call, nlines = 1), 100), place)
  }
  lines <- vapply(calls, line, "")
  first <- match(TRUE, startsWith(lines, "  extract("), nomatch = length(lines) + 1)
  lines <- lines[seq_along(lines) >= first & !grepl("^  (\\.handleSimpleError|h\\(|\\(function \\(condition)", lines)]
  paste(c(if (length(lines)) "Traceback (most recent call last):", utils::head(lines, 30)), collapse = "\n")
}

answer <- function(call, request, parts) {
  warnings <- character()
  trace <- ""
  tryCatch(
    withCallingHandlers(
      c(list(status = "ok"), call(request, parts), list(warnings = as.list(utils::head(warnings, most_warnings)))),
      warning = function(condition) {
        warnings <<- union(warnings, conditionMessage(condition))
        tryInvokeRestart("muffleWarning")
      },
      error = function(condition) trace <<- stack(sys.calls()),
      interrupt = function(condition) {
        message(stack(sys.calls()))
        quit("no", 1)
      }
    ),
    refusal = function(condition) list(status = condition$status, message = conditionMessage(condition)),
    error = function(condition) {
      list(status = "failed", message = trimws(paste0(trace, "\nError: ", conditionMessage(condition))))
    }
  )
}

serve <- function(requests) {
  loadNamespace("jsonlite")
  replies <- file("/dev/fd/4", "wb", raw = TRUE)
  known <- calls()
  while (length(line <- readLines(requests, 1, encoding = "UTF-8"))) {
    request <- jsonlite::parse_json(line)
    parts <- lapply(request$parts, function(part) readBin(requests, "raw", part$bytes))
    names(parts) <- vapply(request$parts, function(part) part$name, "")
    reply <- answer(known[[request$call]], request, parts)
    given <- as.list(reply$given)
    reply$given <- NULL
    reply$parts <- entries(given, function(name, content) list(name = name, bytes = length(content)))
    line <- jsonlite::toJSON(reply, auto_unbox = TRUE, null = "null", digits = NA)
    writeBin(charToRaw(paste0(enc2utf8(line), "\n")), replies)
    for (content in given) writeBin(content, replies)
    flush(replies)
  }
}
