// A card's labels as one line of text. One that the commas would split is written in quotes, as in JSON.

const item = /\s*("(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")\s*(?:,|$)|([^,]+)/g;

/** @param {string} label */
export const needsQuotes = (label) => /^"|[,\0-\x1f]/.test(label);

/** @param {string[]} labels */
export const joinLabels = (labels) =>
  labels.map((label) => (needsQuotes(label) ? JSON.stringify(label) : label)).join(", ");

/**
 * @param {string} line
 * @returns {string[]}
 */
export function splitLabels(line) {
  const labels = [...line.matchAll(item)].map(([, quoted, plain]) => (quoted ? JSON.parse(quoted) : plain).trim());
  return [...new Set(labels.filter(Boolean))];
}
