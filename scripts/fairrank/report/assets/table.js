// Renders the selected leaderboard's controls and table.
const INITIAL_ROW_COUNT = 10;
const MIN_ROW_INCREMENT = 50;

function renderControls(view, { tab: selectedTab, rankColumn, collection, owner }) {
  const createTabLink = (tab) => {
    const anchor = createLink({ list: tab.id, seller: "", sort: "", rows: "" }, "", LEADERBOARDS[tab.rankColumn].name);
    if (tab === selectedTab) anchor.setAttribute("aria-current", "page");
    return anchor;
  };
  const navigation = getElement("lists");
  preserveFocus(navigation, "[aria-current]", () => navigation.replaceChildren(...TABS.map(createTabLink)));

  const select = getElement("collection");
  const options = selectedTab.collections.map(({ id }) => new Option(id, id));
  select.replaceChildren(...(selectedTab.hasSiteOption ? [new Option("Whole site", "")] : []), ...options);
  select.value = collection?.id ?? "";
  select.parentElement.hidden = config.collection_count < 2 || !options.length;
  if (getElement("search").value !== view.search) getElement("search").value = view.search;
  getElement("about").textContent = joinSentences(LEADERBOARDS[rankColumn].description, LEADERBOARD_NOTES[rankColumn]);
  const resetLink = createLink({ seller: "", rows: "" }, "", "Show all items");
  getElement("seller").replaceChildren(...(owner ? ["Items of ", createElement("bdi", "name", owner.id), ". ", resetLink] : []));
}

function createHeaderCell(column, sortKey, isDescending) {
  const button = createElement("button", "", column.label);
  const cell = createElement("th", column.key === "id" ? "text" : "", button);
  if (column.key === sortKey) cell.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  const isNextDescending = column.key === sortKey ? !isDescending : !column.defaultsToAscending;
  button.onclick = () => updateView({ sort: `${isNextDescending ? "-" : ""}${column.key}` });
  return cell;
}

function createNameCell(row, { rankColumn, collection, listsOwners }) {
  if (listsOwners) {
    const viewChanges = { list: "", collection: "", seller: row.id, search: "", sort: "", rows: "" };
    return createElement("td", "text", createLink(viewChanges, "name", createElement("bdi", "", row.id)));
  }
  return createElement(
    "td",
    "text",
    createItemLink(row),
    row.collection_id !== collection?.id && createElement("bdi", "note", row.collection_id),
    createMoveBadge(getMove(row, rankColumn)),
    row.is_unlisted && createElement("span", "tag", "unlisted"),
    row.alert && createElement("span", "tag", "alert"),
  );
}

function createTableRow(row, leaderboard) {
  const createValueCell = ({ key, format }, index) =>
    createElement("td", index ? "" : "primary", row[key] === undefined ? "" : format(row[key], row));
  const rankCell = createElement("td", "", formatNumber(row[leaderboard.rankColumn]) || "–");
  return createElement("tr", "", rankCell, createNameCell(row, leaderboard), ...TABLE_COLUMNS[leaderboard.rankColumn].map(createValueCell));
}

const isInCollection = (row, collection) => !collection || row.collection_id === collection.id;

// A search or a seller also selects unranked items, and those of other collections, which follow the collection's own.
// Only a search finds unlisted items.
function selectTableRows({ rankColumn, collection, owner, listsOwners, topRows }, searchTerm, sortKey, isDescending) {
  const groupByCollection = (rows) => [true, false].flatMap((isInside) => rows.filter((row) => isInCollection(row, collection) === isInside));
  const candidates = listsOwners ? owners : (searchTerm ? items : listedItems).filter((item) => !owner || item.owner_index === owner.index);
  const rankedRows = groupByCollection(sortRows(searchTerm || owner ? candidates : topRows, rankColumn));
  const matches = searchRows(rankedRows, searchTerm) ?? rankedRows;
  return sortKey ? groupByCollection(sortRows(matches, sortKey, isDescending)) : matches;
}

// A divider precedes each run of rows from outside the collection, and each return to it.
function createTableRows(rows, leaderboard, columnCount) {
  const { collection } = leaderboard;
  const fragment = document.createDocumentFragment();
  let wasInside = true;
  for (const row of rows) {
    if (isInCollection(row, collection) !== wasInside) {
      wasInside = !wasInside;
      const divider = createElement("th", "text", wasInside ? `In ${collection.id}` : "In other collections, each with its own ranks");
      fragment.append(createElement("tr", "divider", Object.assign(divider, { colSpan: columnCount })));
    }
    fragment.append(createTableRow(row, leaderboard));
  }
  return fragment;
}

function renderTable(view, leaderboard) {
  const { rankColumn, owner, listsOwners, topRows, totalCount } = leaderboard;
  const columns = [
    { key: rankColumn, label: "#", defaultsToAscending: true },
    { key: "id", label: listsOwners ? "Seller" : "Item", defaultsToAscending: true },
    ...TABLE_COLUMNS[rankColumn],
  ];
  const requestedKey = columns.find(({ key }) => key === view.sort.replace(/^-/, ""))?.key;
  const searchTerm = view.search.trim();
  // By default, search results are ordered by how well they match.
  const sortKey = requestedKey ?? (searchTerm ? undefined : rankColumn);
  const isDescending = Boolean(requestedKey) && view.sort.startsWith("-");

  const matches = selectTableRows(leaderboard, searchTerm, sortKey, isDescending);
  const visibleRows = matches.slice(0, Math.max(INITIAL_ROW_COUNT, Number(view.rows) || 0));
  const visibleCount = visibleRows.length;

  const { tHead, tBodies } = getElement("board");
  const headerCells = columns.map((column) => createHeaderCell(column, sortKey, isDescending));
  preserveFocus(tHead, "[aria-sort] button", () => tHead.rows[0].replaceChildren(...headerCells));
  tBodies[0].replaceChildren(createTableRows(visibleRows, leaderboard, columns.length));

  getElement("more").hidden = visibleCount === matches.length;
  getElement("more").onclick = () => {
    updateView({ rows: visibleCount + Math.max(MIN_ROW_INCREMENT, visibleCount) });
    tBodies[0].querySelectorAll(".name")[visibleCount].focus();
  };
  const isPartialSearch = (searchTerm || owner) && !listsOwners && items.length < config.item_count;
  getElement("shown").textContent = joinSentences(
    visibleCount ? `${formatNumber(visibleCount)} of ${formatNumber(matches.length)}.` : "Nothing found.",
    visibleCount && (listsOwners ? "Select a seller to see their items." : "Select an item to see why it stands there."),
    owner && !searchTerm && matches.length < owner.item_count && "The seller's other items are unlisted, or not in this report.",
    visibleRows.some((row) => !row[rankColumn] && !row.is_unlisted) && "A dash marks too few votes, or too few recent good ones, for a place.",
    topRows.length < totalCount && `This report holds the top ${formatNumber(topRows.length)} of ${formatNumber(totalCount)}.`,
    isPartialSearch && `It searches ${formatNumber(items.length)} of the site's ${formatNumber(config.item_count)} items.`,
  );
}
