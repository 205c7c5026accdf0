import { byId } from "./dom.js";
import { Lost, Problem } from "./server.js";

const banner = byId("problem");

export function clearProblem() {
  banner.hidden = true;
}

/** Tells the user something that is no failure. */
export function notify(words) {
  show(words, "notice");
}

function show(words, style) {
  banner.firstElementChild.textContent = words;
  banner.className = `banner ${style}`;
  banner.hidden = false;
}

/** Ends a failed request by telling the user. Anything else is a fault in this page, and goes to the console. */
export function report(failure) {
  if (failure instanceof Problem) {
    show(failure.message, "");
  } else if (!(failure instanceof Lost)) {
    throw failure;
  }
}

banner.lastElementChild.onclick = clearProblem;
