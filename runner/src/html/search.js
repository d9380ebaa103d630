// Every word stays in memory, and only the first matches enter the page.
const SHOWN = 100;
const element = (id) => document.getElementById(id);
const { sources, targets, confidences, scores, mutual } = JSON.parse(element("entries").textContent);
const fold = (word) => word.normalize("NFKC").toLowerCase();
let folded;

// Whole words come first, then beginnings, then the rest; each by frequency.
function matches(query, least) {
  if (query) folded ??= [sources.map(fold), targets.map(fold)];
  const closeness = (word) => (!word.includes(query) ? 3 : word === query ? 0 : word.startsWith(query) ? 1 : 2);
  const lists = [[], [], [], []];
  confidences.forEach((confidence, row) => {
    if (confidence >= least) lists[query ? Math.min(closeness(folded[0][row]), closeness(folded[1][row])) : 0].push(row);
  });
  return lists[0].concat(lists[1], lists[2]);
}

function show() {
  const found = matches(fold(element("query").value.trim()), Number(element("least").value));
  const body = element("found");
  body.replaceChildren();
  for (const row of found.slice(0, SHOWN)) {
    const line = body.insertRow();
    const figures = [`${confidences[row]}%`, (scores[row] / 100).toFixed(2), mutual[row] ? "yes" : "no"];
    for (const word of [sources[row], targets[row]]) line.insertCell().textContent = word;
    for (const figure of figures) Object.assign(line.insertCell(), { textContent: figure, className: "number" });
  }
  const rest = found.length > SHOWN ? `; the first ${SHOWN} are shown` : "";
  element("count").textContent = `${found.length} of ${sources.length} words${rest}`;
}

element("dictionary").addEventListener("input", show);
show();
