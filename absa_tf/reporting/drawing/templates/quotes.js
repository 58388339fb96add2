// The reviews behind a figure. Offsets count code points, so a text is cut as an array of them.

const NEAR_CHARACTERS = 140;
const FAR_CHARACTERS = 500;
// On a narrow screen the trend and the lists come after the quotes.
const QUOTES_AT_A_TIME = innerWidth > 860 ? 20 : 5;
const LAYERS = ["opinion", "aspect", "both"];

function markedRuns(characters, styles, start, end) {
  const runs = [];
  for (let at = start; at < end; at++) {
    if (at === start || styles[at] !== styles[at - 1]) runs.push({ style: styles[at], text: "" });
    runs.at(-1).text += characters[at];
  }
  return runs.map(({ style, text }) => {
    if (style === "aspect") return element("mark", {}, text);
    if (style === "both") return element("mark", { class: "opinion" }, text);
    return style ? element("span", { class: style }, text) : text;
  });
}

/** How many characters beside the marks to show: whole sentences if possible, or else words. */
function reach(beside, sentences) {
  const whole = beside.slice(0, NEAR_CHARACTERS).join("").match(sentences);
  if (whole && beside.length > NEAR_CHARACTERS) return [...whole[0]].length;
  const space = beside.indexOf(" ", NEAR_CHARACTERS);
  return space < 0 ? beside.length : space;
}

/** The words around the first marks; the rest of the review opens on request. */
function markedText(text, marks) {
  const characters = [...text];
  const styles = new Array(characters.length);
  const layered = [...marks].sort((a, b) => LAYERS.indexOf(a[2]) - LAYERS.indexOf(b[2]));
  for (const [start, end, style] of layered) styles.fill(style, start, end);

  const first = Math.max(styles.findIndex(Boolean), 0);
  const last =
    first + Math.max(styles.slice(first, first + FAR_CHARACTERS).findLastIndex(Boolean), 0);
  const start = first - reach(characters.slice(0, first).reverse(), /^.*(?=\s[.!?])/s);
  const end = last + reach(characters.slice(last), /^.*[.!?](?=\s)/s);

  const runs = (from, to) => markedRuns(characters, styles, from, to);
  const more = (from, to) =>
    from < to && [
      element("button", { class: "more", "aria-label": "Show more" }, "…"),
      element("span", { hidden: "" }, runs(from, to)),
    ];
  return element(
    "p",
    { dir: "auto" },
    more(0, start),
    runs(start, end),
    more(end, characters.length),
  );
}

/** One entry for each review of these mentions that the page holds, the surest first.
 *  Its `marks` are listed by which of the review's texts they are in. */
function quoteEntries(counts, quotes, mentions) {
  const entries = new Map();
  for (const mention of mentions) {
    const review = counts.reviewOf[mention];
    const quote = quotes[review];
    if (!quote) continue;
    if (!entries.has(review)) entries.set(review, { quote, mention, marks: [], sure: 0 });
    const [entry, at] = [entries.get(review), mention - counts.firstMention[review]];
    (entry.marks[quote.textOf[at]] ??= []).push(...quote.marks[at]);
    entry.sure = Math.max(entry.sure, quote.sure[at]);
  }
  return [...entries.values()].sort((a, b) => b.sure - a.sure);
}

function quoteItem(counts, { quote, mention, marks, sure }) {
  const facts = [
    `row ${number(quote.row)}`,
    ...Object.keys(counts.groups).map((field) => counts.nameOf(field, mention)),
    quote.date,
    counts.nameOf("label", mention) + (sure ? `, ${percent(sure, 1)} sure` : ""),
  ];
  const caption = facts.filter(Boolean).flatMap((fact, at) => [at && " · ", bdi(fact)]);
  const texts = quote.texts.flatMap(([column, text], at) =>
    marks[at] ? [column && element("small", {}, bdi(column)), markedText(text, marks[at])] : [],
  );
  return element("li", {}, texts, element("small", {}, caption));
}

function showQuotes(counts, quotes, mentions) {
  const entries = quoteEntries(counts, quotes, mentions);
  const [list, button, total] = [
    find("#quotes ul"),
    find("#quotes .unfold"),
    counts.reviews(mentions),
  ];
  const sample =
    entries.length < total ? ` This page holds a random ${number(entries.length)} of them.` : "";
  button.onclick = () => {
    const next = entries.slice(list.children.length, list.children.length + QUOTES_AT_A_TIME);
    list.append(...next.map((entry) => quoteItem(counts, entry)));
    button.hidden = list.children.length === entries.length;
    const shown = `${number(list.children.length)} of ${counted(total, "review")}`;
    find("#quoted").textContent = `${shown}, the surest first.${sample}`;
  };
  list.replaceChildren();
  button.onclick();
}
