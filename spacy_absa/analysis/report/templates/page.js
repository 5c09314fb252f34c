// Opens the reviews behind a number. The filters live in the address, so links, Back
// and reloading all work. Users' text only ever becomes text nodes.

const SIDES = ["complaints", "praise"];
const EITHER = 2;
const TONES = ["mostly negative", "mostly positive"];
const PAGE = 50;
const OFFERED_TERMS = 100;
const MATCHES = 40;

const byId = (id) => document.getElementById(id);
const dialog = document.querySelector("dialog");
const form = dialog.querySelector("form");
const number = (value) => value.toLocaleString("en");
const counted = (count) => `${number(count)} review${count === 1 ? "" : "s"}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'");

let data, filters, found, shown;
let cameFromReport = false;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return share > 0.99 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

// Data. It is read on first use, so that a large report opens at once.

function load() {
  if (data) return;
  data = JSON.parse(byId("data").textContent);
  data.topics = data.topics.map(([name, kind, others, reasons, cells], index) => (
    { index, name, kind, others, reasons, cells }
  ));
  data.reviews = data.reviews.map(([id, text, cell, date, rating, tone, findings, headings]) => (
    { id, text, ...placeOf(cell), date, rating, tone, findings, headings }
  ));
  data.reviews.sort((one, other) => (one.date < other.date) - (one.date > other.date));
}

function placeOf(cell) {
  const width = data.periods.length + 1;
  return { group: Math.floor(cell / width), period: cell % width };
}

function isWithin({ group, period }, wanted) {
  if (wanted.group !== null && group !== wanted.group) return false;
  if (wanted.from === null && wanted.to === null) return true;
  return period >= (wanted.from ?? 0) && period <= (wanted.to ?? data.periods.length - 1);
}

// Counts come from tables that cover every review, even those that the file lacks.
function* countsOf(topic, side) {
  const cells = data.topics[topic].cells[side ?? EITHER];
  for (let i = 0; i < cells.length; i += 2) yield { ...placeOf(cells[i]), count: cells[i + 1] };
}

function total(topic, side, wanted = { group: null, from: null, to: null }) {
  let sum = 0;
  for (const cell of countsOf(topic, side)) if (isWithin(cell, wanted)) sum += cell.count;
  return sum;
}

// Null if only the texts could tell, and the file does not hold them all.
function exactCount() {
  const { topic, side, reason, search, group, from, to } = filters;
  if (data.reviews.length === data.size) return found.length;
  if (search) return null;
  if (reason === null) return total(topic, side, filters);
  const isWhole = [group, from, to].every((value) => value === null);
  return isWhole ? data.topics[topic].reasons[side][reason][1] : null;
}

function findingsOf(review) {
  const all = review.findings.map(([topic, side, passage, terms, reasons]) => (
    { topic, side, passage, terms, reasons }
  ));
  if (!filters.topic) return all;
  return all.filter(({ topic, side, reasons }) => (
    topic === filters.topic
    && (filters.side === null || side === filters.side)
    && (filters.reason === null || reasons.some(([, , reason]) => reason === filters.reason))
  ));
}

function findReviews() {
  const words = fold(filters.search).split(/\s+/).filter(Boolean);
  const takesSide = (review) => filters.side === null || review.tone === filters.side;
  return data.reviews.filter((review) => (
    isWithin(review, filters)
    && (filters.topic ? findingsOf(review).length : takesSide(review))
    && words.every((word) => (review.folded ??= fold(review.text)).includes(word))
  ));
}

// The address.

function readFilters(query) {
  const position = (name, list) => {
    const value = query.get(name) ?? "";
    return /^\d+$/.test(value) && Number(value) < list.length ? Number(value) : null;
  };
  const topic = position("topic", data.topics) ?? 0;
  const side = SIDES.includes(query.get("side")) ? SIDES.indexOf(query.get("side")) : null;
  return {
    topic,
    side,
    reason: position("reason", data.topics[topic].reasons[side] ?? []),
    group: position("group", data.groups),
    from: position("from", data.periods),
    to: position("to", data.periods),
    search: query.get("search") ?? "",
  };
}

function address(wanted) {
  const pairs = Object.entries({ ...wanted, side: SIDES[wanted.side] });
  return `#${new URLSearchParams(pairs.filter(([, value]) => (value ?? "") !== ""))}`;
}

function followAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  if (!query.has("topic")) return dialog.close();
  load();
  filters = readFilters(query);
  found = findReviews();
  drawPanel();
  if (dialog.open) return;
  dialog.showModal();
  dialog.scrollTop = 0;
}

// The panel has one entry in the history, so Back always returns to the report.
function change(hash) {
  history.replaceState(null, "", hash);
  followAddress();
}

// The panel.

function sideNames() {
  return filters.topic ? SIDES : TONES;
}

function drawPanel() {
  const topic = data.topics[filters.topic];
  const side = sideNames()[filters.side];
  dialog.className = SIDES[filters.side] ?? "";
  byId("heading").textContent = side ? `${topic.name}: ${side}` : topic.name;
  byId("includes").textContent = topic.others.length ? `Includes ${topic.others.join(", ")}.` : "";
  drawForm();
  drawReasons(topic);
  drawBreakdown("group", data.groups, (group) => ({ group }));
  drawBreakdown("period", data.periods, (period) => ({ from: period, to: period }));
  byId("status").replaceChildren(...describe());
  byId("save").hidden = !found.length;
  byId("reviews").replaceChildren();
  shown = 0;
  showMore();
}

function drawForm() {
  const numbered = (labels) => labels.map((label, i) => new Option(label, i));
  const fill = (name, blank, options, value) => {
    form.elements[name].replaceChildren(blank, ...options);
    form.elements[name].value = value ?? "";
  };
  const kinds = new Map();
  for (const { index, name, kind } of data.topics.slice(1)) {
    if (!kinds.has(kind)) kinds.set(kind, make("optgroup", { label: capital(kind) }));
    const group = kinds.get(kind);
    const hasRoom = kind !== "terms" || group.childElementCount < OFFERED_TERMS;
    if (hasRoom || index === filters.topic) group.append(new Option(name, index));
  }
  const sides = sideNames().map((name, i) => new Option(capital(name), SIDES[i]));
  fill("topic", new Option("All reviews", 0), kinds.values(), filters.topic);
  fill("side", new Option(filters.topic ? "Either" : "Any", ""), sides, SIDES[filters.side]);
  fill("group", new Option("All", ""), numbered(data.groups), filters.group);
  fill("from", new Option("The start", ""), numbered(data.periods), filters.from);
  fill("to", new Option("The end", ""), numbered(data.periods), filters.to);
  if (form.elements.search.value !== filters.search) form.elements.search.value = filters.search;
}

function drawReasons(topic) {
  // A reason's count is that of the whole report, which would mislead within a part.
  const isWhole = !filters.search && [filters.group, filters.from, filters.to].every((v) => v === null);
  const chips = (topic.reasons[filters.side] ?? []).map(([phrase, count], i) => {
    const isChosen = i === filters.reason;
    const href = address({ ...filters, reason: isChosen ? null : i });
    const chip = make("a", { className: "chip", href }, make("bdi", {}, phrase));
    if (isWhole) chip.append(" ", make("b", {}, number(count)));
    if (isChosen) chip.setAttribute("aria-current", "true");
    return chip;
  });
  byId("reasons").replaceChildren(...chips);
}

