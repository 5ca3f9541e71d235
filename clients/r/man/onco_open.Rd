\name{onco_open}
\alias{onco_open}
\alias{onco_table}
\alias{onco_group}
\alias{print.oncoprop_run}
\alias{as.data.frame.oncoprop_run}
\title{Read a Run}
\description{
\code{onco_open} reads a run's folder, whether R or the command line wrote it. \code{onco_table} gives any table of a
result, and \code{onco_group} gives one group's own run. None needs the program.
}
\usage{
onco_open(folder)

onco_table(x, name = NULL)

onco_group(run, group)

\method{print}{oncoprop_run}(x, n = 10, ...)

\method{as.data.frame}{oncoprop_run}(x, ...)
}
\arguments{
\item{folder}{A run's folder.}
\item{run}{A run, or its folder.}
\item{x}{A run. \code{onco_table} also takes a run's folder, or the result of \code{\link{onco_extract}}.}
\item{name}{A table, such as \code{"methods/netbox.modules"}. Without it, you get the names of them all.}
\item{group}{A value of the column that was given as \code{by}.}
\item{n}{The number of genes to show.}
\item{\dots}{Not used.}
}
\details{
Names are text, counts are integers, and \code{NA} means not tested. The files' checksums are not verified.
}
\value{
A run is a list of the class \code{oncoprop_run}. It has the data frames \code{ranking} and \code{checks} and, if the run
made them, \code{drivers}, \code{candidates}, \code{groups}, \code{differences}, \code{pairs}, \code{metrics},
\code{patients}, \code{excluded}, \code{renamed} and \code{unmatched}. \code{summary} and \code{manifest} are lists, and
\code{report} and \code{folder} are paths. \code{as.data.frame} gives the ranking.
}
\examples{
\dontrun{
run <- onco_open("run")
onco_group(run, "LumA")$drivers
browseURL(run$report)
}
}
