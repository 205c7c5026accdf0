import { byId, el, fill } from "../js/dom.js";

export function showHome({ lessons }) {
  const card = ({ number, title }) =>
    el("li", el("a.card", { href: `#lesson-${number}` }, el("span.number", `${number}`), el("b", title)));
  fill(byId("lessons"), lessons.map(card));
}
