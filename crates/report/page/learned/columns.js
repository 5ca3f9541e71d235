// The columns of a learned ranking, after the rank.

const SCORE_COLUMN = {
  title: "Score",
  help: "Its likeness to the known drivers, from 0 to 1",
  key: (place) => -place,
  cell: (place) => el("span.score", meter(ranking.score[place]), scoreText(ranking.score[place])),
  falls: true,
  tag: "",
};
const Q_COLUMN = smallColumn("q", "The smallest q-value that a test of its own mutations gives it", profiles.q);

/** The gene's name, above what raised its score most. */
const withReason = (name) => ({ ...name, cell: (place) => [...name.cell(place), el("small", mainReason(place))] });

function tableColumns() {
  const interval = (place) =>
    profiles.low[place] === null ? "" : `${profiles.low[place].toFixed(2)}–${profiles.high[place].toFixed(2)}`;
  return [
    withReason(nameColumn(chips)),
    SCORE_COLUMN,
    PATIENTS_COLUMN,
    FREQUENCY_COLUMN,
    Q_COLUMN && { ...Q_COLUMN, tag: ".number.minor" },
    numberColumn(
      "Interval",
      "Holds nine tenths of its scores over the splits; sorts by the lower end",
      profiles.low.some((low) => low !== null) && profiles.low.map((low) => low ?? -1),
      interval,
    ),
    numberColumn("Methods", "The methods that call it on their own", methods.length && methodsCalling),
    numberColumn("Partners", "Its partners in the main network", profiles.degree),
    numberColumn("Known", "Known drivers among those partners", profiles.known_neighbours),
  ];
}

/** What a download of the table holds besides the ranking's own columns, under the names of `profiles.parquet`. */
const savedColumns = () => [
  ...["low", "high", "q", "degree", "known_neighbours"].flatMap((name) =>
    profiles[name] ? [[name, profiles[name]]] : [],
  ),
  ["main_reason", places.map(mainReason)],
];
