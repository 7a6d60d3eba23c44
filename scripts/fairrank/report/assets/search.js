// Grades titles by the rules of explain/search.py. A row also matches by its id.
const GRADES = { exact: 0, exactTokens: 1, id: 2, wholeWords: 3, substrings: 4 };
const [TRAILING_ARTICLE, LEADING_ARTICLE, QUALIFIERS] = ["trailing_article", "leading_article", "qualifiers"].map(
  (name) => new RegExp(config.search[name]),
);

const normalizeTitle = (title) => title.toLowerCase().trim().replace(/\s+/g, " ").replace(TRAILING_ARTICLE, "$2 $1");
const joinTokens = (text) => tokenizeText(text).join("");

function tokenizeText(text) {
  const foldCharacter = (character) => config.search.replacements[character] ?? character;
  const folded = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^a-z0-9 ]/gu, foldCharacter);
  return folded.match(/[\p{L}\p{N}]+|\p{So}/gu) ?? [];
}

// Joining the tokens of each word makes "saltglazed" match "Salt-glazed".
const buildSearchText = (text) => ` ${[...tokenizeText(text), ...text.split(" ").map(joinTokens)].join(" ")} `;

// The result is cached in the row, since every keystroke grades it again.
function getSearchIndex(row) {
  if (row.searchIndex) return row.searchIndex;
  const title = normalizeTitle(getDisplayName(row));
  const variants = [title, title.replace(QUALIFIERS, "")];
  const joinedVariants = [...new Set(variants.flatMap((variant) => [variant, variant.replace(LEADING_ARTICLE, "")]))].map(joinTokens);
  return (row.searchIndex = { title, variants, joinedVariants, titleText: buildSearchText(title), idText: buildSearchText(row.id) });
}

// Returns undefined if `row` doesn't match.
function gradeRow(row, { query, tokens, words }) {
  row.joinedTokens ??= joinTokens(`${row.title ?? ""} ${row.id}`);
  if (!tokens.every((token) => row.joinedTokens.includes(token))) return undefined;
  const { title, variants, joinedVariants, titleText, idText } = getSearchIndex(row);
  if (variants.includes(query)) return GRADES.exact;
  if (tokens.length && joinedVariants.includes(tokens.join(""))) return GRADES.exactTokens;
  if (row.id.toLowerCase() === query) return GRADES.id;
  if (!tokens.length) return title.includes(query) ? GRADES.substrings : undefined;
  if (words.every((word) => titleText.includes(` ${word} `))) return GRADES.wholeWords;
  return tokens.every((token) => titleText.includes(token) || idText.includes(token)) ? GRADES.substrings : undefined;
}

// Returns the matches, by grade and then in the order of `rows`, or null if `searchTerm` is blank.
function searchRows(rows, searchTerm) {
  const query = normalizeTitle(searchTerm);
  if (!query) return null;
  const words = query.split(" ").map((word) => tokenizeText(word).join(" ")).filter(Boolean);
  const parsedQuery = { query, words, tokens: tokenizeText(query) };
  const matchesByGrade = Object.values(GRADES).map(() => []);
  for (const row of rows) matchesByGrade[gradeRow(row, parsedQuery)]?.push(row);
  return matchesByGrade.flat();
}
