// Line icons on a grid of 16.

import { button } from './dom.js';

const box = 'M4 2h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2z';
const ring = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z';

const paths = {
  added: `${box}M8 5.5v5M5.5 8h5`,
  deleted: `${box}M5.5 8h5`,
  modified: `${box}M8 7a1 1 0 1 0 0 2a1 1 0 0 0 0-2z`,
  renamed: `${box}M5 8h6M8.5 5.5 11 8l-2.5 2.5`,
  'must-fix': `${ring}M8 5v3.5M8 11v.01`,
  consider: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01',
  note: `${ring}M8 7.5V11M8 5v.01`,
  help: `${ring}M6.2 6.3a1.8 1.8 0 1 1 2.7 1.6Q8 8.4 8 9.2M8 11.4v.01`,
  theme: `${ring}M8 2v12M10 3v10M12 4.5v7`,
  sidebar: `${box}M6.5 2v12`,
  comment: 'M3.5 2.5h9a1.5 1.5 0 0 1 1.5 1.5v5.5a1.5 1.5 0 0 1-1.5 1.5H8l-3 3v-3H3.5A1.5 1.5 0 0 1 2 9.5V4a1.5 1.5 0 0 1 1.5-1.5z',
  chevron: 'M6 4l4 4-4 4',
  check: 'M3 8.5l3.5 3.5L13 4.5',
  copy: 'M6 6h8v8H6zM3.5 10H2V2h8v1.5',
  edit: 'M11 2.5 13.5 5l-8 8-3.2.700.7-3.2z',
  trash: 'M2.5 4.5h11M6 4.5V2.5h4v2M4 4.5l.7 9h6.6l.7-9',
  up: 'M8 10V3M5 6l3-3 3 3M3 13h10',
  down: 'M8 6v7M5 10l3 3 3-3M3 3h10',
  unfold: 'M5.5 4.5 8 2l2.5 2.5M5.5 11.5 8 14l2.5-2.5M3 8h10',
  into: 'M3 8h10M9 4l4 4-4 4',
  play: 'M4.5 3l8.5 5-8.5 5z',
  export: 'M8 10V2M5 5l3-3 3 3M2.5 9.5v4h11v-4',
};

export function icon(name) {
  const create = (tag) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const svg = create('svg');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('class', `icon icon-${name}`);
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(create('path')).setAttribute('d', paths[name]);
  return svg;
}

export const iconButton = (name, label, onclick) => button(icon(name), onclick, { class: 'quiet', title: label, 'aria-label': label });
