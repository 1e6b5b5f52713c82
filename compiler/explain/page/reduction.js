// The picture of a reduction: one stage at a time, a row for each step, and a line wherever a value went.

const WIDTH = 1440;
const MARGIN = 84;
const ROW = 52;
const CELL_HEIGHT = 20;
const CHARACTER = 6.35;
const MOST_COLUMNS = 32;
const PLAY_MILLISECONDS = 1100;
const CELL_HINT = "Every value was recorded in a run on the simulator. Point at one to see where it came from.";

const story = { target: null, picture: null, stage: 0, step: 0, warp: 0, timer: null };

const currentStage = () => story.picture.stages[story.stage];
const cellOf = (id) => story.picture.cells[id];
const cellsOfWarp = (step, warp) => step.cells.filter((id) => cellOf(id).warp === warp);
const warpsOf = (stage) => (stage.isRecords ? [] : [...new Set(stage.steps[0].cells.map((id) => cellOf(id).warp))]);

function wordsOf(stage, step) {
  const { words } = stage.steps[step];
  const idle = { label: "", text: "This warp has fewer values, and nothing to do in this step." };
  return stage.isRecords ? Object.values(words)[0] : (words[story.warp] ?? idle);
}

function showReductions(target) {
  story.target = target;
  const { pictures, mishap, hasReduction } = target;
  const nothing = "The run reached no reduction with copies to draw. Those done with atomics, on the heap or in an object file have no picture.";
  byId("reduction").hidden = !hasReduction;
  byId("mishap").textContent = mishap ?? (pictures.length ? "" : nothing);
  byId("mishap").hidden = !byId("mishap").textContent;
  for (const id of ["variable", "stages", "transport", "story"]) byId(id).hidden = !pictures.length;
  const chosen = Math.max(0, Math.min(byId("variable").selectedIndex, pictures.length - 1));
  const option = (it) => html("option", {}, `reduction(${it.operator} : ${it.variable}) at ${placeName(it.place)}`);
  setChildren(byId("variable"), pictures.map(option));
  byId("variable").selectedIndex = chosen;
  showPicture(pictures[chosen]);
}

function showPicture(picture) {
  setPlaying(false);
  story.picture = picture;
  if (!picture) return;
  const tab = (stage, index) => toggle(`${index + 1}  ${stage.title}`, false, () => goTo(index, stage.steps.length - 1));
  setChildren(byId("stages"), picture.stages.map(tab));
  goTo(0, 0);
}

function goTo(stageIndex, step) {
  const stage = story.picture.stages[stageIndex];
  const warps = warpsOf(stage);
  Object.assign(story, { stage: stageIndex, step, warp: warps.includes(story.warp) ? story.warp : warps[0] });
  press(byId("stages"), stageIndex);
  showWarps(stage, warps);
  const { text, helper } = wordsOf(stage, step);
  const number = html("b", {}, `Step ${stageIndex + 1}.${step + 1}`);
  setChildren(byId("caption"), [number, text, helper && html("code", {}, helper)]);
  byId("back").disabled = !neighbour(-1);
  byId("next").disabled = !neighbour(1);
  const [height, shapes] = stage.isRecords ? drawRecords(stage) : drawSteps(stage);
  byId("picture").setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
  setChildren(byId("picture"), shapes);
  trace(null);
}

function showWarp(warp) {
  story.warp = warp;
  goTo(story.stage, story.step);
}

function showWarps(stage, warps) {
  const buttons = warps.map((warp) => toggle(`${warp}`, warp === story.warp, () => showWarp(warp)));
  setChildren(byId("warps"), warps.length ? [html("span", {}, `Block ${stage.block}, warp`), buttons] : []);
}

/** The stage and step before or after this one, if there is one. */
function neighbour(direction) {
  const all = story.picture.stages.flatMap((stage, index) => stage.steps.map((_, step) => [index, step]));
  return all[all.findIndex(([stage, step]) => stage === story.stage && step === story.step) + direction];
}

function move(direction) {
  const next = story.picture && neighbour(direction);
  if (next) goTo(...next);
  else setPlaying(false);
}

function setPlaying(isPlaying) {
  clearInterval(story.timer);
  if (isPlaying && !neighbour(1)) goTo(0, 0);
  story.timer = isPlaying ? setInterval(() => move(1), PLAY_MILLISECONDS) : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
}

