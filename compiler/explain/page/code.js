// The panes of code. A place is [file, line]; choosing one marks what it became in every pane.

const OPCODES = JSON.parse(byId("opcodes").textContent);
const GENERATED_PANES = ["ir", "llvm", "assembly"];
const SHORTEST_FOLD = 3;
const HINT = "Click a line in any pane to follow it through the others. Point at an instruction to see what it does.";

const C_TOKENS =
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$))|(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<directive>^\s*#\s*pragma.*)|(?<keyword>^\s*#\s*\w+|\b(?:break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|inline|int|long|return|short|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|while)\b)|(?<number>\b\d[\w.]*)/g;
const GENERATED_TOKENS =
  /(?<comment>\/\/.*|(?:^|\s);\s.*)|(?<string>"(?:\\.|[^"\\])*")|(?<directive>\bomp\.\w+)|(?<keyword>(?<=^\s+(?:@!?%\w+ |%\S+(?: \S+)? = )?)[a-z][\w.]*(?![\w.]*:$))|(?<number>(?<![\w%.#$])\d[\w.]*)/g;

const code = { target: null, file: 0, chosen: null, linked: new Set() };

const keyOf = (place) => (place?.[1] ? place.join(":") : "");
const placeOf = (key) => key.split(":").map(Number);
const isAside = (place) => !place || DATA.files[place[0]].isRuntime;
const shortName = (file) => DATA.files[file].name.split("/").pop();
const placeName = ([file, line]) => `${shortName(file)}:${line}`;
const linesOf = (pane) => byId(pane).querySelector(".lines");
const listingOf = (pane) => code.target.listings[pane === "ir" ? byId("ir-stage").value : pane];

function showCode(target) {
  code.target = target;
  code.linked = new Set(Object.values(target.listings).flat().map(([, place]) => keyOf(place)));
  byId("assembly").querySelector("h2").textContent = target.assembly;
  GENERATED_PANES.forEach(showListing);
  showSource(code.file);
  showFacts(target.sections);
  choose(code.chosen ?? firstChoice(target));
}

/** The line of the first kernel that became the most instructions. Its directive would mark nearly all. */
function firstChoice({ sections, listings }) {
  const first = sections.find((section) => section.isKernel);
  const counts = new Map();
  for (const [, place] of listings.assembly) {
    if (first && place && sectionAround(place) === first && place[1] > first.place[1]) {
      counts.set(keyOf(place), (counts.get(keyOf(place)) ?? 0) + 1);
    }
  }
  const [busiest] = [...counts].sort((one, other) => other[1] - one[1]);
  return busiest ? placeOf(busiest[0]) : first?.place;
}

const sectionAround = ([file, line]) =>
  code.target.sections.findLast(({ place }) => place[0] === file && place[1] <= line);

