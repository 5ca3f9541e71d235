\name{onco_check}
\alias{onco_check}
\alias{print.oncoprop_check}
\alias{as.data.frame.oncoprop_check}
\title{Check a Cohort}
\description{Says what a run would leave out or join, and gives the cleaned mutations.}
\usage{
onco_check(maf = NULL, ..., quiet = FALSE)
}
\arguments{
\item{maf, \dots, quiet}{As for \code{\link{onco_rank}}.}
}
\value{
A list of the class \code{oncoprop_check}, with the data frames \code{checks}, \code{patients}, \code{mutations},
\code{excluded} and any \code{panels}.
}
\examples{
\dontrun{
onco_check("cohort.maf.gz")$excluded
}
}
