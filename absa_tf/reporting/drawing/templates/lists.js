// The searchable lists of aspects, groups and periods, and the chart over time.

const FIRST_ROWS = 10;
const MORE_ROWS = 100;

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

/** A row for each name in `field`, by its reviews on the `side`, or else on all ranked sides. */
function listRows(counts, chosen, field, side = EVERY_SIDE) {
  const isGroup = field in counts.reviewFields;
  const sizes = isGroup && counts.sizes(chosen.population, field);
  const totals = isGroup && counts.sizes(chosen.reviews, field);
  const parts = counts.split(chosen.mentions, field);
  const ranked = side === EVERY_SIDE ? counts.rankedSides : [side];
  const rows = [...(sizes || parts).keys()].filter(Boolean).map((name) => {
    const own = parts.get(name) ?? [];
    const bySide = new Map([...counts.split(own, "side")].map(([at, some]) => [at, counts.reviews(some)]));
    const total = isGroup ? (totals.get(name) ?? 0) : counts.reviews(own);
    const reviews = (one) => (one === EVERY_SIDE ? total : (bySide.get(one.name) ?? 0));
    const terms = field === "aspect" ? [...counts.split(own, "term").keys()] : [];
    return {
      name,
      others: terms.filter((term) => term && term !== name),
      words: [name, ...terms].join(" "),
      size: sizes && sizes.get(name),
      total,
      reviews,
      weight: ranked.reduce((sum, one) => sum + reviews(one), 0),
    };
  });
  if (field === "period") return rows.sort((a, b) => (a.name < b.name ? 1 : -1));
  return rows.sort((a, b) => b.weight - a.weight || b.total - a.total);
}

function tableRow(row, filters, field, sides) {
  const cell = (...children) => element("td", {}, ...children);
  const share = (side) => {
    const reviews = row.reviews(side);
    const figures = row.size
      ? [
          element("b", {}, percent(reviews, row.size)),
          element("small", {}, ` (${number(reviews)})`),
        ]
      : element("b", {}, number(reviews));
    const opening = link(filters, { [field]: row.name, side: side.name }, figures);
    return cell(reviews ? opening : "0");
  };
  const others = row.others.slice(0, 4).flatMap((term, at) => [at ? ", " : "with ", bdi(term)]);
  const grouped = others.length && element("small", {}, others, row.others.length > 4 && ", …");
  return element(
    "tr",
    { class: (row.size || row.weight) < FEW_REVIEWS ? "few" : "" },
    element("th", {}, link(filters, { [field]: row.name }, bdi(row.name)), grouped),
    sides.map(share),
    cell(number(row.size || row.total)),
  );
}

/** A table of `rows` with a column of reviews for each side, under a search box if it is long.
 *  It draws only the rows in view, and sorts and searches them all. */
function searchableList(rows, filters, field, sides, noun) {
  const body = element("tbody");
  const more = element("button", { class: "unfold" });
  const status = element("p", { class: "note", role: "status" });
  const search = element("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": `Search by ${noun}`,
  });
  let [ordered, limit] = [rows, FIRST_ROWS];

  function draw() {
    const found = search.value ? ordered.filter(nameMatcher(search.value)) : ordered;
    body.replaceChildren(...found.slice(0, limit).map((row) => tableRow(row, filters, field, sides)));
    table.hidden = !found.length;
    more.hidden = found.length <= limit;
    more.textContent = `Show ${number(Math.min(found.length - limit, MORE_ROWS))} more`;
    status.replaceChildren();
    if (!found.length) status.append("No name matches “", bdi(search.value), "”. ");
    if (found.length > FIRST_ROWS) status.append(`${number(found.length)} in all. `);
    const words = search.value.trim();
    if (words) status.append(link(filters, { words }, "Find “", bdi(words), "” in the reviews"));
  }

  function heading(value, ...words) {
    const button = element("button", {}, words);
    const cell = element("th", {}, button);
    button.onclick = () => {
      const sign = nextOrder(cell);
      ordered = rows.toSorted((a, b) => sign * (value(a) - value(b)));
      draw();
    };
    return cell;
  }

  const headings = [
    element("th", {}, bdi(capitalised(noun))),
    ...sides.map((side) =>
      heading((row) => row.reviews(side) / (row.size || 1), symbol(side), ` ${capitalised(side.name)}`),
    ),
    heading((row) => row.size || row.total, "Reviews"),
  ];
  const table = element("table", {}, element("thead", {}, element("tr", {}, headings)), body);
  search.oninput = draw;
  more.onclick = () => {
    const firstNew = limit;
    limit += MORE_ROWS;
    draw();
    moveFocus(body.rows[firstNew]);
  };
  draw();
  return element("div", { class: "list" }, rows.length > FIRST_ROWS && search, table, more, status);
}

/** The same markup as the overview's chart: a side's share, or else the number of reviews. */
function timeline(periods, rows, side) {
  const named = new Map(rows.map((row) => [row.name, row]));
  const isShare = side !== EVERY_SIDE;
  const height = (row) => (isShare ? (100 * row.reviews(side)) / row.size : row.total);
  const scale = Math.max(...rows.map(height)) || 1;
  const column = (row) =>
    element(
      "span",
      {
        class: isShare && row.size < FEW_REVIEWS ? "column few" : "column",
        style: `--height:${(100 * height(row)) / scale}%`,
      },
      element("b", {}, height(row).toFixed(isShare && scale < 9.95 ? 1 : 0)),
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
