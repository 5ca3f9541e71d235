# An object with the slots of maftools' class, filled as its read.maf() fills them.
maftools_object <- function(mutations, clinical = unique(mutations["Tumor_Sample_Barcode"])) {
  testthat::skip_if_not_installed("data.table")
  loadNamespace("data.table")
  slots <- c(
    "data", "variants.per.sample", "variant.type.summary", "variant.classification.summary", "gene.summary", "summary",
    "maf.silent", "clinical.data"
  )
  create <- methods::setClass("MAF", slots = setNames(rep("data.table", 8), slots), where = new.env())
  altering <- c(
    "Frame_Shift_Del", "Frame_Shift_Ins", "Splice_Site", "Translation_Start_Site", "Nonsense_Mutation",
    "Nonstop_Mutation", "In_Frame_Del", "In_Frame_Ins", "Missense_Mutation", "Amp", "Del"
  )
  is_altering <- mutations$Variant_Classification %in% altering
  data <- mutations[is_altering, ]
  factors <- intersect(c("Variant_Classification", "Variant_Type", "Tumor_Sample_Barcode"), names(data))
  data[factors] <- lapply(data[factors], factor)
  tables <- setNames(rep(list(data.frame()), 8), slots)
  tables[c("data", "maf.silent", "clinical.data")] <- list(data, mutations[!is_altering, ], clinical)
  do.call(create, lapply(tables, data.table::as.data.table))
}

test_that("an object gives the result of the file that it was read from", {
  path <- real_cohort("UVM")
  folder <- withr::local_tempdir()
  command_line("rank", "--maf", path, "--out", folder)
  mutations <- read.delim(path)
  gain <- mutations[NA_integer_, ]
  gain[c("Hugo_Symbol", "Variant_Classification", "Variant_Type")] <- list("MYC", "Amp", "CNV")
  gain$Tumor_Sample_Barcode <- mutations$Tumor_Sample_Barcode[[1]]
  object <- maftools_object(rbind(mutations, gain))

  notes <- capture_messages(run <- onco_rank(object))
  expect_match(notes, "copy number.*: 1", all = FALSE)
  expect_gt(sum(run$ranking$observed_silent, na.rm = TRUE), 100)
  same_bytes(file.path(run$folder, "ranking.tsv"), file.path(folder, "ranking.tsv"))
})

test_that("clinical data are the table of samples, unless the user says otherwise", {
  need_program()
  clinical <- data.frame(Tumor_Sample_Barcode = c("a", "b", "c"), FAB = factor(c("M1", "M2", "M1")))
  object <- maftools_object(few_mutations(), clinical)
  patients <- function(maf, ...) checked(maf, ...)$patients$patient
  expect_identical(patients(object, where = "FAB=M1"), c("a", "c"))
  clinical$FAB <- c("M2", "M1", "M1")
  expect_identical(patients(object, samples = clinical, where = "FAB=M1"), c("b", "c"))
  expect_error(patients(object, samples = FALSE, where = "FAB=M1"), "no column `FAB`", class = "oncoprop_input_error")

  no_silent <- maftools_object(few_mutations(c("d", "e", "f"))[-2, ])
  no_silent@maf.silent <- data.table::data.table()
  both <- checked(list(one = object, two = no_silent))$patients
  expect_identical(split(both$patient, both$cohort), list(one = c("a", "b", "c"), two = c("d", "f")))
})
