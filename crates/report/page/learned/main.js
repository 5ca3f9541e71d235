// Fills the page.

showOverview();
showTable(tableColumns(), [
  ...(ranking.supported ? [["Supported", isSupported]] : []),
  ["Flagged", (place) => profiles.cautions[place].length],
]);
showAccuracy();
showEvidence();
showArtefacts();
showCalibration();
