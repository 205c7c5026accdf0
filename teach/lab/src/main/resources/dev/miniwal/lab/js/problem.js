import { byId } from "./dom.js";
import { Lost, Problem } from "./server.js";

const banner = byId("problem");

export function clearProblem() {
  banner.hidden = true;
}

/** Ends a failed request by telling the user. Anything else is a fault in this page, and goes to the console. */
export function report(failure) {
  if (failure instanceof Problem) {
    banner.firstElementChild.textContent = failure.message;
    banner.hidden = false;
  } else if (!(failure instanceof Lost)) {
    throw failure;
  }
}

banner.lastElementChild.onclick = clearProblem;
