// Fills the page.

showDrivers();
showCharts();
showTable([nameColumn(chips), ...tableColumns()]);
