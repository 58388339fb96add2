// Counting in the browser what lies behind a figure. A mention is an index into each field's codes.

const FEW_REVIEWS = Number(document.body.dataset.few);
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

function percent(part, whole) {
  const value = (100 * part) / whole;
  return `${value.toFixed(value > 0 && value < 9.95 ? 1 : 0)}%`;
}

function unpack(id) {
  const binary = atob(find(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

let unpackedQuotes;
const loadQuotes = () => (unpackedQuotes ??= unpack("#packed-quotes"));

const EVERY_SIDE = { name: "all", style: "even", symbol: "" };
const FILTERS_BESIDE_FIELDS = ["from", "to", "words"];

/** `filters` are always URLSearchParams from a field to a name, as in the address. */
class Counts {
  constructor(packed) {
    Object.assign(this, packed);
    this.fields = { ...packed.mentionFields, ...packed.reviewFields };
    this.rankedSides = packed.sides.filter((side) => side.is_ranked);
    this.reviewOf = [];
    this.firstMention = [];
    packed.mentionsInReview.forEach((size, review) => {
      this.firstMention.push(this.reviewOf.length);
      for (let left = size; left; left--) this.reviewOf.push(review);
    });
  }

  nameOf(field, mention) {
    const { names, codes } = this.fields[field];
    return names[codes[field in this.reviewFields ? this.reviewOf[mention] : mention]];
  }

  groupOf(field, review) {
    const { names, codes } = this.reviewFields[field];
    return names[codes[review]];
  }

  /** What passes every filter but the side, which is a choice of tab.
   *  `population` has the reviews of those groups, days and words, whatever they mention. */
  select(filters, quotes) {
    const population = this.#population(filters, quotes);
    const tests = [...filters].filter(([field]) => field in this.mentionFields && field !== "side");
    const mentions = [];
    for (const review of population) {
      const stop = this.firstMention[review] + this.mentionsInReview[review];
      for (let mention = this.firstMention[review]; mention < stop; mention++) {
        if (tests.every(([field, name]) => this.nameOf(field, mention) === name))
          mentions.push(mention);
      }
    }
    return { population, mentions, reviews: tests.length ? this.reviewsOf(mentions) : population };
  }

  #population(filters, quotes) {
    const tests = [...filters]
      .filter(([field]) => field in this.reviewFields)
      .map(([field, name]) => (review) => this.groupOf(field, review) === name);
    const day = (review) => this.groupOf("day", review);
    const [from, to, words] = ["from", "to", "words"].map((field) => filters.get(field));
    if (from) tests.push((review) => day(review) >= from);
    if (to) tests.push((review) => day(review) && day(review) <= to);
    if (words) {
      const found = reviewsWith(quotes, words);
      tests.push((review) => found.has(review));
    }
    return [...this.mentionsInReview.keys()].filter((one) => tests.every((test) => test(one)));
  }

  /** A Map from each name in a field to its mentions. */
  split(mentions, field) {
    const parts = new Map();
    for (const mention of mentions) {
      const name = this.nameOf(field, mention);
      if (!parts.has(name)) parts.set(name, []);
      parts.get(name).push(mention);
    }
    return parts;
  }

  reviewsOf(mentions = []) {
    return [...new Set(mentions.map((mention) => this.reviewOf[mention]))];
  }

  /** How many reviews these mentions come from. A review's mentions are neighbours. */
  reviews(mentions = []) {
    const isFirst = (mention, at) => this.reviewOf[mention] !== this.reviewOf[mentions[at - 1]];
    return mentions.filter(isFirst).length;
  }

  /** A Map from each group or period to how many of these reviews it has. */
  sizes(reviews, field) {
    const sizes = new Map();
    for (const review of reviews) {
      const name = this.groupOf(field, review);
      sizes.set(name, (sizes.get(name) ?? 0) + 1);
    }
    return sizes;
  }
}
