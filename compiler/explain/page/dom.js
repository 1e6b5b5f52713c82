// The page's data, and the few ways in which elements are made. Strings always become text nodes.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  setChildren(node, children);
  return node;
}

/** One at a time, since a listing may have more lines than a call may have arguments. */
function setChildren(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("picture").namespaceURI, tag), attributes, children);

const toggle = (label, isPressed, click) => html("button", { "aria-pressed": isPressed, click }, label);

function press(nav, index) {
  nav.querySelectorAll("button").forEach((button, at) => button.setAttribute("aria-pressed", at === index));
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

