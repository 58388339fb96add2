// The address holds the filters, as in #side=complaints&topic=price, so Back and bookmarks work.

const KEPT_VIEWS = 30;
const pageTitle = document.title;
/** Back shows the very view that was left, with its sorting, open rows, scroll and focus. */
const visits = new Map();
const overview = { view: find("#overview"), top: 0 };
let shown = overview;

function filtersInAddress(counts) {
  const isKnown = ([field]) =>
    Object.hasOwn(counts.fields, field) || FILTERS_BESIDE_FIELDS.includes(field);
  return new URLSearchParams([...new URLSearchParams(location.hash.slice(1))].filter(isKnown));
}

async function visitFor(counts, filters) {
  if (!String(filters)) return overview;
  if (!history.state?.visit) history.replaceState({ visit: Math.random() }, "");
  const key = history.state.visit + location.hash;
  if (!visits.has(key)) {
    const view = explore(counts, await loadQuotes(), filters);
    enableSearch(view, filters);
    visits.set(key, { view, top: 0 });
    if (visits.size > KEPT_VIEWS) visits.delete(visits.keys().next().value);
  }
  return visits.get(key);
}

async function navigate(counts) {
  const { hash } = location;
  const next = await visitFor(counts, filtersInAddress(counts));
  if (hash !== location.hash || next === shown) return;
  shown.top = scrollY;
  if (shown !== overview) shown.view.remove();
  overview.view.hidden = next !== overview;
  if (next !== overview) overview.view.after(next.view);
  const heading = find("h1", next.view);
  document.title = next === overview ? pageTitle : `${heading.textContent} – ${pageTitle}`;
  shown = next;
  (next.focused ?? heading).focus({ preventScroll: true });
  scrollTo(0, next.top);
}

function go(hash, from) {
  shown.focused = from;
  location.hash = hash;
}

/** A search keeps the view's filters. */
function enableSearch(view, filters) {
  const box = find(".search", view);
  const input = find("input", box);
  const search = () => go(link(filters, { words: input.value.trim() || null }).getAttribute("href"), input);
  input.value = filters.get("words") ?? "";
  input.onkeydown = (event) => event.key === "Enter" && !event.isComposing && search();
  find("button", box).onclick = search;
  box.hidden = false;
}

function followLink(event) {
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // In a notebook's frame, the link itself would lead to the notebook's address.
  event.preventDefault();
  go(anchor.getAttribute("href"), anchor);
}

async function start() {
  document.addEventListener("click", followLink);
  const counts = new Counts(await unpack("#packed-counts"));
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => navigate(counts));
  find("#grouping")?.addEventListener("change", () => showEveryAspect(counts));
  for (const button of findAll("[data-partial] [data-sort]")) {
    button.onclick = (event) => {
      event.stopPropagation();
      sortEveryGroup(counts, button.closest("table"), button);
    };
  }
  enableSearch(overview.view, new URLSearchParams());
  await navigate(counts);
  showEveryAspect(counts);
}

if (find("#view")) start();
