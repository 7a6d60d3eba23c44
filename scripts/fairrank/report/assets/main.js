// Renders the view that the URL names, and binds each control to a change of the URL.
let previousView = {};
let previousLeaderboard;

function renderView() {
  const view = readView();
  const leaderboard = selectLeaderboard(view);
  const hasChanged = (...parameters) => parameters.some((name) => view[name] !== previousView[name]);
  // Opening the dialog must not re-render the table, so that focus can return to the link.
  if (hasChanged("list", "collection", "seller", "search", "sort", "rows")) {
    renderControls(view, leaderboard);
    renderTable(view, leaderboard);
    renderMovers(leaderboard);
    renderAlerts();
  }
  if (hasChanged("list", "collection")) renderCharts(leaderboard);
  if (hasChanged("seller")) getElement("seller").scrollIntoView({ block: "nearest" });
  renderNotice(view, leaderboard, previousLeaderboard);
  [previousView, previousLeaderboard] = [view, leaderboard];
  renderDialog(view, leaderboard);
}

function closeDialog() {
  if (readView().item) updateView({ item: "" });
}

getElement("collection").onchange = ({ target }) => updateView({ collection: target.value, rows: "" });
getElement("search").oninput = ({ target }) =>
  updateView({ search: target.value, sort: "", rows: "" }, { replace: Boolean(readView().search && target.value) });
getElement("close").onclick = getElement("item").oncancel = closeDialog;
getElement("item").onclick = ({ target }) => {
  if (target === getElement("item")) closeDialog();
};
addEventListener("hashchange", renderView);
renderView();
document.body.classList.remove("loading");
