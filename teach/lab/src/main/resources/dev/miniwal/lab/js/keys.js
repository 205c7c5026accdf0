import { chooseTab } from "../view/details.js";
import { goOn } from "../view/story.js";

/** Page Up and Down are what a presenter's remote sends, so they always step. Other keys belong to a field in focus. */
export function onKey(run, event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const isTyping = event.target.closest("textarea, select");
  const hasArrows = isTyping || event.target.closest("input, [role=tab]");
  const way = { PageDown: 1, PageUp: -1, ...(!hasArrows && { ArrowRight: 1, ArrowLeft: -1 }) }[event.key];
  if (way) {
    event.preventDefault();
    if (way > 0) goOn(run);
    else run.back();
  } else if (!isTyping && /^[1-9]$/.test(event.key)) {
    chooseTab(event.key - 1);
  }
}
