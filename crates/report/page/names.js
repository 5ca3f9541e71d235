// Finds genes by what a reader calls them: a symbol in any case, a name from the inputs, an old symbol or an alias.

const [inputNames, hgncNames] = await unpack("names").then(([given, listed]) => [new Map(given), listed]);
const writtenAs = (place) => inputNames.get(genes[place]) ?? [];
const aliasesOf = (place) => (hgncNames[place] ? hgncNames[place].split("|") : []);
const otherNames = (place) => [...new Set([...writtenAs(place), ...aliasesOf(place)])];

let indexes;
/** From names in upper case to places, the surest kind of name first. Known drivers lead where a name has several. */
function nameIndexes() {
  const indexOf = (namesOf) => {
    const index = new Map();
    for (const place of [...places.filter((own) => ranking.known[own]), ...newPlaces]) {
      for (const name of new Set(namesOf(place).map((own) => own.toUpperCase())))
        index.set(name, [...(index.get(name) ?? []), place]);
    }
    return index;
  };
  return (indexes ??= [(place) => [genes[place]], writtenAs, aliasesOf].map(indexOf));
}

/** The genes that this very name stands for. */
function meanings(name) {
  if (placeOf.has(name)) return [placeOf.get(name)];
  const key = name.trim().toUpperCase();
  return nameIndexes().reduce((found, index) => found ?? index.get(key), undefined) ?? [];
}

/** The genes whose symbols start with a whole name; or, for part of one, those with a name that holds it. */
function resembling(name) {
  const key = name.toUpperCase();
  if (meanings(name).length) return places.filter((place) => genes[place].toUpperCase().startsWith(key));
  const entries = nameIndexes().flatMap((index, kind) =>
    [...index].filter(([own]) => (kind ? own.startsWith(key) : own.includes(key))),
  );
  return d3.sort(new Set(entries.flatMap(([, found]) => found)));
}

/** Such as "MLL2 is KMT2D.", unless the name is the gene's own. */
function translation(name) {
  const symbols = meanings(name).map((place) => genes[place]);
  if (!symbols.length || symbols[0].toUpperCase() === name.toUpperCase()) return null;
  return `${name} ${symbols.length > 1 ? "may be" : "is"} ${inWords(symbols, "disjunction")}.`;
}

/** One name or a list. It gives the genes `found`, those to put `first`, and `remarks` on the names. */
function lookUp(query) {
  const words = meanings(query).length ? [query] : query.split(/[\s,;"'`“”‘’()[\]]+/).filter(Boolean);
  const names = [...new Map(words.map((word) => [word.toUpperCase(), word])).values()];
  const [exact, translations] = [names.flatMap(meanings), names.map(translation)];
  if (names.length === 1) {
    const found = new Set([...exact, ...resembling(names[0])]);
    return { found, first: exact, remarks: [...translations, !found.size && `Not found: ${names[0]}.`] };
  }
  const missing = names.filter((name) => !meanings(name).length);
  const remarks = [
    `Found ${count(names.length - missing.length)} of ${plural(names.length, "name")}.`,
    ...translations,
    missing.length > 0 && `Not found: ${missing.join(", ")}.`,
  ];
  return { found: new Set(exact), first: [], remarks };
}