function drawBreakdown(key, labels, narrow) {
  const wanted = { ...filters, ...narrow(null), reason: null, search: "" };
  const rows = labels.map((label, index) => ({ label, index, hits: 0, size: 0 }));
  const sources = { hits: countsOf(filters.topic, filters.side), size: countsOf(0, null) };
  for (const [column, cells] of Object.entries(sources)) {
    for (const cell of cells) {
      if (rows[cell[key]] && isWithin(cell, wanted)) rows[cell[key]][column] += cell.count;
    }
  }
  const share = (row) => row.hits / (row.size || 1);
  const most = Math.max(...rows.map(share));
  if (key === "group") rows.sort((one, other) => share(other) - share(one));
  const drawRow = (row) => {
    const part = { ...wanted, ...narrow(row.index) };
    const fill = make("span", {});
    fill.style.width = `${(100 * share(row)) / (most || 1)}%`;
    const name = make("th", { scope: "row" }, make("bdi", {}, row.label));
    if (row.size < data.smallSample) name.append(make("abbr", { title: "A small sample" }, "†"));
    const hits = make("a", { href: address(part) }, number(row.hits));
    const size = make("a", { href: address({ ...part, topic: 0, side: null }) }, number(row.size));
    const meter = make("span", { className: "meter" }, fill);
    const measure = make("span", { className: "measure" }, make("b", {}, percent(share(row))), meter);
    return make("tr", {}, name, make("td", {}, hits, " of ", size), make("td", { className: "long" }, measure));
  };
  byId(`by-${key}`).querySelector("table").replaceChildren(...rows.filter((row) => row.size).map(drawRow));
}

function describe() {
  const { topic, side, reason, group, from, to, search } = filters;
  const count = exactCount();
  const held = data.reviews.length;
  const span = from === to ? data.periods[from] : `${data.periods[from ?? 0]} to ${data.periods.at(to ?? -1)}`;
  const phrase = data.topics[topic].reasons[side]?.[reason]?.[0];
  const quoted = [phrase, search].filter(Boolean).map((words) => `“${words}”`);
  const scope = [data.groups[group], span, ...quoted].filter(Boolean);
  const parts = [make("b", {}, held || count !== null ? counted(count ?? found.length) : "Not counted")];
  for (const words of scope) parts.push(" · ", make("bdi", {}, words));
  let note = "";
  if (!held) note = "The texts were left out of this file.";
  else if (count === null) note = `Counted in a random sample of ${number(held)} of all ${number(data.size)}.`;
  else if (found.length < count) note = `The list and its CSV are a random sample of ${number(found.length)} of them.`;
  return note ? [...parts, make("small", {}, note)] : parts;
}

function showMore() {
  byId("reviews").append(...found.slice(shown, shown + PAGE).map(drawReview));
  shown = Math.min(shown + PAGE, found.length);
  byId("more").hidden = shown === found.length;
  byId("more").textContent = `Show more (${number(shown)} of ${number(found.length)} shown)`;
}

function drawReview(review) {
  const rating = review.rating && `rated ${review.rating}`;
  const facts = [data.groups[review.group], review.date, rating, `review ${review.id}`].filter(Boolean);
  const footer = make("footer", {}, ...facts.flatMap((fact) => [" · ", make("bdi", {}, fact)]).slice(1));
  return make("blockquote", {}, make("p", { dir: "auto" }, ...marked(review)), footer);
}

// Offsets count code points, as Python does, and not UTF-16 units.
function marked(review) {
  const characters = Array.from(review.text);
  const marks = new Array(characters.length).fill("");
  for (const { side, passage, terms, reasons } of findingsOf(review)) {
    const isBare = filters.topic && passage.length && !terms.length && !reasons.length;
    if (isBare) marks.fill(`sentence ${SIDES[side]}`, ...passage);
    for (const [start, end] of reasons) marks.fill(`reason ${SIDES[side]}`, start, end);
    for (const [start, end] of terms) marks.fill(`term ${SIDES[side]}`, start, end);
  }
  const headings = new Map(review.headings);
  const pieces = [];
  for (let start = 0, end = 1; start < characters.length; end++) {
    if (marks[end] === marks[start] && !headings.has(end)) continue;
    if (headings.has(start)) pieces.push(make("small", {}, `${headings.get(start)}: `));
    const words = characters.slice(start, end).join("");
    pieces.push(marks[start] ? make("mark", { className: marks[start] }, words) : words);
    start = end;
  }
  return pieces;
}

