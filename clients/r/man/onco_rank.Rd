\name{onco_rank}
\alias{onco_rank}
\alias{onco_download}
\alias{oncoprop}
\title{Find a Cohort's Driver Genes}
\description{
\code{onco_rank} finds the genes that drive a cohort or, with another \code{recipe}, ranks genes by their likeness to
known drivers. It runs the \command{oncoprop} program, and so gives the same result as the command line.
\code{onco_download} waits for a run that was left to a server, and fetches it.
}
\usage{
onco_rank(maf = NULL, ..., out = NULL, quiet = FALSE)

onco_download(id, ..., out = NULL, quiet = FALSE)
}
\arguments{
\item{maf}{Somatic mutations: paths, a data frame, a \pkg{maftools} object, or a list of these. The list's names become
the cohorts' names, unless a table has a column \code{cohort} or a file states its own.}
\item{\dots}{Any other flag of the command, with \code{_} for \code{-}. \code{onco_command(c("rank", "--help"))} lists
them.}
\item{out}{A folder for the results. Without it, they go to a temporary one that lasts as long as the session.}
\item{quiet}{Whether to leave out the program's notes and summary, which are messages of the class \code{oncoprop_note}.}
\item{id}{A run's id, as \code{onco_rank(server = , detach = TRUE)} gives it.}
}
\section{Flags}{
\code{TRUE} turns a switch on, as in \code{no_data = TRUE}. \code{FALSE} means \code{none} for \code{atlas} and
\code{symbols}. A flag that takes several values takes a vector, and one that takes \code{NAME=VALUE} takes a named
vector or list, as in \code{import = list(mutsig = "sig_genes.txt")}. Conditions are written as
\code{where = "age>=60"} or \code{where = list(subtype = c("LumA", "LumB"))}.

With \code{server}, the work is done there, and an interrupt cancels it. Give the server's token as \code{token},
as \code{token_file} or in \env{ONCOPROP_TOKEN}.
}
\section{Inputs}{
Every input may be a path, a data frame or matrix, or a list of several. Row names may name the genes or the samples.
Where the program speaks of a data frame's line, it means the row's number.

Lists of genes, such as \code{labels} and \code{panel}, may also be vectors of names. \code{scores} may be a named
vector, with \code{score_kind = "p-value"} if it holds P-values. \code{gene_sets} may be a named list of vectors, and
\code{reference} a named list of tables.

A \pkg{maftools} object gives its mutations and its silent calls, but not its copy numbers. Its clinical data are used
as \code{samples}, unless you give your own or \code{samples = FALSE}.
}
\section{The program}{
It is taken from \env{ONCOPROP_BIN}, or else from the \env{PATH}.
}
\section{Errors}{
Every failure has the class \code{oncoprop_error}, and one of \code{oncoprop_input_error} for bad input or usage,
\code{oncoprop_missing_program}, and \code{oncoprop_run_error} for anything else. It carries the program's message,
and its exit status as \code{status}.
}
\value{
A run, as \code{\link{onco_open}} describes it. With \code{detach = TRUE}, the run's id.
}
\examples{
\dontrun{
run <- onco_rank("cohort.maf.gz", fdr = 0.05)
run$drivers

by_subtype <- onco_rank(mutations, samples = clinical, by = "subtype", where = "age>=60")
subset(by_subtype$differences, called)

tryCatch(onco_rank("absent.maf"), oncoprop_input_error = conditionMessage)
}
}
