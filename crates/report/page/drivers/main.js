// Fills the page.

showDrivers();
showCharts();
showTable(tableColumns());
