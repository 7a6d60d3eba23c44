// The URL fragment holds the whole view state, so reload, Back and Forward need no other storage.
const VIEW_PARAMETERS = ["list", "collection", "seller", "search", "sort", "rows", "item", "versus"];

function readView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(VIEW_PARAMETERS.map((name) => [name, parameters.get(name) ?? ""]));
}

// The dialog's parameters are not inherited, so any other change closes it.
function buildFragment(viewChanges) {
  const parameters = Object.entries({ ...readView(), item: "", versus: "", ...viewChanges }).filter(([, value]) => value);
  return `#${new URLSearchParams(parameters)}`;
}

// With `replace`, as for each keystroke of a search, the browser's history gets no new entry.
function updateView(viewChanges, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", buildFragment(viewChanges));
  renderView();
}

function createLink(viewChanges, className, ...children) {
  const anchor = createElement("a", className, ...children);
  anchor.href = buildFragment(viewChanges);
  anchor.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    updateView(viewChanges);
  };
  return anchor;
}
