// The searchable lists of aspects, groups and periods, and the chart over time.

const FIRST_ROWS = 10;
const MAX_ROWS = 300;

const bdi = (words) => element("bdi", {}, words);
const symbol = (side) =>
  element("span", { class: `symbol ${side.style}`, "aria-hidden": true }, side.symbol);

/** A link to these filters with some changed; null removes one. */
function link(filters, changes, ...children) {
  const next = new URLSearchParams(filters);
  for (const [field, name] of Object.entries(changes)) {
    if (name === null) next.delete(field);
    else next.set(field, name);
  }
  return element("a", { href: `#${next}` }, ...children);
}

const plain = (words) => words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Case, accents and the endings that an English plural changes make no difference. */
function matcher(query) {
  const words = plain(query)
    .replace(/\bmice\b/, "mouse")
    .split(/[\s-]+/);
  const stems = words.map((word) => word.replace(/(?<=.{3})(ies|ves|es|fe|[sefy])$/, ""));
  return (row) => stems.every((stem) => (row.searched ??= plain(row.words)).includes(stem));
}

/** A row for each name in `field`, by its reviews on the `side`, or else on all ranked sides. */
function listRows(counts, mentions, filters, field, side) {
  const sizes = field in counts.reviewFields && counts.sizes(filters, field);
  const parts = counts.split(mentions, field);
  const rows = [...(sizes || parts).keys()].filter(Boolean).map((name) => {
    const own = parts.get(name) ?? [];
    const sides = counts.split(own, "side");
    const ranked = side ? [side] : counts.rankedSides;
    const terms = field === "aspect" ? [...counts.split(own, "term").keys()] : [];
    return {
      name,
      others: terms.filter((term) => term && term !== name),
      words: [name, ...terms].join(" "),
      size: sizes && sizes.get(name),
      mentions: own.length,
      reviews: (one) => counts.reviews(sides.get(one.name)),
      weight: ranked.reduce((sum, one) => sum + counts.reviews(sides.get(one.name)), 0),
    };
  });
  if (field === "period") return rows.sort((a, b) => (a.name < b.name ? 1 : -1));
  return rows.sort((a, b) => b.weight - a.weight || b.mentions - a.mentions);
}

function tableRow(row, filters, field, sides) {
  const cell = (value, ...children) => element("td", { "data-value": value }, ...children);
  const share = (side) => {
    const reviews = row.reviews(side);
    const figures = row.size
      ? [
          element("b", {}, percent(reviews, row.size)),
          element("small", {}, ` (${number(reviews)})`),
        ]
      : element("b", {}, number(reviews));
    const opening = link(filters, { [field]: row.name, side: side.name }, figures);
    return cell(reviews / (row.size || 1), reviews ? opening : "0");
  };
  const others = row.others.slice(0, 4).flatMap((term, at) => [at ? ", " : "with ", bdi(term)]);
  const grouped = others.length && element("small", {}, others, row.others.length > 4 && ", …");
  const size = row.size || row.mentions;
  return element(
    "tr",
    { class: (row.size || row.weight) < FEW_REVIEWS ? "few" : "" },
    element("th", {}, link(filters, { [field]: row.name }, bdi(row.name)), grouped),
    sides.map(share),
    cell(size, number(size)),
  );
}

/** A table of `rows` with a column of reviews for each side, under a search box if it is long. */
function searchableList(rows, filters, field, sides, noun) {
  const heading = (...words) => element("th", {}, element("button", { "data-sort": "" }, words));
  const headings = [
    element("th", {}, bdi(capitalised(noun))),
    ...sides.map((side) => heading(symbol(side), ` ${capitalised(side.name)}`)),
    heading(rows[0]?.size ? "Reviews" : "All mentions"),
  ];
  const body = element("tbody", { "data-fold": FIRST_ROWS });
  const table = element("table", {}, element("thead", {}, element("tr", {}, headings)), body);
  const status = element("p", { class: "note", role: "status" });
  const search = element("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": `Search by ${noun}`,
  });
  const list = element("div", { class: "list" }, rows.length > FIRST_ROWS && search, table, status);

  search.oninput = () => {
    const found = search.value ? rows.filter(matcher(search.value)) : rows;
    body.replaceChildren(
      ...found.slice(0, MAX_ROWS).map((row) => tableRow(row, filters, field, sides)),
    );
    for (const one of headings) one.ariaSort = null;
    fold(body);
    table.hidden = !found.length;
    status.replaceChildren();
    if (!found.length) status.append("Nothing matches “", bdi(search.value), "”.");
    if (found.length > FIRST_ROWS) status.append(`${number(found.length)} in all.`);
    if (found.length > MAX_ROWS)
      status.append(element("span", {}, ` Search for those past ${MAX_ROWS}.`));
  };
  search.oninput();
  return list;
}

/** The same markup as the overview's chart. */
function timeline(periods, rows, side) {
  const named = new Map(rows.map((row) => [row.name, row]));
  const rate = (row) => row.reviews(side) / row.size;
  const scale = Math.max(...rows.map(rate)) || 1;
  const column = (row) =>
    element(
      "span",
      {
        class: row.size < FEW_REVIEWS ? "column few" : "column",
        style: `--height:${(100 * rate(row)) / scale}%`,
      },
      element("b", {}, (100 * rate(row)).toFixed(scale < 0.0995 ? 1 : 0)),
    );
  const slots = periods.map((period) =>
    element("div", { "data-period": period }, named.has(period) && column(named.get(period))),
  );
  return element(
    "div",
    { class: "timeline", role: "img", "aria-label": "A chart of the table below" },
    slots,
  );
}
