// Interprets the rule tables that explain/rules.py defines.
const OPERATORS = {
  missing: (value) => !value,
  negative: (value) => Number(value) < 0,
  equal: (left, right) => left === right,
  unequal: (left, right) => left !== right,
  less: (left, right) => Number(left) < Number(right),
};

function renderFirstMatch(rules, context) {
  const resolvePath = (path) => path.split(".").reduce((value, key) => value?.[key], context);
  const evaluateCondition = ([operator, ...paths]) => OPERATORS[operator](...paths.map(resolvePath));
  const [, template] = rules.find(([conditions]) => conditions.every(evaluateCondition));
  const fillPlaceholder = (_, path, absFilter) => (absFilter ? resolvePath(path).replace(/^[+-]/, "") : resolvePath(path));
  return template.replace(/\{([\w.]+)(\|abs)?\}/g, fillPlaceholder);
}
