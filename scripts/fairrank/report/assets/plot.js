// Draws a scatter plot as inline SVG.
const PLOT_HEIGHT = 270;
const PLOT_MARGIN = { top: 8, right: 16, bottom: 40 };
const AXIS_TITLE_SIZE = 24;
const LABEL_CHARACTER_WIDTH = 7;
const Y_TICK_COUNT = 5;
const POINT_RADIUS = 3;
const MAX_TOOLTIP_DISTANCE = 24;

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const createSequence = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const roundFloatError = (value) => Number(value.toPrecision(12));

// A scale has `ticks`, and `normalize`, which maps a value to [0, 1].
// The ticks are multiples of 1, 2 or 5 times a power of ten, and the outermost enclose `values`.
function createLinearScale(values, tickCount) {
  let [min, max] = [Math.min(...values), Math.max(...values)];
  if (min === max) [min, max] = [min && min - Math.abs(min) / 10, max + (Math.abs(max) / 10 || 1)];
  const minStep = (max - min) / tickCount;
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(minStep))).find((size) => size >= 0.8 * minStep);
  const [first, last] = [Math.floor(roundFloatError(min / step)), Math.ceil(roundFloatError(max / step))];
  return {
    ticks: createSequence(first, last).map((index) => roundFloatError(index * step)),
    normalize: (value) => (value / step - first) / (last - first),
  };
}

// `values` must be at least 1. The domain is padded, and spans at least one decade.
function createLogScale(values, tickCount) {
  const [low, high] = [Math.log10(Math.min(...values)), Math.log10(Math.max(...values))];
  const padding = Math.max(0.03 * (high - low), (1 - (high - low)) / 2);
  const [min, max] = [low - padding, high + padding];
  const normalize = (value) => (Math.log10(value) - min) / (max - min);
  const listTicks = (factors) =>
    createSequence(0, Math.ceil(max))
      .flatMap((exponent) => factors.map((factor) => factor * 10 ** exponent))
      .filter((tick) => normalize(tick) >= 0 && normalize(tick) <= 1);
  const ticks = [[1, 2, 5], [1, 3]].map(listTicks).find(({ length }) => length <= tickCount + 2) ?? listTicks([1]);
  return { ticks, normalize };
}

// Returns the plot area in pixels, and for each axis its ticks and its projection to pixels.
function computeLayout({ points, xAxis, yAxis }, width) {
  const yScale = yAxis.createScale([...(yAxis.domain ?? []), ...points.flatMap(({ yValues }) => yValues)], Y_TICK_COUNT);
  const yLabelLength = Math.max(...yScale.ticks.map((tick) => yAxis.format(tick).length));
  const left = AXIS_TITLE_SIZE + yLabelLength * LABEL_CHARACTER_WIDTH;
  const [top, right, bottom] = [PLOT_MARGIN.top, width - PLOT_MARGIN.right, PLOT_HEIGHT - PLOT_MARGIN.bottom];
  const xTickCount = Math.max(2, Math.floor((right - left) / 70));
  const xScale = xAxis.createScale([...(xAxis.domain ?? []), ...points.map(({ x }) => x)], xTickCount);
  return {
    left,
    top,
    right,
    bottom,
    xTicks: xScale.ticks,
    yTicks: yScale.ticks,
    projectX: (value) => left + xScale.normalize(value) * (right - left),
    projectY: (value) => bottom - yScale.normalize(value) * (bottom - top),
  };
}

function createAxes({ xAxis, yAxis }, { left, top, right, bottom, xTicks, yTicks, projectX, projectY }) {
  const createXTick = (tick) => [
    createSvgElement("line", { x1: projectX(tick), x2: projectX(tick), y1: top, y2: bottom + 4 }),
    createSvgElement("text", { class: "x-tick", x: projectX(tick), y: bottom + 17 }, xAxis.format(tick)),
  ];
  const createYTick = (tick) => [
    createSvgElement("line", { x1: left - 4, x2: right, y1: projectY(tick), y2: projectY(tick) }),
    createSvgElement("text", { class: "y-tick", x: left - 7, y: projectY(tick) + 4 }, yAxis.format(tick)),
  ];
  return createSvgElement(
    "g",
    { class: "axes" },
    ...xTicks.flatMap(createXTick),
    ...yTicks.flatMap(createYTick),
    createSvgElement("path", { d: `M${left},${top}V${bottom}H${right}` }),
    createSvgElement("text", { class: "axis-title", x: (left + right) / 2, y: PLOT_HEIGHT - 5 }, xAxis.title),
    createSvgElement("text", { class: "axis-title", transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, yAxis.title),
  );
}

// One circle per series, joined by a vertical line.
function createMark({ x, yPositions }, series) {
  return createSvgElement(
    "g",
    { class: "mark" },
    createSvgElement("line", { x1: x, x2: x, y1: Math.min(...yPositions), y2: Math.max(...yPositions) }),
    ...yPositions.map((y, index) => createSvgElement("circle", { class: series[index].className, cx: x, cy: y, r: POINT_RADIUS })),
  );
}

// The tooltip follows the nearest mark, since a circle is too small a target for touch.
function attachTooltip(svg, tooltip, marks) {
  svg.onpointermove = svg.onpointerdown = (event) => {
    const bounds = svg.getBoundingClientRect();
    const [pointerX, pointerY] = [event.clientX - bounds.left, event.clientY - bounds.top];
    const measureDistance = ({ x, yPositions }) => Math.min(...yPositions.map((y) => Math.hypot(x - pointerX, y - pointerY)));
    const nearest = findMaximum(marks, (mark) => -measureDistance(mark));
    tooltip.hidden = measureDistance(nearest) > MAX_TOOLTIP_DISTANCE;
    tooltip.replaceChildren(
      ...Object.entries(nearest.tooltip).flatMap(([label, text]) => [createElement("dt", "", label), createElement("dd", "", text)]),
    );
    const top = pointerY > bounds.height / 2 ? pointerY - tooltip.offsetHeight - 12 : pointerY + 12;
    tooltip.style.translate = `${Math.max(0, Math.min(pointerX + 12, bounds.width - tooltip.offsetWidth))}px ${top}px`;
  };
  // A touch pointer leaves as soon as the finger lifts, so its tooltip stays until the next tap.
  svg.onpointerleave = (event) => (tooltip.hidden ||= event.pointerType !== "touch");
}

// `plot.points` must not be empty. A point has `x`, one of `yValues` per series, and `tooltip` text by label.
// An axis has `title`, `createScale`, `format`, and optionally a `domain` that its scale must include.
function drawPlot(container, plot) {
  const layout = computeLayout(plot, container.clientWidth);
  const marks = plot.points.map(({ x, yValues, tooltip }) => ({ x: layout.projectX(x), yPositions: yValues.map(layout.projectY), tooltip }));
  const svg = createSvgElement(
    "svg",
    { width: "100%", height: PLOT_HEIGHT, role: "img", "aria-label": `${plot.yAxis.title} by ${plot.xAxis.title}` },
    createAxes(plot, layout),
    ...marks.map((mark) => createMark(mark, plot.series)),
  );
  const tooltip = Object.assign(createElement("dl", "tooltip"), { hidden: true });
  attachTooltip(svg, tooltip, marks);
  const legendEntries = plot.series.filter(({ label }) => label).map(({ label, className }) => createElement("li", className, label));
  container.replaceChildren(createElement("ul", "legend", ...legendEntries), createElement("div", "plot", svg, tooltip));
}
