// Finding words in names and in reviews, whatever their case, accents or English plural.

const plain = (words) => words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const stemOf = (word) => word.replace(/(?<=.{3})(ies|ves|es|fe|[sefy])$/, "");
const literal = (words) => words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");

function nameMatcher(query) {
  const stems = plain(query)
    .replace(/\bmice\b/, "mouse")
    .split(/[\s-]+/)
    .map(stemOf);
  return (row) => stems.every((stem) => (row.searched ??= plain(row.words)).includes(stem));
}

/** One for each word or "quoted phrase". "crash" finds "crashing", but "late" not "plate". */
function wordPatterns(query) {
  const parts = [...plain(query).matchAll(/["“]([^"“”]+)["”]|([^\s"“”]+)/g)];
  return parts.map(([, phrase, word = phrase]) => {
    const start = /^[a-z0-9]/.test(word) ? "(?<![a-z0-9])" : "";
    const plural = `${literal(stemOf(word))}(?:ies|ves|es|fe|[sefy])?(?![a-z])`;
    return new RegExp(`${start}(?:${literal(word)}[a-z]*|${plural})`, "g");
  });
}

/** The reviews, of those that the page holds, that have every word of the query. */
function reviewsWith(quotes, query) {
  const patterns = wordPatterns(query);
  const found = new Set();
  for (const [review, quote] of Object.entries(quotes)) {
    quote.searched ??= plain(quote.texts.map(([, text]) => text).join("\n"));
    if (patterns.every((one) => quote.searched.search(one) >= 0)) found.add(Number(review));
  }
  return found;
}

/** Marks for the query's words in a text. */
function hits(text, query) {
  const pieces = [...text].map(plain);
  const characterAt = pieces.flatMap((piece, at) => Array(piece.length).fill(at));
  return wordPatterns(query)
    .flatMap((pattern) => [...pieces.join("").matchAll(pattern)])
    .map(({ 0: word, index }) => [
      characterAt[index],
      characterAt[index + word.length - 1] + 1,
      "hit",
    ]);
}
