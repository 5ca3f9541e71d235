// The columns of the whole ranking, after the gene's name.

function tableColumns() {
  const mainReason = (place) => raisers(place)[0]?.name ?? "";
  const interval = (place) =>
    profiles.low[place] === null ? "" : `${profiles.low[place].toFixed(2)}–${profiles.high[place].toFixed(2)}`;
  const calling = (place) => `${profiles.splits_calling[place]} of ${profiles.splits[place]}`;
  return [
    {
      title: "Score",
      key: (place) => -place,
      cell: (place) => el("span.score", meter(ranking.score[place]), scoreText(ranking.score[place])),
      falls: true,
      tag: "",
    },
    numberColumn(
      "Interval",
      "Holds nine tenths of its scores over the splits; sorts by the lower end",
      profiles.low.some((low) => low !== null) && profiles.low.map((low) => low ?? -1),
      interval,
    ),
    {
      title: "Main reason",
      help: "The evidence that raised its score most",
      key: (place) => mainReason(place) || "\uffff",
      cell: mainReason,
      tag: ".minor",
    },
    numberColumn(
      "Splits",
      "The splits that call it",
      places.map((i) => profiles.splits_calling[i] / profiles.splits[i]),
      calling,
    ),
    numberColumn("Methods", "The methods that call it on their own", methods.length && methodsCalling),
    numberColumn("Tumours", "Tumours in which its protein is altered", profiles.tumours),
    numberColumn("Degree", "Its neighbours in the main network", profiles.degree),
    numberColumn("Known nearby", "Known drivers among those neighbours", profiles.known_neighbours),
  ];
}
