// Defines the leaderboards that the data supports, and selects the one that a view names.
const RATING_SUFFIX = config.rank_by === "rating_low" ? "_low" : "";
const formatAge = (days) => (days < 2 ? `${Math.max(0, Math.round(days * 24))} h` : `${formatNumber(Math.round(days))} d`);
const defineScoreColumn = (key) => ({ key, label: config.step_labels[key], format: String });
// An item without votes has the prior as its rating.
const RATING_COLUMN = { ...defineScoreColumn("rating"), format: (rating, row) => (row.vote_count ? rating : "unrated") };
const AVERAGE_COLUMN = { key: "average_score", label: "Average", format: String };
const VOTES_COLUMN = { key: "vote_count", label: "Votes", format: formatNumber };
const AGE_COLUMN = { key: "age_days", label: "Age", format: formatAge, defaultsToAscending: true };
const ITEMS_COLUMN = { key: "item_count", label: "Items", format: formatNumber };

// Keyed by rank column. The first column holds the score that determines the rank.
const TABLE_COLUMNS = {
  rating_rank: [defineScoreColumn(`rating${RATING_SUFFIX}`), AVERAGE_COLUMN, VOTES_COLUMN],
  site_rank: [defineScoreColumn(`site_rating${RATING_SUFFIX}`), AVERAGE_COLUMN, VOTES_COLUMN],
  trending_rank: [defineScoreColumn("trending_score"), RATING_COLUMN, VOTES_COLUMN],
  site_trending_rank: [defineScoreColumn("trending_score"), defineScoreColumn("site_rating"), VOTES_COLUMN],
  discounted_rank: [defineScoreColumn("discounted_rating"), AGE_COLUMN, RATING_COLUMN, VOTES_COLUMN],
  owner_rank: [RATING_COLUMN, AVERAGE_COLUMN, VOTES_COLUMN, ITEMS_COLUMN],
};
const LEADERBOARDS = {
  ...config.leaderboards,
  owner_rank: { name: "Sellers", description: "Sellers or authors, each rated on all the votes for their items together." },
};
const LOWER_BOUND_NOTE = RATING_SUFFIX && "The cautious rating is the lowest that an item's true mean is likely to be.";
const AGE_NOTES = { updated: "Age counts from the last edit, or else the listing.", created: "Age counts from the listing." };
const LEADERBOARD_NOTES = {
  rating_rank: LOWER_BOUND_NOTE,
  site_rank: LOWER_BOUND_NOTE,
  discounted_rank: AGE_NOTES[config.item_time] ?? "Age counts from between the listing and the last edit.",
};

// A tab's id is the value of the URL parameter `list`.
function defineTab(id, rankColumn) {
  const { site_rank: siteRankColumn } = LEADERBOARDS[rankColumn];
  const hasSiteOption = config.collection_count > 1 && config.sizes[siteRankColumn] > 0;
  return { id, rankColumn, siteRankColumn, hasSiteOption, collections: collections.filter(({ sizes }) => sizes[rankColumn]) };
}

const TABS = [
  { ...defineTab("", "rating_rank"), isEnabled: true },
  defineTab("trending", "trending_rank"),
  defineTab("fresh", "discounted_rank"),
  { ...defineTab("sellers", "owner_rank"), isEnabled: owners.length > 0 },
].filter((tab) => tab.isEnabled || tab.collections.length);

// Missing values sort last in either direction.
function sortRows(rows, key, isDescending = false) {
  const compareText = new Intl.Collator(undefined, { numeric: true }).compare;
  const compareRows = key === "id" ? (a, b) => compareText(getDisplayName(a), getDisplayName(b)) : (a, b) => a[key] - b[key];
  const rowsWithValue = rows.filter((row) => row[key] !== undefined);
  rowsWithValue.sort((a, b) => compareRows(a, b) * (isDescending ? -1 : 1));
  return [...rowsWithValue, ...rows.filter((row) => row[key] === undefined)];
}

// `rows` are all of the leaderboard's rows in this report, and `topRows` those before the first missing rank.
function selectLeaderboard(view) {
  const tab = TABS.find(({ id }) => id === view.list) ?? TABS[0];
  if (tab.rankColumn === "owner_rank") {
    return { tab, rankColumn: tab.rankColumn, listsOwners: true, rows: owners, topRows: owners, totalCount: config.owner_count };
  }
  const collection = tab.collections.find(({ id }) => id === view.collection) ?? (tab.hasSiteOption ? undefined : tab.collections[0]);
  const rankColumn = tab.hasSiteOption && !collection ? tab.siteRankColumn : tab.rankColumn;
  const hasRow = (item) => (!collection || item.collection_id === collection.id) && (tab === TABS[0] || item[rankColumn]);
  const rows = sortRows(listedItems.filter(hasRow), rankColumn);
  const totalCount = (collection ?? config).sizes[rankColumn] ?? 0;
  const topRows = rows.length === totalCount ? rows : rows.filter((item, index) => item[rankColumn] === index + 1);
  return { tab, rankColumn, collection, owner: owners.find(({ id }) => id === view.seller), rows, topRows, totalCount };
}
