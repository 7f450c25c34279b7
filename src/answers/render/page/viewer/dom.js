/**
 * A new element. Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  // After Back, a browser would refill a control with a value that the viewer knows nothing of.
  if ("autocomplete" in element) element.setAttribute("autocomplete", "off");
  element.append(...children);
  return element;
}

/**
 * A button that shows a sign, and says in words what it does and which key does the same.
 * @param {string} sign @param {string} name @param {string} key @param {() => void} onclick
 */
export function signButton(sign, name, key, onclick) {
  return make("button", { type: "button", ariaLabel: name, title: `${name} (${key})`, onclick }, sign);
}

/** @param {HTMLCanvasElement | OffscreenCanvas} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
