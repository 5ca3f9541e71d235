// Fills the page.

showOverview();
showTable(tableColumns(), {
  ownFilters: [
    ...(ranking.supported ? [["Supported", isSupported]] : []),
    ["Flagged", (place) => profiles.cautions[place].length],
  ],
  saved: savedColumns,
});
showVerdict();
showAccuracy();
showEvidence();
showArtefacts();
showCalibration();