/** A struct or an array goes by its first number. */
const numberIn = (value) => parseFloat(value.replace(/^\{+/, ""));

function shortened(value, room) {
  const number = numberIn(value);
  if (value.length <= room) return value;
  if (!Number.isFinite(number)) return value.replace(/^\{+/, "").split(",")[0].slice(0, room);
  const tail = Number.isNaN(Number(value)) ? "…" : "";
  const forms = [9, 8, 7, 6, 5, 4, 3, 2, 1].flatMap((digits) => [
    `${Number(number.toPrecision(digits))}`.replace(/^(-?)0\./, "$1."),
    number.toExponential(digits - 1).replace("+", ""),
  ]);
  return (forms.find((form) => (form + tail).length <= room) ?? "") + tail || "…";
}

/** From 0 for the least value among `ids` to 1 for the greatest. */
function heatScale(ids) {
  const numbers = ids.map((id) => numberIn(cellOf(id).value)).filter(Number.isFinite);
  const [least, most] = [numbers.reduce((a, b) => Math.min(a, b), Infinity), numbers.reduce((a, b) => Math.max(a, b), -Infinity)];
  return (id) => {
    const heat = (numberIn(cellOf(id).value) - least) / (most - least);
    return Number.isFinite(heat) ? heat : 0.5;
  };
}

function drawCell(id, { x, y, width, height = CELL_HEIGHT }, heat) {
  const room = Math.floor((width - 5) / CHARACTER);
  const cell = svg(
    "g",
    { class: "cell", "data-cell": id, mouseenter: () => trace(id), mouseleave: () => trace(null) },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 3 }),
    room >= 4 && svg("text", { x, y }, shortened(cellOf(id).value, room)),
  );
  cell.style.setProperty("--heat", heat(id));
  return cell;
}

/** Where a row has too many lanes for their values to fit, odd lanes stand lower. */
function layOut(rows) {
  const columns = Math.max(...rows.flat().map((id) => cellOf(id).column)) + 1;
  const pitch = Math.min((WIDTH - MARGIN - 20) / columns, 170);
  const isStaggered = (row) => columns > MOST_COLUMNS && row.length > 1;
  const [boxes, tops] = [new Map(), []];
  let top = 34;
  for (const row of rows) {
    const drop = isStaggered(row) ? CELL_HEIGHT + 2 : 0;
    for (const id of row) {
      const { column } = cellOf(id);
      const width = (columns > MOST_COLUMNS ? 2 * pitch : pitch) - (pitch > 60 ? 14 : 2);
      boxes.set(id, { x: MARGIN + (column + 0.5) * pitch, y: top + (column % 2) * drop, width });
    }
    // A row of one value has room for all of it.
    if (row.length === 1) widen(boxes.get(row[0]), cellOf(row[0]).value);
    tops.push(top + drop / 2);
    top += ROW + drop - (drop ? 8 : 0);
  }
  return { boxes, tops, columns, pitch, height: top - ROW / 2 };
}

function widen(box, value) {
  const left = box.x - box.width / 2;
  box.anchor = box.x;
  box.width = Math.min(Math.max(box.width, value.length * CHARACTER + 16), WIDTH - left);
  box.x = left + box.width / 2;
}

function drawEdge(from, to, id) {
  const [x0, y0, x1, y1] = [from.anchor ?? from.x, from.y + CELL_HEIGHT / 2, to.anchor ?? to.x, to.y - CELL_HEIGHT / 2];
  const bend = (y1 - y0) * 0.45;
  return svg("path", { "data-cell": id, pathLength: 1, d: `M${x0} ${y0}C${x0} ${y0 + bend} ${x1} ${y1 - bend} ${x1} ${y1}` });
}

function drawSteps(stage) {
  const rows = stage.steps.map((step) => cellsOfWarp(step, story.warp));
  const { boxes, tops, columns, pitch, height } = layOut(rows);
  const layer = (draw) =>
    rows.map((row, index) => {
      const time = index < story.step ? "earlier" : index === story.step ? "now" : "later";
      return svg("g", { class: `step ${time}`, click: () => goTo(story.stage, index) }, draw(row, index));
    });
  const edgesInto = (id) =>
    cellOf(id).sources.filter((it) => boxes.has(it)).map((it) => drawEdge(boxes.get(it), boxes.get(id), id));
  const cells = (row, index) => {
    const heat = heatScale(row);
    const label = svg("text", { class: "label", x: MARGIN - 16, y: tops[index] }, wordsOf(stage, index).label);
    return [label, row.map((id) => drawCell(id, boxes.get(id), heat))];
  };
  const lane = (_, column) => svg("text", { class: "axis", x: MARGIN + (column + 0.5) * pitch, y: 12 }, `${column}`);
  const axis = [svg("text", { class: "label", x: MARGIN - 16, y: 12 }, "lane"), Array.from({ length: columns }, lane)];
  return [height, [axis, layer((row) => row.map(edgesInto)), layer(cells), drawOverview(stage, height)]];
}

