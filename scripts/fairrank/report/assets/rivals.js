// Renders the dialog's comparison, and the search for another item to compare with.
const MAX_RIVAL_SUGGESTIONS = 5;
const NO_RIVAL_STEPS = "This report has no steps for that item. Try fairrank explain --versus.";

// Only the lists of the whole site compare items of different collections.
function selectSharedRank(item, rival, rankColumn) {
  if (item.collection_id === rival.collection_id || rankColumn in config.sizes) return rankColumn;
  const { site_rank: siteRankColumn } = LEADERBOARDS[rankColumn];
  return config.sizes[siteRankColumn] ? siteRankColumn : "site_rank";
}

function describeRival(item, rankColumn, rivalId) {
  const rival = itemsById.get(rivalId);
  if (rival && rival !== item) return getDetails(rival) ? compareItems(item, rival, selectSharedRank(item, rival, rankColumn)) : NO_RIVAL_STEPS;
  const defaultRival = itemsById.get(getDetails(item).rival_id);
  if (!defaultRival || !getDetails(defaultRival)) return "";
  // The default rival is chosen by rating, and may have no rank on the selected list.
  return compareItems(item, defaultRival, item[rankColumn] && defaultRival[rankColumn] ? rankColumn : "rating_rank");
}

function renderRivalSuggestions(item) {
  const candidates = sortRows(listedItems.filter((other) => other !== item), config.collection_count > 1 ? "site_rank" : "rating_rank");
  const matches = searchRows(candidates, getElement("rival").value)?.slice(0, MAX_RIVAL_SUGGESTIONS);
  const listItems = (matches ?? []).map((other) => createElement("li", "", createItemLink(other, { item: item.id, versus: other.id })));
  if (matches && !matches.length) listItems.push(createElement("li", "note", "Nothing found."));
  getElement("rivals").replaceChildren(...listItems);
  // The visual viewport excludes a phone's keyboard.
  const isCutOff = getElement("rivals").getBoundingClientRect().bottom > visualViewport.offsetTop + visualViewport.height;
  if (matches && isCutOff) getElement("rival").parentElement.scrollIntoView();
}

function renderComparison(item, rankColumn, rivalId) {
  const input = getElement("rival");
  getElement("rival-notice").textContent = describeMissingItem(rivalId);
  getElement("comparison").textContent = describeRival(item, rankColumn, rivalId);
  // The suggestions may have scrolled the comparison out of view.
  if (input.value) getElement("comparison").scrollIntoView({ block: "nearest" });
  input.value = "";
  input.oninput = () => renderRivalSuggestions(item);
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) getElement("rivals").querySelector("a")?.click();
  };
  preserveFocus(getElement("rivals").parentElement, "input", () => getElement("rivals").replaceChildren());
}
