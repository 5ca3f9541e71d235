# maftools' objects. Their slots are read as attributes, so one from readRDS() works without maftools.

is_maftools <- function(value) {
  isS4(value) && all(c("data", "maf.silent") %in% names(attributes(value)))
}

# Puts each object's mutations in its place. Its clinical data become `samples`, unless the user gave that.
unpack_maftools <- function(flags, quiet) {
  maf <- flags[["maf"]]
  is_one <- is_maftools(maf)
  objects <- if (is_one) list(maf) else if (is_several(maf, "maf")) Filter(is_maftools, maf)
  if (length(objects) == 0) {
    return(flags)
  }
  unpack <- function(own) if (is_maftools(own)) maftools_mutations(own, quiet) else own
  flags[["maf"]] <- if (is_one) unpack(maf) else lapply(maf, unpack)
  clinical <- Filter(Negate(is.null), lapply(unname(objects), maftools_samples))
  if (is.null(flags[["samples"]]) && length(clinical) > 0) {
    flags[["samples"]] <- clinical
  }
  flags
}

# The silent calls are kept apart from the others, and the background rate needs them.
maftools_mutations <- function(object, quiet) {
  mutations <- stacked(slot_frame(object, "data"), slot_frame(object, "maf.silent"))
  # Copy numbers from GISTIC or a cnTable are filed among the mutations.
  is_copy_number <- mutations[["Variant_Type"]] %in% "CNV"
  if (!any(is_copy_number)) {
    return(mutations)
  }
  if (!quiet) {
    note(paste0("Rows of copy number in the maftools object, which are left out: ", sum(is_copy_number), "."))
  }
  mutations[!is_copy_number, , drop = FALSE]
}

# Without clinical data, maftools fills the slot with the mutated samples' names, which tell nothing.
maftools_samples <- function(object) {
  clinical <- slot_frame(object, "clinical.data")
  mutated <- lapply(c("data", "maf.silent"), function(slot) as.character(attr(object, slot)[["Tumor_Sample_Barcode"]]))
  tells <- ncol(clinical) > 1 || !all(as.character(clinical[["Tumor_Sample_Barcode"]]) %in% unlist(mutated))
  if (nrow(clinical) > 0 && tells) clinical
}

slot_frame <- function(object, slot) {
  list2DF(as.list(attr(object, slot, exact = TRUE)))
}

# The two tables may differ in their columns, in their factors' levels, and in a column's type.
stacked <- function(top, bottom) {
  both <- function(name) {
    parts <- lapply(list(top, bottom), function(frame) {
      if (name %in% names(frame)) plain_column(frame[[name]], "maf") else rep(NA, nrow(frame))
    })
    unlist(parts, use.names = FALSE)
  }
  list2DF(sapply(union(names(top), names(bottom)), both, simplify = FALSE))
}
