\name{onco_explain}
\alias{onco_explain}
\alias{print.oncoprop_explanation}
\title{Say Why a Gene Has Its Place}
\description{Gives the program's account of one gene, with the gene's rows of the run's tables.}
\usage{
onco_explain(run, gene, ..., quiet = FALSE)
}
\arguments{
\item{run}{A run, its folder or, with \code{server}, its id.}
\item{gene}{A symbol in any case, or an old one.}
\item{\dots, quiet}{As for \code{\link{onco_rank}}.}
}
\value{
A list of the class \code{oncoprop_explanation}, which prints as its \code{text}. Unless \code{run} is an id, it also has
the \code{gene}'s present symbol, and its rows of the \code{ranking} and of any \code{methods}. If \pkg{arrow} is
installed, it has its rows in any \code{groups}, and the \code{reasons} of a ranking by likeness.
}
\examples{
\dontrun{
onco_explain("run", "TP53")
}
}
