// Builds elements. A string is always text here, never HTML.

/** h('div.a.b', {title, onclick}, ...children). Children that are null, false or '' are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...present(rest));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false && child !== '');

/** Replaces an element's children, and leaves the focus where it was. */
export function fill(element, ...children) {
  keepingFocus(() => element.replaceChildren(...present(children)));
}

/** Moving an element takes the focus from it. This gives it back, or to the element's successor of the same id. */
export function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  if (focused === document.activeElement) return;
  (focused.isConnected ? focused : document.getElementById(focused.id))?.focus({ preventScroll: true });
}

export const byId = (id) => document.getElementById(id);

export const button = (label, onclick, attributes = {}) => h('button', { type: 'button', onclick, ...attributes }, label);

/** Buttons of which one is pressed. choices maps values to labels. */
export function segments(name, choices, chosen, choose) {
  return h('div.segments', { role: 'group', 'aria-label': name }, Object.entries(choices).map(([value, label]) =>
    button(label, () => choose(value), { 'aria-pressed': String(value === chosen), 'data-value': value })));
}

/** A menu. choices holds [value, label] pairs. */
export function select(attributes, choices, chosen, choose) {
  return h('select', { ...attributes, onchange: (event) => choose(event.target.value) },
    choices.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));
}

export const number = (value) => value.toLocaleString('en');

export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;

export function dialog(title, ...children) {
  const element = h('dialog', { 'aria-label': title, onclose: () => element.remove() },
    h('header', h('h2', title), button('Close', () => element.close())), children);
  document.body.append(element);
  element.showModal();
  return element;
}

let toastTimer;

export function toast(text) {
  const element = byId('toast');
  element.textContent = text;
  element.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), 2000 + 50 * text.length);
}

export async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast('Copied');
}