// CSV.

// An apostrophe keeps a spreadsheet from running text as a formula. One that splits at
// semicolons or tabs starts a cell after each of those, and after each line end. There,
// a dash before plain words is only a list's.
const FORMULA = /^(?=[\t\r]|\s*[=+\-@＝＋－＠])/;
const FORMULA_AFTER_BREAK =
  /[;\t\r\n](?=(?:"|[^\S\t\r\n])*(?!-(?![\d.]+[*/^+-])[^;\t\r\n(|!=]*(?:[;\t\r\n]|$))[=+\-@＝＋－＠])/g;

function csvCell(value) {
  const text = value.replace(FORMULA, "'").replace(FORMULA_AFTER_BREAK, "$&'");
  return `"${text.replaceAll('"', '""')}"`;
}

function saveCsv() {
  const kind = data.topics[filters.topic || 1]?.kind;
  const about = (side) => (review) => {
    const topics = review.findings.filter(([, taken]) => taken === side).map(([topic]) => data.topics[topic]);
    return [...new Set(topics.filter((topic) => topic.kind === kind).map((topic) => topic.name))].join("; ");
  };
  const columns = [
    ["id", (review) => review.id],
    data.by && data.by !== "id" && [data.by, (review) => data.groups[review.group]],
    data.unit && ["date", (review) => review.date],
    data.isRated && ["rating", (review) => review.rating],
    ["text", (review) => review.text],
    ...SIDES.map((name, side) => [name, about(side)]),
  ].filter(Boolean);
  const rows = [columns.map(([name]) => name), ...found.map((review) => columns.map(([, cell]) => cell(review)))];
  // Without the byte-order mark, Excel garbles every accent.
  const lines = ["\ufeff", ...rows.map((row) => `${row.map(csvCell).join(",")}\r\n`)];
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  const isSample = found.length !== exactCount();
  make("a", { href, download: isSample ? "reviews-sample.csv" : "reviews.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Finding a topic by name.

function findTopics() {
  load();
  const wanted = fold(byId("wanted").value.trim());
  const isMatch = (topic) => [topic.name, ...topic.others].some((name) => fold(name).includes(wanted));
  const matches = wanted ? data.topics.slice(1).filter(isMatch) : [];
  const chips = matches.slice(0, MATCHES).map(({ index, name }) => (
    make("a", { className: "chip", href: address({ topic: index }) },
      make("bdi", {}, name), " ", make("b", {}, number(total(index, null))))
  ));
  if (matches.length > MATCHES) chips.push(`and ${number(matches.length - MATCHES)} more`);
  if (wanted && data.reviews.length) {
    const href = address({ topic: 0, search: wanted });
    chips.push(make("a", { className: "chip", href }, "Search the reviews' text"));
  }
  byId("matches").replaceChildren(...chips);
}

// Events.

addEventListener("hashchange", () => {
  cameFromReport ||= !dialog.open;
  followAddress();
});
dialog.addEventListener("close", () => {
  if (dialog.open || !location.hash.includes("topic=")) return;
  if (cameFromReport) history.back();
  else history.replaceState(null, "", location.href.split("#")[0]);
});
dialog.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) {
    event.preventDefault();
    change(link.hash);
    byId("status").focus();
  } else if (event.target === dialog && event.clientX < dialog.getBoundingClientRect().left) {
    dialog.close();
  }
});
form.addEventListener("input", ({ target }) => {
  const query = new URLSearchParams(new FormData(form));
  const keepsReason = filters.reason !== null && !["topic", "side"].includes(target.name);
  if (keepsReason) query.set("reason", filters.reason);
  change(address(readFilters(query)));
});
form.addEventListener("submit", (event) => event.preventDefault());
byId("close").addEventListener("click", () => dialog.close());
byId("more").addEventListener("click", showMore);
byId("save").addEventListener("click", saveCsv);
byId("wanted")?.addEventListener("input", findTopics);
byId("find")?.removeAttribute("hidden");
followAddress();