/** Every warp of the block at the current step, in the corner that the tree leaves free. */
function drawOverview(stage, bottom) {
  const warps = warpsOf(stage);
  if (warps.length < 2 || stage.steps.length < 5) return null;
  const latest = (warp) =>
    stage.steps.slice(0, story.step + 1).map((step) => cellsOfWarp(step, warp)).findLast((cells) => cells.length);
  const ids = warps.flatMap(latest);
  const [left, width, rise] = [WIDTH * 0.55, WIDTH * 0.45 - 14, Math.min(16, (2.4 * ROW) / warps.length)];
  const [top, pitch, heat] = [bottom - 12 - rise * warps.length, width / story.target.lanes, heatScale(ids)];
  const row = (warp, index) => {
    const y = top + index * rise;
    const box = (id) => ({ x: left + (cellOf(id).column + 0.5) * pitch, y: y + rise / 2, width: pitch - 2, height: rise * 0.6 });
    return svg(
      "g",
      { "aria-current": warp === story.warp, click: () => showWarp(warp) },
      rise >= 12 && svg("text", { class: "label", x: left - 10, y: y + rise / 2 }, `warp ${warp}`),
      svg("rect", { class: "lanes", x: left - 1, y: y + 1, width: width + 2, height: rise - 2, rx: 3 }),
      latest(warp).map((id) => drawCell(id, box(id), heat)),
    );
  };
  const title = `The whole block at this step: ${counted(ids.length, "value")} left`;
  return svg("g", { class: "overview" }, svg("text", { class: "label", x: left + width, y: top - 11 }, title), warps.map(row));
}

/** The records appear in the order in which their blocks finished. */
function drawRecords(stage) {
  const [ids, { label }] = [stage.steps[0].cells, wordsOf(stage, 0)];
  const columns = ids.length <= 64 ? 8 : ids.length <= 384 ? 32 : 64;
  const [pitch, rise, heat] = [(WIDTH - MARGIN - 12) / columns, columns === 8 ? 34 : 22, heatScale(ids)];
  const indexOf = (id) => cellOf(id).warp * story.target.lanes + cellOf(id).column;
  const draw = (id, order) => {
    const [column, row] = [indexOf(id) % columns, Math.floor(indexOf(id) / columns)];
    const box = { x: MARGIN + (column + 0.5) * pitch, y: 22 + row * rise, width: pitch - (columns === 8 ? 14 : 2) };
    const cell = drawCell(id, box, heat);
    cell.style.setProperty("--delay", `${(0.6 * order) / ids.length}s`);
    cell.classList.toggle("marked", order === ids.length - 1);
    return cell;
  };
  const bottom = 26 + Math.ceil(ids.length / columns) * rise;
  const legend = `In the order of their index. The one with the heavy outline, ${cellOf(ids.at(-1)).place}, was written last.`;
  const words = [svg("text", { class: "label", x: MARGIN - 16, y: 22 }, label), svg("text", { class: "axis", x: WIDTH / 2, y: bottom }, legend)];
  return [bottom + 20, [svg("g", { class: "step now" }, words, ids.map(draw))]];
}

/** Marks a cell with all that went into it, and spells out its last step. */
function trace(id) {
  const ancestors = new Set(id === null ? [] : [id]);
  for (const known of ancestors) cellOf(known).sources.forEach((source) => ancestors.add(source));
  for (const shape of byId("picture").querySelectorAll("[data-cell]")) {
    shape.classList.toggle("traced", ancestors.has(Number(shape.dataset.cell)));
  }
  if (id === null) return setChildren(byId("cell-status"), [CELL_HINT]);
  const { place, value, sources } = cellOf(id);
  const origins = sources.map((it, at) => [at ? " and " : ", from ", html("b", {}, cellOf(it).value), ` in ${cellOf(it).place}`]);
  setChildren(byId("cell-status"), [`In ${place}: `, html("b", {}, value), origins]);
}

function startReductions() {
  byId("variable").addEventListener("change", (event) => showPicture(story.target.pictures[event.target.selectedIndex]));
  byId("back").addEventListener("click", () => move(-1));
  byId("next").addEventListener("click", () => move(1));
  byId("play").addEventListener("click", () => setPlaying(!story.timer));
  byId("reduction").addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (direction && event.target.tagName !== "SELECT") move(direction);
  });
}

