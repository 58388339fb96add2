// The reviews behind a figure. Offsets count code points, so a text is cut as an array of them.

const NEAR_CHARACTERS = 140;
const FAR_CHARACTERS = 500;
// On a narrow screen the trend and the lists come after the quotes.
const QUOTES_AT_A_TIME = innerWidth > 860 ? 20 : 5;
const LAYERS = ["opinion", "aspect", "both", "hit"];

function markedRuns(characters, styles, start, end) {
  const runs = [];
  for (let at = start; at < end; at++) {
    if (at === start || styles[at] !== styles[at - 1]) runs.push({ style: styles[at], text: "" });
    runs.at(-1).text += characters[at];
  }
  return runs.map(({ style, text }) => {
    if (!style || !text.trim()) return text;
    const [layer, side = ""] = style.split(" ");
    if (layer === "aspect") return element("mark", { class: side }, text);
    if (layer === "both") return element("mark", { class: `opinion ${side}` }, text);
    return element("span", { class: style }, text);
  });
}

/** How many characters beside the marks to show: whole sentences if possible, or else words. */
function reach(beside, sentences) {
  const whole = beside.slice(0, NEAR_CHARACTERS).join("").match(sentences);
  if (whole && beside.length > NEAR_CHARACTERS) return [...whole[0]].length;
  const space = beside.indexOf(" ", NEAR_CHARACTERS);
  return space < 0 ? beside.length : space;
}

/** The words around the first hit or mark; the rest of the review opens on request. */
function markedText(text, marks) {
  const characters = [...text];
  const styles = new Array(characters.length);
  const layered = [...marks].sort((a, b) => LAYERS.indexOf(a[2]) - LAYERS.indexOf(b[2]));
  for (const [start, end, ...style] of layered) styles.fill(style.join(" "), start, end);

  const first = styles.includes("hit") ? styles.indexOf("hit") : Math.max(styles.findIndex(Boolean), 0);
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

/** One entry for each of these reviews that the page holds, the surest first.
 *  The `marks` of its `mentions` are listed by which of its texts they are in. */
function quoteEntries(counts, quotes, reviews, mentions) {
  const held = reviews.filter((review) => quotes[review]);
  const entries = new Map(held.map((review) => [review, { review, marks: [], sure: 0 }]));
  const styles = new Map(counts.sides.map((side) => [side.name, side.style]));
  for (const mention of mentions) {
    const review = counts.reviewOf[mention];
    if (!entries.has(review)) continue;
    const [entry, quote] = [entries.get(review), quotes[review]];
    const at = mention - counts.firstMention[review];
    const style = styles.get(counts.nameOf("side", mention));
    (entry.marks[quote.textOf[at]] ??= []).push(...quote.marks[at].map((one) => [...one, style]));
    entry.sure = Math.max(entry.sure, quote.sure[at]);
  }
  return [...entries.values()].sort((a, b) => b.sure - a.sure);
}

function quoteItem(counts, quote, { review, marks }, query) {
  const facts = [
    quote.rating !== null && `rated ${quote.rating}`,
    ...[...Object.keys(counts.groups), "day"].map((field) => counts.groupOf(field, review)),
    quote.place,
  ];
  const caption = facts.filter(Boolean).flatMap((fact, at) => [at && " · ", bdi(fact)]);
  const texts = quote.texts.flatMap(([column, text], at) => {
    const found = query ? hits(text, query) : [];
    const own = [...(marks[at] ?? []), ...found];
    if (query ? !found.length : marks.length && !marks[at]) return [];
    return [column && element("small", {}, bdi(column)), markedText(text, own)];
  });
  return element("li", {}, texts, element("small", {}, caption));
}

function showQuotes(view, counts, quotes, reviews, mentions, query) {
  const entries = quoteEntries(counts, quotes, reviews, mentions);
  const [list, button] = [find("#quotes ul", view), find("#quotes .unfold", view)];
  const held = Object.keys(quotes).length;
  let sample = "";
  if (entries.length < reviews.length)
    sample = ` This page holds a random ${number(entries.length)} of them.`;
  if (query && held < counts.mentionsInReview.length)
    sample = ` Only the random ${number(held)} reviews that this page holds were searched.`;
  const showNext = () => {
    const next = entries.slice(list.children.length, list.children.length + QUOTES_AT_A_TIME);
    const items = next.map((entry) => quoteItem(counts, quotes[entry.review], entry, query));
    list.append(...items);
    button.hidden = list.children.length === entries.length;
    const shown = `${number(list.children.length)} of ${counted(reviews.length, "review")}`;
    find("#quoted", view).textContent = `${shown}, the clearest first.${sample}`;
    return items[0];
  };
  button.onclick = () => moveFocus(showNext());
  showNext();
}
