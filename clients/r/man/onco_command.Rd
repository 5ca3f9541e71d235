\name{onco_command}
\alias{onco_command}
\title{Run Any Other Command}
\description{Runs a command that has no function of its own, such as \code{data pull} or \code{runs list}.}
\usage{
onco_command(command, ..., quiet = FALSE)
}
\arguments{
\item{command}{The command's words, each as one element.}
\item{\dots, quiet}{As for \code{\link{onco_rank}}.}
}
\value{The lines that the program printed, as \code{\link{onco_explain}} gives them.}
\examples{
\dontrun{
onco_command(c("recipes", "show", "drivers"))
}
}
