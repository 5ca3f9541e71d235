// What the page of a `drivers` run knows of each gene.

const drivers = places.filter((place) => ranking.called[place]);
const cautions = new Map(data.cautions);

let unpacked;
/** What only a gene's panel needs. */
const details = () => (unpacked ??= Promise.all(["featured", "mutations"].map(unpack)));

const factorText = (factor) => (factor > 1 / FLOOR ? `> ${rough(1 / FLOOR)}` : smallText(factor));

function chips(place) {
  return [...statusChips(place), ...(cautions.get(place) ?? []).map(cautionChip)];
}

const Q_COLUMN = smallColumn("q", "The false discovery rate of the list that ends with this gene", ranking.q);
const P_COLUMN = smallColumn("P", "The P-value that was given", ranking.p);

const HOTSPOT_COLUMN = textColumn("Hotspot", "A residue that is altered again and again", ranking.hotspot);

function tableColumns() {
  const ratios = (title, help, values, text) =>
    numberColumn(title, help, values, (place) => values[place] !== null && text(values[place]));
  return [
    PATIENTS_COLUMN,
    FREQUENCY_COLUMN,
    P_COLUMN,
    Q_COLUMN,
    ratios("Excess", "Observed over expected protein-altering mutations", ranking.excess, rough),
    ratios("Prior", "Its chance of being a driver, before looking at this cohort", ranking.prior, percent),
    ratios("Bayes factor", "How far this cohort multiplies the odds", ranking.bayes_factor, factorText),
    ROLE_COLUMN,
    HOTSPOT_COLUMN,
    ...data.given.map((name) =>
      ratios(name.replace(/^given_/, ""), "Your score, which does not enter the result", ranking[name], number),
    ),
  ];
}
