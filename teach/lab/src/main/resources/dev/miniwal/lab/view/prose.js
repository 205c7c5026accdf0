import { el } from "../js/dom.js";

const SPAN = /(`[^`]+`|\*\*[^*]+\*\*|\*\w[^*]*\*)/;

/** The little Markdown that lessons use: headings, lists, quotes, code and emphasis. All else is text, but for cues. */
export function prose(text) {
  return text
    .replaceAll(/^<!--.*-->$\n*/gm, "")
    .trim()
    .split(/\n{2,}/)
    .filter(Boolean)
    .map(block);
}

function block(text) {
  const heading = /^(#+) +(.*)$/.exec(text);
  if (heading) {
    return el(heading[1] === "#" ? "h1" : "h2", spans(heading[2]));
  } else if (text.startsWith(">")) {
    return el("blockquote", text.replaceAll(/^> ?/gm, ""));
  } else if (text.startsWith("- ")) {
    return el(
      "ul",
      text
        .slice(2)
        .split("\n- ")
        .map((item) => el("li", spans(item))),
    );
  }
  return el(text.startsWith("**Predict") ? "p.predict" : "p", spans(text));
}

/** Splitting on a pattern with a group puts the matches at the odd places. */
function spans(text) {
  return text.split(SPAN).map((piece, place) => {
    if (place % 2 === 0) return piece;
    if (piece.startsWith("`")) return el("code", piece.slice(1, -1));
    return piece.startsWith("**") ? el("b", spans(piece.slice(2, -2))) : el("em", piece.slice(1, -1));
  });
}
