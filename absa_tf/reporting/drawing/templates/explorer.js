// The address holds the filters, as in #side=complaints&topic=price, so Back and bookmarks work.

const MAX_PHRASES = 20;
const [overview, explorer] = [find("#overview"), find("#explorer")];
const pageTitle = document.title;
const scrolled = new Map();
let shownHash, packedQuotes;

const nounFor = (counts, field) => counts.groups[field] ?? field;

function showHeading(counts, filters) {
  const chosen = [...filters].filter(([field]) => field !== "side");
  const names = chosen.map(([field, name]) => (field === "phrase" ? `“${name}”` : name));
  if (!names.length) names.push("All reviews");
  find("h1", explorer).replaceChildren(
    ...names.flatMap((name, at) => [at ? " · " : "", bdi(name)]),
  );
  document.title = `${names.join(" · ")} – ${pageTitle}`;
  const chips = chosen.map(([field, name]) => {
    const remove = link(
      filters,
      { [field]: null },
      bdi(nounFor(counts, field)),
      ": ",
      bdi(name),
      " ✕",
    );
    return element("li", { title: "Remove this filter" }, remove);
  });
  find("#filters").replaceChildren(...chips);
}

function showSides(counts, filters, bySide, chosen) {
  const population = counts.population(filters).length;
  const listed = counts.sides.filter((side) => side.is_ranked || bySide.has(side.name));
  const tabs = listed.map((side) => {
    const mentions = bySide.get(side.name) ?? [];
    const reviews = counts.reviews(mentions);
    const share = population ? `${percent(reviews, population)} of ${number(population)} · ` : "";
    const tab = link(
      filters,
      { side: side.name },
      element("span", {}, symbol(side), ` ${capitalised(side.name)}`),
      element("b", {}, counted(reviews, "review")),
      element("small", {}, share, counted(mentions.length, "mention")),
    );
    tab.className = side.style;
    tab.ariaCurrent = side === chosen;
    return tab;
  });
  find("#sides").replaceChildren(...tabs);
}

function showPhrases(counts, quotes, filters, mentions) {
  const surest = (own) => quoteEntries(counts, quotes, own)[0]?.sure ?? 0;
  const phrases = [...counts.split(mentions, "phrase")]
    .filter(([phrase]) => phrase)
    .map(([phrase, own]) => [phrase, counts.reviews(own), surest(own)])
    .sort((a, b) => b[1] - a[1] || b[2] - a[2]);
  const chip = ([phrase, reviews]) =>
    element(
      "li",
      {},
      link(filters, { phrase }, bdi(phrase), " ", element("b", {}, number(reviews))),
    );
  find("#phrases ul").replaceChildren(...phrases.slice(0, MAX_PHRASES).map(chip));
  find("#phrases").hidden = !phrases.length || filters.has("phrase");
}

function listCard(counts, mentions, filters, field, side) {
  const rows = listRows(counts, mentions, filters, field, side);
  if (rows.length < (field === "term" ? 2 : 1)) return "";
  const noun = nounFor(counts, field);
  const sides = [...new Set([...counts.rankedSides, side])];
  const list = searchableList(rows, filters, field, sides, noun);
  const card = (...children) =>
    element("section", { class: "card", "data-field": field }, ...children);
  if (field === "term") return card(element("h2", {}, "Counted together"), list);
  if (field !== "period") return card(element("h2", {}, "By ", bdi(noun)), list);
  return card(
    element("h2", {}, "Over time"),
    element("p", { class: "note" }, "The share of reviews with such a mention, in percent."),
    timeline(counts.periods, rows, side),
    element("details", {}, element("summary", {}, "As a table"), list),
  );
}

function explore(counts, quotes, filters) {
  const mentions = counts.select(filters);
  const bySide = counts.split(mentions, "side");
  const side =
    counts.sides.find(({ name }) => name === filters.get("side")) ??
    counts.sides.find(({ name }) => bySide.has(name)) ??
    counts.sides[0];
  filters.set("side", side.name);
  const own = bySide.get(side.name) ?? [];
  explorer.className = side.style;
  showHeading(counts, filters);
  showSides(counts, filters, bySide, side);
  showPhrases(counts, quotes, filters, own);
  showQuotes(counts, quotes, own);
  const terms = filters.has("aspect") || filters.has("term") ? "term" : "aspect";
  const fields = new Set([
    "period",
    explorer.dataset.subject,
    terms,
    ...Object.keys(counts.groups),
  ]);
  const open = [...fields].filter((field) => !filters.has(field));
  find("#lists").replaceChildren(
    ...open.map((field) => listCard(counts, mentions, filters, field, side)),
  );
}

async function navigate(counts) {
  const { hash } = location;
  const asked = [...new URLSearchParams(hash.slice(1))];
  const filters = new URLSearchParams(
    asked.filter(([field]) => Object.hasOwn(counts.fields, field)),
  );
  const isOverview = !String(filters);
  const quotes = isOverview || (await (packedQuotes ??= unpack("#packed-quotes")));
  if (hash !== location.hash) return;
  scrolled.set(shownHash, scrollY);
  if (isOverview) document.title = pageTitle;
  else explore(counts, quotes, filters);
  [overview.hidden, explorer.hidden] = [!isOverview, isOverview];
  if (!isOverview) find("h1", explorer).focus({ preventScroll: true });
  if (shownHash !== undefined) scrollTo(0, scrolled.get(hash) ?? 0);
  shownHash = hash;
}

function showEveryAspect(counts) {
  const field = find("#grouping")?.checked === false ? "term" : "aspect";
  const filters = new URLSearchParams();
  const rows = listRows(counts, counts.select(filters), filters, field);
  find("#every-aspect").replaceChildren(
    searchableList(rows, filters, field, counts.rankedSides, field),
  );
}

async function start() {
  const counts = new Counts(await unpack("#packed-counts"));
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => navigate(counts));
  find("#grouping")?.addEventListener("change", () => showEveryAspect(counts));
  await navigate(counts);
  showEveryAspect(counts);
}

if (explorer) start();
