// Fills the page.

showOverview();
showTable(tableColumns(), [["Flagged", (place) => profiles.cautions[place].length]]);
showAccuracy();
showEvidence();
showArtefacts();
showCalibration();
