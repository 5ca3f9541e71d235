// Fills the page.

showDrivers();
showGroups();
showCharts();
showPairs();
showTable([nameColumn(chips), ...tableColumns()]);
