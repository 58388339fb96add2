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

  /** The mentions that pass every filter but the side, which is a choice of tab. */
  select(filters) {
    const tests = [...filters].filter(([field]) => field !== "side");
    const passes = (mention) =>
      tests.every(([field, name]) => this.nameOf(field, mention) === name);
    return [...this.reviewOf.keys()].filter(passes);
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

  /** How many reviews these mentions come from. A review's mentions are neighbours. */
  reviews(mentions = []) {
    const isFirst = (mention, at) => this.reviewOf[mention] !== this.reviewOf[mentions[at - 1]];
    return mentions.filter(isFirst).length;
  }

  /** The reviews in the filters' groups and period, with a mention or without. */
  population(filters) {
    const tests = [...filters].filter(([field]) => field in this.reviewFields);
    const passes = (review) =>
      tests.every(([field, name]) => this.#groupOf(field, review) === name);
    return [...this.mentionsInReview.keys()].filter(passes);
  }

  /** A Map from each group or period to its size within the population. */
  sizes(filters, field) {
    const sizes = new Map();
    for (const review of this.population(filters)) {
      const name = this.#groupOf(field, review);
      sizes.set(name, (sizes.get(name) ?? 0) + 1);
    }
    return sizes;
  }

  #groupOf(field, review) {
    const { names, codes } = this.reviewFields[field];
    return names[codes[review]];
  }
}
