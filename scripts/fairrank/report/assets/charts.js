// Defines the two charts. They plot values of the marts, so no formula is repeated here.
const MAX_CHART_POINTS = 300;
const formatTick = (value) => value.toLocaleString("en-US", { notation: value < 10_000 ? "standard" : "compact", maximumSignificantDigits: 8 });
const formatPercentage = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

function definePriorPlot(rows, ratingColumn) {
  const createPoint = (item) => ({
    x: item.vote_count,
    yValues: [Number(item.average_score), Number(item[ratingColumn])],
    tooltip: { Item: getDisplayName(item), Average: item.average_score, Rating: item[ratingColumn] },
  });
  return {
    points: rows.filter((item) => item.vote_count > 0 && item.average_score !== undefined && item[ratingColumn]).map(createPoint),
    series: [{ label: "Plain average", className: "secondary" }, { label: "Rating", className: "primary" }],
    xAxis: { title: "Votes", createScale: createLogScale, format: formatTick },
    yAxis: { title: "Score", createScale: createLinearScale, format: formatTick },
  };
}

function defineDiscountPlot(rows) {
  const createPoint = (item) => {
    const factor = getDetails(item).discount_factor;
    return { x: item.age_days, yValues: [factor], tooltip: { Item: getDisplayName(item), "Share kept": formatPercentage(factor, 1) } };
  };
  return {
    points: rows.filter((item) => item.age_days !== undefined && getDetails(item)).map(createPoint),
    series: [{ className: "primary" }],
    xAxis: { title: "Age in days", createScale: createLinearScale, format: formatTick, domain: [0] },
    yAxis: { title: "Share kept", createScale: createLinearScale, format: formatPercentage, domain: [0, 1] },
  };
}

const CHARTS = {
  "prior-chart": {
    rating_rank: (rows) => definePriorPlot(rows, "rating"),
    site_rank: (rows) => definePriorPlot(rows, "site_rating"),
  },
  "discount-chart": { discounted_rank: defineDiscountPlot },
};
const plotsByContainer = new Map();

function redrawChart(container) {
  const plot = plotsByContainer.get(container);
  container.parentElement.hidden = !plot?.points.length;
  if (!container.parentElement.hidden) drawPlot(container, plot);
}

// Drawing changes the container's height, which must not happen inside the observer's callback.
const resizeObserver = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => redrawChart(target))));

function renderCharts({ topRows, rankColumn }) {
  const stride = Math.ceil(topRows.length / MAX_CHART_POINTS);
  const sampledRows = topRows.filter((_, index) => index % stride === 0);
  for (const [id, definitions] of Object.entries(CHARTS)) {
    const container = getElement(id);
    plotsByContainer.set(container, definitions[rankColumn]?.(sampledRows));
    redrawChart(container);
    resizeObserver.observe(container);
  }
}
