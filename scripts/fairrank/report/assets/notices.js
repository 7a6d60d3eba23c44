// Says where the page shows something other than what the URL names.
const describeScope = (collectionId) => (collectionId ? `"${collectionId}"` : "the whole site");

function describeMissingItem(id) {
  if (!id || itemsById.has(id)) return "";
  const isPartial = items.length < config.item_count;
  return joinSentences(`This report has no item "${id}".`, isPartial && "It holds only a part of the site. Try fairrank explain.");
}

function describeCollection(view, { tab, collection }, previousLeaderboard) {
  const scope = describeScope(collection?.id);
  if (view.collection && !collections.some(({ id }) => id === view.collection)) {
    return `This report has no collection "${view.collection}", so this is the list for ${scope}.`;
  }
  if (config.collection_count < 2) return "";
  if (view.collection !== (collection?.id ?? "")) {
    return `${LEADERBOARDS[tab.rankColumn].name} has no list for ${describeScope(view.collection)}, so this is the list for ${scope}.`;
  }
  const isRestored = previousLeaderboard && previousLeaderboard.tab !== tab && previousLeaderboard.collection !== collection;
  return isRestored && `This is the list for ${scope} again.`;
}

function renderNotice(view, leaderboard, previousLeaderboard) {
  const { tab, owner } = leaderboard;
  getElement("notice").textContent = joinSentences(
    describeMissingItem(view.item),
    view.list && view.list !== tab.id && `This report has no list "${view.list}".`,
    view.seller && !owner && `This report has no seller "${view.seller}".`,
    describeCollection(view, leaderboard, previousLeaderboard),
  );
}
