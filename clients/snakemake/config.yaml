# The false discovery rate at which drivers are called.
fdr: 0.1

# Each cohort has a `maf`, and may have `samples` and `panel`: a path or a list of paths. `flags` are any further
# flags of `oncoprop rank`.
cohorts:
  leukaemia:
    maf: data/LAML.maf.gz
  uveal-melanoma:
    maf: data/UVM.maf.gz
    flags: [--build, GRCh37]
  lung-panel:
    maf: data/lung_msk_2017.maf.gz
    panel: data/IMPACT341.txt
