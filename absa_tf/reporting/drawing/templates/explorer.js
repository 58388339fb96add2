// The view behind a figure: its reviews, reasons, groups and trend.

const FIRST_WORDINGS = 15;
const MAX_WORDINGS = 200;
const WORDING_TITLES = { reason: "Reasons", request: "Requests", phrase: "In their own words" };

const nounFor = (counts, field) => (counts.groups[field] ?? field).replaceAll("_", " ");

function filterInWords(field, name) {
  if (field === "phrase" || field === "words") return `“${name}”`;
  if (field === "from" || field === "to") return `${field} ${name}`;
  if (field === "findings") return name === "none" ? "No finding" : "With findings";
  return field === "rating" ? "low rating" : name;
}

function showHeading(view, counts, filters) {
  const chosen = [...filters].filter(([field]) => field !== "side");
  const names = chosen.map(([field, name]) => filterInWords(field, name));
  if (!names.length) names.push("All reviews");
  find("h1", view).append(...names.flatMap((name, at) => [at ? " · " : "", bdi(name)]));
  const chips = chosen.map(([field, name]) => {
    const words = [bdi(nounFor(counts, field)), ": ", bdi(name), " ✕"];
    return element("li", { title: "Remove this filter" }, link(filters, { [field]: null }, words));
  });
  find("#filters", view).append(...chips);
}

function showSides(view, counts, filters, chosen, bySide, current) {
  const whole = chosen.population.length;
  const listed = counts.sides.filter((side) => side.is_ranked || bySide.has(side.name));
  const tabs = [...listed, EVERY_SIDE].map((side) => {
    const reviews = side === EVERY_SIDE ? chosen.reviews.length : counts.reviews(bySide.get(side.name));
    const tab = link(
      filters,
      { side: side.name },
      element("span", {}, symbol(side), ` ${capitalised(side.name)}`),
      element("b", {}, counted(reviews, "review")),
      whole && element("small", {}, `${percent(reviews, whole)} of ${number(whole)}`),
    );
    tab.className = side.style;
    tab.ariaCurrent = side === current;
    return tab;
  });
  find("#sides", view).append(...tabs);
}

function wordingCard(counts, filters, mentions, field) {
  const wordings = [...counts.split(mentions, field)]
    .filter(([name]) => name)
    .map(([name, own]) => [name, counts.reviews(own)])
    .sort((a, b) => b[1] - a[1]);
  if (!wordings.length) return "";
  const chip = ([name, reviews]) =>
    element("li", {}, link(filters, { [field]: name }, bdi(name), " ", element("b", {}, number(reviews))));
  const attributes = { class: `chips ${field}`, "data-fold": FIRST_WORDINGS };
  const list = element("ul", attributes, wordings.slice(0, MAX_WORDINGS).map(chip));
  const title = element("h2", {}, WORDING_TITLES[field]);
  const card = element("section", { class: "card", "data-field": field }, title, list);
  fold(list);
  return card;
}

function listCard(counts, chosen, filters, field, side) {
  const rows = listRows(counts, chosen, field, side);
  if (rows.length < (field === "term" ? 2 : 1)) return "";
  const noun = nounFor(counts, field);
  const sides = [...new Set([...counts.rankedSides, side])].filter((one) => one !== EVERY_SIDE);
  const list = searchableList(rows, filters, field, sides, noun);
  const card = (...children) =>
    element("section", { class: "card", "data-field": field }, ...children);
  if (field === "term") return card(element("h2", {}, "Counted together"), list);
  if (field !== "period") return card(element("h2", {}, "By ", bdi(noun)), list);
  const meaning = side === EVERY_SIDE ? "The number of such reviews." : "Their share of the reviews, in percent.";
  return card(
    element("h2", {}, "Over time"),
    element("p", { class: "note" }, meaning),
    timeline(counts.periods, rows, side),
    element("details", {}, element("summary", {}, "As a table"), list),
  );
}

/** With no side, a view has every review that its filters choose. */
function explore(counts, quotes, filters) {
  const template = find("#view");
  const view = document.importNode(template.content.firstElementChild, true);
  const chosen = counts.select(filters, quotes);
  const bySide = counts.split(chosen.mentions, "side");
  const side = counts.sides.find(({ name }) => name === filters.get("side")) ?? EVERY_SIDE;
  filters.set("side", side.name);
  const own = side === EVERY_SIDE ? chosen.mentions : (bySide.get(side.name) ?? []);
  view.className = side.style;
  showHeading(view, counts, filters);
  showSides(view, counts, filters, chosen, bySide, side);
  const reviews = side === EVERY_SIDE ? chosen.reviews : counts.reviewsOf(own);
  showQuotes(view, counts, quotes, reviews, own, filters.get("words"));

  const unchosen = (fields) => [...new Set(fields)].filter((field) => !filters.has(field));
  const isNarrow = ["reason", "request", "phrase"].some((field) => filters.has(field));
  const wordings = unchosen(isNarrow ? ["phrase"] : ["reason", "request"]);
  find("#wordings", view).append(...wordings.map((one) => wordingCard(counts, filters, own, one)));
  const terms = filters.has("aspect") || filters.has("term") ? "term" : "aspect";
  const lists = unchosen(["period", template.dataset.subject, terms, ...Object.keys(counts.groups)]);
  find("#lists", view).append(...lists.map((one) => listCard(counts, chosen, filters, one, side)));
  return view;
}

function wholeList(counts, field) {
  const filters = new URLSearchParams();
  const rows = listRows(counts, counts.select(filters), field);
  return searchableList(rows, filters, field, counts.rankedSides, nounFor(counts, field));
}

function showEveryAspect(counts) {
  const field = find("#grouping")?.checked === false ? "term" : "aspect";
  find("#every-aspect")?.replaceChildren(wholeList(counts, field));
}

/** The overview holds only a long breakdown's first groups, so to sort it, all take their place. */
function sortEveryGroup(counts, table, button) {
  const list = wholeList(counts, table.dataset.partial);
  const same = findAll("thead button", list).find((one) => one.textContent === button.textContent);
  const card = table.closest(".card");
  for (const part of findAll(":scope > table ~ *", card)) part.remove();
  card.classList.remove("breakdown");
  table.replaceWith(list);
  same.click();
  same.focus();
}
