\name{onco_extract}
\alias{onco_extract}
\alias{onco_apply}
\alias{onco_embed}
\title{Get One Table of Genes}
\description{
\code{onco_extract} runs one method alone. \code{onco_apply} scores new data with the models of a ranking by likeness.
\code{onco_embed} gives the MoPro features of a \code{network} and \code{scores}.
}
\usage{
onco_extract(method, maf = NULL, ..., quiet = FALSE)

onco_apply(run, maf = NULL, ..., quiet = FALSE)

onco_embed(..., quiet = FALSE)
}
\arguments{
\item{method}{One of those that \code{onco_command(c("plugins", "list"))} names. Give its parameters as a list,
\code{set}.}
\item{run}{A run, its folder or, with \code{server}, its id.}
\item{maf, \dots, quiet}{As for \code{\link{onco_rank}}.}
}
\value{A data frame with a row for each gene. \code{\link{onco_table}} gives its side tables.}
\examples{
\dontrun{
clusters <- onco_extract("oncodriveclust", "cohort.maf.gz")
onco_table(clusters, "clusters")
}
}
