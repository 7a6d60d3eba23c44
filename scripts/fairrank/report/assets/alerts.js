// Renders the site's list of alerts, and one item's alert.
const MAX_LISTED_ALERTS = 200;

function renderAlerts() {
  const alertedItems = [...itemsById.values()].filter((item) => item.alert).sort((a, b) => b.alert.strength - a.alert.strength);
  const createAlertRow = (item) => createElement("li", "", createItemLink(item), createNote(item.alert.headline));
  const listItems = alertedItems.slice(0, MAX_LISTED_ALERTS).map(createAlertRow);
  if (listItems.length < config.alert_count) {
    listItems.push(createElement("li", "", `These are the ${listItems.length} strongest. fairrank__alerts has all.`));
  }
  getElement("alerts").replaceChildren(...listItems);
}

function createAlertDetails({ headline, findings, instructions }) {
  const createInstruction = ({ sentence, lines }) => [createElement("p", "", sentence), lines.length && createElement("pre", "", lines.join("\n"))];
  return [
    createElement("p", "", headline),
    createElement("ul", "", ...findings.map((finding) => createElement("li", "", finding))),
    ...instructions.flatMap(createInstruction),
  ];
}
