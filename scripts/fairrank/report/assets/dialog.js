// Renders the item dialog: alert, steps, histogram and ratings.

// Hides the enclosing section if there are no children.
function fillSection(id, ...children) {
  const container = getElement(id);
  container.replaceChildren(...children.filter(Boolean));
  container.closest("section").hidden = !container.hasChildNodes();
}

function createStepRow(className, label, { change, value, sentence }) {
  return createElement(
    "li",
    className,
    createElement("span", "", label),
    createElement("span", `number ${getDirectionClass(change)}`, change),
    createElement("span", "number", value),
    createElement("span", "note", sentence),
  );
}

function createStepRows(item, rankColumn) {
  const { base_rank: baseRank } = LEADERBOARDS[rankColumn];
  const ownSteps = getSteps(item, rankColumn);
  const steps = baseRank ? [...getSteps(item, baseRank), ...ownSteps.slice(1)] : ownSteps;
  return steps.map(([key, step]) => createStepRow(step.change ? "" : "total", config.step_labels[key], step));
}

function createMethodRows(ratings) {
  return Object.entries(config.method_descriptions).map(([method, sentence]) => {
    const label = `${method[0].toUpperCase()}${method.slice(1)}${method === config.method ? " (in use)" : ""}`;
    return createStepRow("", label, { value: ratings[method], sentence });
  });
}

// `bins` are [label, vote count] pairs.
function createHistogramRows(bins) {
  const totalCount = bins.reduce((sum, [, count]) => sum + count, 0);
  const maxCount = Math.max(...bins.map(([, count]) => count));
  return bins.map(([label, count]) => {
    const bar = createElement("span", "bar");
    bar.style.width = `${Math.ceil((100 * count) / maxCount)}%`;
    const caption = `${formatNumber(count)} (${Math.round((100 * count) / totalCount)}%)`;
    return createElement("li", "", createElement("span", "number", label), bar, createElement("span", "note", caption));
  });
}

// `collection` is undefined for a held item.
function renderDialogHeader(item, collection) {
  getElement("item-name").textContent = getDisplayName(item);
  getElement("item-id").replaceChildren("Item ", createElement("bdi", "", item.id));
  if (config.collection_count > 1 && collection) getElement("item-id").append(" in ", createElement("bdi", "", collection.id));
  if (item.is_unlisted) getElement("item-id").append(". It is unlisted, so it is on no list.");
  const rankColumns = Object.keys(config.leaderboards).filter((column) => item[column] && collection.sizes[column] !== 0);
  const createRankEntry = (column) =>
    createElement("div", "", createElement("dt", "", LEADERBOARDS[column].name), createElement("dd", "", `#${formatNumber(item[column])}`));
  getElement("places").replaceChildren(...rankColumns.map(createRankEntry));
}

function renderDialog(view, leaderboard) {
  const dialog = getElement("item");
  const item = itemsById.get(view.item);
  if (!item) return dialog.close();
  const details = getDetails(item);
  // An item that is not on the selected leaderboard is explained by its rank in its collection.
  const rankColumn = (details?.steps ?? item)[leaderboard.rankColumn] ? leaderboard.rankColumn : "rating_rank";
  const collection = collections.find(({ id }) => id === item.collection_id);

  renderDialogHeader(item, collection);
  fillSection("alert", ...(item.alert ? createAlertDetails(item.alert) : []));
  getElement("steps-heading").textContent = `${LEADERBOARDS[rankColumn].name}, step by step`;
  fillSection("steps", ...createStepRows(item, rankColumn));
  getElement("no-steps").hidden = Boolean(details) || !collection;
  fillSection("move", describeMove(item, rankColumn));
  fillSection("histogram", ...createHistogramRows(details?.histogram ?? []));
  fillSection("segments", ...(details?.segments ?? []).map((sentence) => createElement("p", "", sentence)));
  fillSection("methods", ...(details && item.rating ? createMethodRows(details.ratings) : []));
  getElement("comparison").closest("section").hidden = !details;
  if (details) renderComparison(item, rankColumn, view.versus);
  if (!dialog.open) {
    dialog.showModal();
    dialog.scrollTop = 0;
  }
}
