\name{onco_explain}
\alias{onco_explain}
\alias{print.oncoprop_text}
\title{Say Why a Gene Has Its Place}
\description{Gives the program's account of one gene.}
\usage{
onco_explain(run, gene, ..., quiet = FALSE)
}
\arguments{
\item{run}{A run, its folder or, with \code{server}, its id.}
\item{gene}{A symbol in any case, or an old one.}
\item{\dots, quiet}{As for \code{\link{onco_rank}}.}
}
\value{Lines of text, of the class \code{oncoprop_text}, which prints them plainly.}
\examples{
\dontrun{
onco_explain("run", "TP53")
}
}
