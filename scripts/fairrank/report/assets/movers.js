// Renders the rank changes since the previous ranking.
const MAX_MOVERS_PER_GROUP = 5;
const hasRankHistory = (rankColumn) => ["rating_rank", "site_rank", "discounted_rank"].includes(rankColumn);

function getMove(item, rankColumn) {
  if (!item.previous || !item[rankColumn] || !hasRankHistory(rankColumn)) return null;
  if (item.previous[rankColumn]) return { rankChange: item.previous[rankColumn] - item[rankColumn] };
  // Beyond history_top_n, a missing previous rank does not imply a new entry.
  return item[rankColumn] <= config.history_top_n ? { isNew: true } : null;
}

function createMoveBadge(move) {
  if (move?.isNew) return createElement("span", "move up", "new");
  if (!move?.rankChange) return null;
  const text = `${move.rankChange > 0 ? "▲" : "▼"} ${formatNumber(Math.abs(move.rankChange))}`;
  return createElement("span", `move ${getDirectionClass(move.rankChange)}`, text);
}

const describeMove = (item, rankColumn) => item.previous?.descriptions?.[rankColumn];

function renderMovers({ rows, rankColumn }) {
  getElement("movers").hidden = !hasRankHistory(rankColumn);
  if (!config.has_history) return;
  const moves = rows.map((item) => ({ item, ...getMove(item, rankColumn) }));
  const movesByElementId = {
    climbs: sortRows(moves.filter((move) => move.rankChange > 0), "rankChange", true),
    entrants: moves.filter((move) => move.isNew),
    falls: sortRows(moves.filter((move) => move.rankChange < 0), "rankChange"),
  };
  const createMoveRow = (move) =>
    createElement("li", "", createItemLink(move.item), " ", createMoveBadge(move), createNote(describeMove(move.item, rankColumn)));
  for (const [id, group] of Object.entries(movesByElementId)) {
    const listItems = group.slice(0, MAX_MOVERS_PER_GROUP).map(createMoveRow);
    getElement(id).replaceChildren(...(listItems.length ? listItems : [createElement("li", "note", "None.")]));
  }
}
