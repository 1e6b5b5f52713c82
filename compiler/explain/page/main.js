// The header's switches, and the start.

function showTarget(index) {
  press(byId("target-switch"), index);
  showCode(DATA.targets[index]);
  showReductions(DATA.targets[index]);
}

function paneSwitch([pane, label]) {
  return toggle(label, true, (event) => {
    byId(pane).hidden = !byId(pane).hidden;
    event.target.setAttribute("aria-pressed", !byId(pane).hidden);
  });
}

function start() {
  const name = DATA.files[0]?.name ?? "";
  document.title = `${name}: ompcc explain`;
  byId("title").textContent = DATA.targets[0].isOptimized ? name : `${name} -O0`;
  const targetSwitch = ({ arch, lanes }, index) => toggle(`${arch} · ${lanes} lanes`, false, () => showTarget(index));
  setChildren(byId("target-switch"), DATA.targets.map(targetSwitch));
  const panes = [["facts", "Remarks"], ["ir", "IR"], ["llvm", "LLVM IR"], ["assembly", "Assembly"]];
  setChildren(byId("pane-switches"), panes.map(paneSwitch));
  startCode();
  startReductions();
  showTarget(0);
}

start();
