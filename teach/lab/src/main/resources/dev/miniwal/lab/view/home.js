import { byId, el, fill } from "../js/dom.js";
import { allKept } from "../js/shelf.js";

export function showHome({ lessons }) {
  fill(byId("lessons"), lessons.map(card));
  const links = allKept()
    .filter(({ name }) => name !== "playground")
    .map(({ name, title, free }) => el("li", el("a", { href: `#${name}` }, title), free && ", taken over"));
  fill(byId("kept"), links.length > 0 && [el("h2", "Kept in this browser"), el("ul", links)]);
}

function card({ number, title, onShortPath }) {
  const words = el("span", el("b", title), onShortPath && el("small", "Short path"));
  return el("li", el(`a.card.${onShortPath ? "short" : ""}`, { href: `#lesson-${number}` }, el("span.number", `${number}`), words));
}
