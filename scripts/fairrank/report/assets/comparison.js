// Builds the context for the tables of explain/comparison.py, which hold all wording and conditions.
function buildOperand(item, other, rankColumn) {
  const steps = getSteps(item, rankColumn).map(([key, step]) => [key, { ...step, label: config.comparison.labels[key] }]);
  const name = renderFirstMatch(config.comparison.names, { item, other });
  const ownAverage = { value: getDetails(item).steps.rating_rank.average?.value, short: item.average_score };
  return { ...Object.fromEntries(steps), name, rank: item[rankColumn], own_average: ownAverage, start: steps[0]?.[1], total: steps.at(-1)?.[1] };
}

function findTerm(operand, keys) {
  const step = keys.map((key) => operand[key]).find(Boolean);
  return { name: operand.name, step, contribution: Number(step?.contribution ?? 0) };
}

// Returns the first element with the largest key.
const findMaximum = (values, getKey) => values.reduce((best, value) => (getKey(value) > getKey(best) ? value : best), values[0]);

function describeCause(favoured, other) {
  const pairs = config.comparison.causes.map((keys) => [findTerm(favoured, keys), findTerm(other, keys)]);
  const bestPair = findMaximum(pairs.filter((pair) => pair.some((term) => term.step)), ([a, b]) => a.contribution - b.contribution);
  const [smaller, larger] = (bestPair ?? []).sort((a, b) => Boolean(a.step) - Boolean(b.step) || Math.abs(a.contribution) - Math.abs(b.contribution));
  return renderFirstMatch(config.comparison.cause_clauses, { ...larger, other: smaller });
}

function compareItems(firstItem, secondItem, rankColumn) {
  const [first, second] = [buildOperand(firstItem, secondItem, rankColumn), buildOperand(secondItem, firstItem, rankColumn)];
  for (const [item, other] of [[first, second], [second, first]]) {
    item.start_text = item.start && renderFirstMatch(config.comparison.starts, { item, other });
  }
  const [above, below] = sortRows([first, second], "rank");
  const getStart = (operand) => findTerm(operand, config.comparison.causes[0]).contribution;
  const [trailer, leader] = [above, below].sort((a, b) => getStart(a) - getStart(b));
  const causes = { cause: describeCause(above, below), offset: describeCause(trailer, leader) };
  return renderFirstMatch(config.comparison.sentences[rankColumn], { first, second, above, below, leader, trailer, ...causes });
}
