library(testthat)
library(oncoprop)

test_check("oncoprop")
