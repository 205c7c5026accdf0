export const byId = (id) => document.getElementById(id);

/**
 * Makes an element from a name such as "span.chip.lost", with properties if the first argument is a plain object.
 * Strings become text nodes, so nothing from a scenario or a table is ever read as markup.
 */
export function el(name, ...content) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (content[0]?.constructor === Object) {
    const { style, ...properties } = content.shift();
    Object.assign(element, properties);
    Object.assign(element.style, style);
  }
  return fill(element, ...content);
}

/** Replaces an element's children. Arrays are flattened, and false, null and undefined are left out. */
export function fill(element, ...content) {
  element.replaceChildren(...content.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

/**
 * Sets what a button does. The second click of a double click does nothing. A button that cannot act is not disabled,
 * since that would drop the focus, and leave a keyboard's user nowhere.
 */
export function offer(button, isPossible, action) {
  const onclick = ({ detail }) => detail < 2 && action();
  return Object.assign(button, { ariaDisabled: !isPossible, onclick: isPossible ? onclick : null });
}

export const percent = (share) => `${100 * share}%`;

export const mayMove = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;