function highlighted(text, tokens) {
  const parts = [];
  let end = 0;
  for (const match of text.slice(0, 1000).matchAll(tokens)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    parts.push(text.slice(end, match.index), html("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

function lineElement(text, place, number, tokens) {
  const key = keyOf(place);
  const line = html("div", { class: "line", "data-key": key, "data-number": number }, highlighted(text, tokens));
  line.classList.toggle("chosen", key !== "" && key === keyOf(code.chosen));
  if (key && code.linked.has(key) && !isAside(place)) {
    line.classList.add("linked");
    // The golden angle keeps the colours of neighbouring lines apart.
    line.style.setProperty("--hue", (place[1] * 137.5) % 360);
  }
  return line;
}

function showSource(file) {
  code.file = byId("file").value = file;
  const lines = (DATA.files[file]?.lines ?? []).map((text, at) => lineElement(text, [file, at + 1], at + 1, C_TOKENS));
  setChildren(linesOf("source"), lines);
}

function generatedLine([text, place]) {
  const line = lineElement(text, place, isAside(place) ? "" : place[1] || "", GENERATED_TOKENS);
  line.classList.toggle("aside", isAside(place));
  return line;
}

function showListing(pane) {
  const kindOf = ([, place]) => (!place ? "declarations" : isAside(place) ? "runtime" : "own");
  const runs = [];
  for (const line of listingOf(pane)) {
    if (runs.at(-1)?.kind !== kindOf(line)) runs.push({ kind: kindOf(line), lines: [] });
    runs.at(-1).lines.push(line);
  }
  const draw = (run) => (run.kind === "own" || run.lines.length < SHORTEST_FOLD ? run.lines.map(generatedLine) : fold(run));
  setChildren(linesOf(pane), runs.map(draw));
}

/** Its lines become elements only when it is opened. */
function fold({ kind, lines }) {
  const files = new Set(lines.flatMap(([, place]) => (place ? [shortName(place[0])] : [])));
  const label = [`${lines.length} lines of ${kind}`, [...files].slice(0, 3).join(", ")].filter(Boolean).join(": ");
  const button = html("button", { class: "fold", "aria-expanded": false }, label);
  const inside = html("div", {});
  button.holds = (key) => lines.some(([, place]) => keyOf(place) === key);
  button.setOpen = (isOpen) => {
    button.setAttribute("aria-expanded", isOpen);
    setChildren(inside, isOpen ? lines.map(generatedLine) : []);
  };
  button.addEventListener("click", () => button.setOpen(!inside.hasChildNodes()));
  return [button, inside];
}

function showFacts(sections) {
  const describe = ({ place, directive, function: name, remarks }) => {
    const where = html("span", {}, ` at ${placeName(place)}, in ${name}`);
    const heading = html("h3", { click: () => choose(place) }, directive, where);
    return html("article", { "data-key": keyOf(place) }, heading, remarks.map(factElement));
  };
  const nothing = html("p", {}, "There is no target construct, so nothing runs on a device.");
  setChildren(byId("facts").querySelector(".scroller"), sections.length ? sections.map(describe) : [nothing]);
}

function factElement({ place, heading, isMissed, code, text, causes, notes, help }) {
  const details = [...causes.map((it) => `line ${it.place[1]}: ${it.text}`), ...notes, help && `Try: ${help}`];
  const click = () => choose(causes[0]?.place ?? place, "facts");
  return html(
    "div",
    { class: isMissed ? "fact missed" : "fact", title: `ompcc explain ${code}`, click },
    html("span", {}, heading),
    html("p", {}, isMissed && html("b", {}, "Missed: "), text),
    details.filter(Boolean).map((detail) => html("p", { class: "detail" }, detail)),
  );
}

function mark(name, key) {
  document.querySelectorAll(`.line.${name}`).forEach((line) => line.classList.remove(name));
  if (key) document.querySelectorAll(`.line[data-key="${key}"]`).forEach((line) => line.classList.add(name));
}

/** Scrolls every pane to the place, but the one that the reader is pointing at. */
function choose(place, stillPane) {
  const key = keyOf(place);
  if (!key) return;
  code.chosen = place;
  if (place[0] !== code.file) showSource(place[0]);
  const closed = isAside(place) ? document.querySelectorAll('.fold[aria-expanded="false"]') : [];
  for (const button of closed) {
    if (!button.closest(`#${stillPane}`) && button.holds(key)) button.setOpen(true);
  }
  mark("chosen", key);
  for (const pane of GENERATED_PANES) {
    const count = listingOf(pane).filter(([, it]) => keyOf(it) === key).length;
    byId(pane).querySelector(".count").textContent = `${count} from line ${place[1]}`;
  }
  ["source", ...GENERATED_PANES].filter((pane) => pane !== stillPane).forEach(reveal);
  const section = byId("facts").querySelector(`article[data-key="${keyOf(sectionAround(place)?.place)}"]`);
  if (section && stillPane !== "facts") section.parentNode.scrollTop = section.offsetTop;
}

function reveal(pane) {
  const lines = linesOf(pane);
  const top = lines.querySelector(".chosen")?.offsetTop;
  const isInView = top >= lines.scrollTop && top < lines.scrollTop + lines.clientHeight * 0.7;
  if (top !== undefined && !isInView) lines.scrollTop = top - lines.clientHeight / 4;
}

/** The longest entry that the opcode or the function called starts with. */
function opcodeHelp(pane, line) {
  const table = OPCODES[pane === "assembly" ? code.target.assembly : pane] ?? {};
  const opcode = line.querySelector(".keyword, .directive")?.textContent ?? "";
  const called = line.textContent.match(/\b(?:__kmpc|_omp_reduction|llvm)[\w.]+/)?.[0] ?? "";
  for (const [word, entries] of [[called, OPCODES.functions], [opcode, table]]) {
    const [name] = Object.keys(entries).filter((it) => word.startsWith(it)).sort((a, b) => b.length - a.length);
    if (name) return [html("b", {}, word), ` ${entries[name]}`];
  }
}

function pointAt(pane, line) {
  const key = line?.dataset.key;
  mark("hovered", key);
  const origin = key && pane !== "source" && ` From ${placeName(placeOf(key))}.`;
  const help = line && opcodeHelp(pane, line);
  setChildren(byId("code-status"), help || origin ? [help, origin] : [HINT]);
}

function moveChoice(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const line = code.chosen?.[0] === code.file ? code.chosen[1] + step : 1;
  if (line <= DATA.files[code.file].lines.length) choose([code.file, line]);
}

function startCode() {
  const options = (isRuntime) =>
    DATA.files.map((file, value) => file.isRuntime === isRuntime && html("option", { value }, file.name));
  setChildren(byId("file"), [options(false), html("optgroup", { label: "The device runtime and library" }, options(true))]);
  byId("file").addEventListener("change", (event) => showSource(Number(event.target.value)));
  byId("ir-stage").addEventListener("change", () => {
    showListing("ir");
    choose(code.chosen);
  });
  for (const pane of ["source", ...GENERATED_PANES]) {
    const lineAt = (event) => event.target.closest(".line");
    linesOf(pane).addEventListener("click", (event) => choose(placeOf(lineAt(event)?.dataset.key ?? ""), pane));
    linesOf(pane).addEventListener("mouseover", (event) => pointAt(pane, lineAt(event)));
    linesOf(pane).addEventListener("mouseleave", () => pointAt(pane, null));
  }
  linesOf("source").addEventListener("keydown", moveChoice);
  pointAt("source", null);
}

