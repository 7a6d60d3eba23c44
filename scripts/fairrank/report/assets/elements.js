// DOM and formatting helpers. User-supplied text enters the page only as text nodes.
function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children.filter(Boolean));
  return element;
}

const createNote = (text) => createElement("p", "note", text);
const formatNumber = (value) => value?.toLocaleString("en-US") ?? "";
const joinSentences = (...sentences) => sentences.filter(Boolean).join(" ");
const getDirectionClass = (change) => (change > 0 ? "up" : change < 0 ? "down" : "");
const getDisplayName = (item) => item.title || item.id;

const getTitleKey = (item) => getDisplayName(item).trim().toLowerCase();
const titleCounts = new Map();
for (const key of items.map(getTitleKey)) titleCounts.set(key, (titleCounts.get(key) ?? 0) + 1);

// The link includes the id if another item has the same title.
function createItemLink(item, viewChanges = { item: item.id }) {
  const idSuffix = titleCounts.get(getTitleKey(item)) > 1 && createElement("bdi", "note", ` (${item.id})`);
  return createLink(viewChanges, "name", createElement("bdi", "", getDisplayName(item)), idSuffix);
}

// `render` may remove the focused element from `container`. If so, focus the match of `selector`.
function preserveFocus(container, selector, render) {
  const hadFocus = container.contains(document.activeElement);
  render();
  if (hadFocus) container.querySelector(selector)?.focus();
}
