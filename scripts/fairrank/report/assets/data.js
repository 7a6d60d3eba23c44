// Decodes the payloads that encoding.py wrote.
const getElement = (id) => document.getElementById(id);

function decodePayload(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Returns the record at `index` of nested columns, without its nulls, or undefined if all fields are null.
function readRecord(columns, index) {
  if (Array.isArray(columns)) return columns[index] ?? undefined;
  let record;
  for (const name in columns) {
    const value = readRecord(columns[name], index);
    if (value !== undefined) (record ??= {})[name] = value;
  }
  return record;
}

const readRecords = (columns) => (columns.id ?? []).map((_, index) => ({ ...readRecord(columns, index), index }));

const payloads = [getElement("lists-data").textContent, ...getElement("details-data").textContent.split(" ").filter(Boolean)];
const [content, ...detailBatches] = await Promise.all(payloads.map(decodePayload));
const { config, collections, batch_size: batchSize } = content;
const items = readRecords(content.items);
const listedItems = items.filter((item) => !item.is_unlisted);
const owners = readRecords(content.owners);
const itemsById = new Map([...items, ...content.held_items].map((item) => [item.id, item]));
const getDetails = (item) => readRecord(detailBatches[Math.floor(item.index / batchSize)], item.index % batchSize);

// Returns [key, step] pairs. Transposing loses their order, which step_labels restores.
function getSteps(item, rankColumn) {
  const steps = getDetails(item)?.steps[rankColumn] ?? {};
  return Object.keys(config.step_labels).filter((key) => steps[key]).map((key) => [key, steps[key]]);
}
