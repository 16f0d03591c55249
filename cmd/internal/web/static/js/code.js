// Turns a line of code into nodes.

import { h } from './dom.js';
import { colour } from './syntax.js';

/** Characters that draw nothing, or make code read otherwise than it runs. */
const invisible = /([\0-\b\v-\x1f\x7f\u200b\u2028-\u202e\u2060-\u2069\ufeff])/;

/** Text with each invisible character spelt out. */
export function visible(text) {
  if (!invisible.test(text)) return [text];
  return text.split(invisible).map((part, index) =>
    (index % 2 ? h('span.invisible', `U+${part.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`) : part));
}

/** colours and marks are sorted [start, end] ranges; a colour also has its kind. */
export function appendCode(parent, text, colours, marks = []) {
  let next = 0;
  const append = (into, start, end) => {
    while (start < end) {
      while (colours[next]?.[1] <= start) next++;
      const [from, to, kind] = colours[next] ?? [end];
      const stop = Math.min(end, from > start ? from : to);
      let holder = into;
      if (from <= start) (holder = into.appendChild(document.createElement('span'))).className = `t-${kind}`;
      holder.append(...visible(text.slice(start, stop)));
      start = stop;
    }
  };
  let at = 0;
  for (const [start, end] of marks) {
    append(parent, at, start);
    append(parent.appendChild(document.createElement('mark')), start, end);
    at = end;
  }
  append(parent, at, text.length);
  return parent;
}

/** name is a path or a language. */
export function codeBlock(text, name) {
  const lines = text.split('\n');
  const block = h('pre.snippet');
  colour(lines, name).forEach((colours, index) => {
    if (index) block.append('\n');
    appendCode(block, lines[index], colours);
  });
  return block;
}
