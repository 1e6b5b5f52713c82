// Works the page of a small sum as a reader would: by its elements, never by its functions.

function verdict(fileName, lastLine) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const textOf = (selector) => all(selector).map((node) => node.textContent).join("\n");
  const send = (node, type) => node.dispatchEvent(new MouseEvent(type, { bubbles: true }));
  const button = (label) => all("button").find((node) => node.textContent.includes(label));
  const errors = [];
  const expect = (claim, holds) => holds || errors.push(claim);
  addEventListener("error", (event) => errors.push(event.message));

  function textStaysText() {
    expect("the title is the file's name", document.title.startsWith(fileName) && textOf("#title") === fileName);
    expect("the source is shown as written", all("#source .line").at(-1).textContent === lastLine);
    expect("no markup came of it", all("img").length === 0 && all("script").length === 4);
    expect("nothing was fetched", performance.getEntriesByType("resource").length === 0);
  }

  function panesAreLinked(addition) {
    const sourceLine = (number) => all("#source .line")[number - 1];
    sourceLine(5).click();
    expect("the body's IR is marked", textOf("#ir .chosen").includes("remainder"));
    expect("its LLVM IR is marked", textOf("#llvm .chosen").includes(" add "));
    expect("its assembly is marked", textOf("#assembly .chosen").includes(addition));
    const [marked, pane] = ["#assembly .chosen", "#assembly .lines"].map((it) => all(it)[0].getBoundingClientRect());
    expect("and is in view", marked.top >= pane.top && marked.bottom <= pane.bottom);
    send(all("#assembly .chosen").find((line) => line.textContent.includes(addition)), "mouseover");
    expect("an instruction is explained", /(adds|vector instruction).* From /.test(textOf("#code-status")));
    all('#llvm .line[data-number="3"]')[0].click();
    expect("a generated line leads back", textOf("#source .chosen").startsWith("#pragma omp target"));
    expect("no marks for debuggers are left", !/!dbg|\.loc\b/.test(textOf("#llvm .line, #assembly .line")));
  }

  function runtimeIsFolded() {
    const fold = all("#assembly .fold").find((node) => node.textContent.includes("runtime"));
    const before = all("#assembly .line").length;
    fold.click();
    expect("a fold opens", all("#assembly .line").length === before + parseInt(fold.textContent));
    [...fold.nextSibling.children].find((line) => line.dataset.key).click();
    expect("the runtime's source is shown", all("#file")[0].selectedOptions[0].text.startsWith("<ompcc>/"));
    all("#facts h3")[0].click();
    expect("a construct leads to its line", textOf("#source .chosen").startsWith("#pragma omp target"));
  }

  function pictureSteps(lanes) {
    const values = () => all("#picture .now .cell text").map((node) => Number(node.textContent));
    const total = () => values().reduce((sum, value) => sum + value);
    const start = total();
    expect(`the picture starts with ${lanes} lanes`, values().length === lanes && button("Back").disabled);
    button("Next").click();
    expect("a shuffle halves them, and keeps their sum", values().length === lanes / 2 && total() === start);
    send(all("#picture .now .cell")[0], "mouseenter");
    expect("a value names its sources", textOf("#cell-status").endsWith(`in thread ${lanes / 2}`));
    for (let step = 0; step < 100 && !button("Next").disabled; step++) button("Next").click();
    expect("the last step is the program's result", `${values()}` === "4500");
  }

  try {
    textStaysText();
    for (const [lanes, addition] of [[32, "add"], [64, "v_add"]]) {
      button(`${lanes} lanes`).click();
      panesAreLinked(addition);
      runtimeIsFolded();
      pictureSteps(lanes);
    }
  } catch (error) {
    errors.push(error.stack);
  }
  document.title = errors.join("; ") || "ok";
}
