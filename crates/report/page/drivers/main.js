// Fills the page.

showDrivers();
showGroups();
showCharts();
showPairs();
showTable(tableColumns());
