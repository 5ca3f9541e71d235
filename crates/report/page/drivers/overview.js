// The first screen: the known drivers, the new ones apart, and who has which.

/** The genes that are shown if none is called: few, so that they do not look like a finding. */
const CLOSEST = 5;

function showDrivers() {
  const name = nameColumn((place) => (cautions.get(place) ?? []).map(cautionChip));
  const columns = [name, PATIENTS_COLUMN, FREQUENCY_COLUMN, P_COLUMN, Q_COLUMN, ROLE_COLUMN, HOTSPOT_COLUMN];
  const list = (id, title, listed, none) => geneList(id, `${title} (${count(listed.length)})`, listed, columns, none);
  const [known, fresh] = [1, 0].map((flag) => drivers.filter((place) => ranking.known[place] === flag));
  $("#beside").append(oncoplotFigure(drivers.length) || "");
  if (!drivers.length) {
    const title = "No gene is called. These come closest";
    $("#drivers").append(geneList("closest", title, places.slice(0, CLOSEST), columns, "No gene was tested."));
  } else if (!data.has_known) $("#drivers").append(list("new", "Drivers", fresh));
  else {
    $("#drivers").append(
      list("known", "Known drivers", known, "No known driver is called."),
      list("new", "New candidates", fresh, "No gene outside the known drivers is called."),
    );
  }
}
