// What the page of a `drivers` run knows of each gene.

const drivers = places.filter((place) => ranking.called[place]);
const hasMutations = "patients" in ranking;
const cautions = new Map(data.cautions);

let unpacked;
/** What only a gene's panel needs. */
const details = () => (unpacked ??= Promise.all(["featured", "mutations"].map(unpack)));

const percent = (share) => `${d3.format(share >= 0.095 ? ".0f" : ".2~r")(100 * share)}\u00a0%`;
const frequency = (place) => ranking.patients[place] / (ranking.sequenced?.[place] ?? data.patients);
const rough = (x) =>
  d3
    .format(x >= 0.001 && x < 1e6 ? ",.2~r" : ".1~e")(x)
    .replace("e+", "e");
const smallText = (p) => (p < data.floor ? `< ${rough(data.floor)}` : rough(p));
const factorText = (factor) => (factor > 1 / data.floor ? `> ${rough(1 / data.floor)}` : smallText(factor));

function chips(place) {
  return [...statusChips(place), ...(cautions.get(place) ?? []).map(cautionChip)];
}

const Q_COLUMN = {
  title: "q",
  help: "The false discovery rate of the list that ends with this gene",
  key: (place) => ranking.q[place],
  cell: (place) => smallText(ranking.q[place]),
  tag: ".number",
};
const PATIENTS_COLUMN = hasMutations && {
  ...numberColumn("Patients", "Patients with a protein-altering mutation", ranking.patients),
  tag: ".number",
};
const P_COLUMN = ranking.p && {
  title: "P",
  help: "The P-value that was given",
  key: (place) => ranking.p[place],
  cell: (place) => smallText(ranking.p[place]),
  tag: ".number",
};

const textColumn = (title, help, values) =>
  values?.some(Boolean) && {
    title,
    help,
    key: (place) => values[place] ?? "\uffff",
    cell: (place) => values[place],
    tag: ".minor",
  };
const ROLE_COLUMN = textColumn("Role", "Oncogene or tumour suppressor", ranking.role);
const HOTSPOT_COLUMN = textColumn("Hotspot", "A residue that is altered again and again", ranking.hotspot);

function tableColumns() {
  const ratios = (title, help, values, text) =>
    numberColumn(title, help, values, (place) => values[place] !== null && text(values[place]));
  return [
    PATIENTS_COLUMN,
    P_COLUMN,
    Q_COLUMN,
    ratios("Excess", "Observed over expected protein-altering mutations", ranking.excess, (x) => (x ? rough(x) : "0")),
    ratios("Prior", "Its chance of being a driver, before looking at this cohort", ranking.prior, percent),
    ratios("Bayes factor", "How far this cohort multiplies the odds", ranking.bayes_factor, factorText),
    ROLE_COLUMN,
    HOTSPOT_COLUMN,
    ...data.given.map((name) => ratios(name, "Your score, which does not enter the result", ranking[name], number)),
  ];
}
