// Draws a file's diff, unified or split.

import { annotationElement } from './annotations.js';
import { appendCode, visible } from './code.js';
import { button, count, h } from './dom.js';
import { iconButton } from './icons.js';
import { allRows, attach, withGaps } from './rows.js';
import { isSplit } from './state.js';
import { colour } from './syntax.js';

export const rowHeight = 20;
const expandStep = 20;
/** In a diff of more rows than this, the browser lays out only the blocks near the screen. */
const blockRows = 150;

/** expanded holds the new line numbers that the person has uncovered, and expand(rows) adds to them. */
export function diffElements(file, diff, annotations, expanded, expand) {
  const split = isSplit() && file.status !== 'added' && file.status !== 'deleted';
  const rows = allRows(diff, split);
  const unplaced = attach(rows, annotations);
  const elements = withGaps(rows, expanded).flatMap((row) => {
    if (row.gap) return gapElement(row, diff, expand);
    const element = rowElement(row, file, diff, split);
    return row.annotations ? [element, notesElement(row.annotations, split)] : element;
  });
  return [unplaced.length > 0 && notesElement(unplaced), h(split ? 'div.diff.split' : 'div.diff', inBlocks(elements))];
}

export function notesElement(annotations, split = false) {
  const column = (list) => h('div.notes', list.map((annotation) => annotationElement(annotation)));
  if (!split) return column(annotations);
  return h('div.columns', ['old', 'new'].map((side) => column(annotations.filter((annotation) => annotation.side === side))));
}

function inBlocks(elements) {
  if (elements.length <= blockRows) return elements;
  return Array.from({ length: Math.ceil(elements.length / blockRows) }, (_, index) => {
    const block = h('div.block', elements.slice(index * blockRows, (index + 1) * blockRows));
    block.style.containIntrinsicBlockSize = `auto ${block.childElementCount * rowHeight}px`;
    return block;
  });
}

// Rows are built by hand, not with h, as scrolling makes thousands a second.
function rowElement(row, file, diff, split) {
  const element = document.createElement('div');
  element.className = 'row';
  if (row.old) element.dataset.old = row.old;
  if (row.new) element.dataset.new = row.new;
  const cell = (role, side) => {
    const added = element.appendChild(document.createElement('div'));
    const shade = !row[side] ? 'void' : row.changed ? `changed-${side}` : '';
    const tint = row.tint?.[side] ?? (split ? undefined : row.tint?.old);
    added.className = `${role} ${shade} ${tint ?? ''}`;
    added.dataset.side = side;
    return added;
  };
  const number = (side, line) => {
    cell('number', side).dataset.line = line || '';
  };
  const code = (side) => {
    const { lines, words } = diff[side];
    const into = cell('code', side);
    if (!row[side]) return;
    diff[side].colours ??= colour(lines, side === 'old' ? file.old_path : file.path);
    appendCode(into, lines[row[side] - 1], diff[side].colours[row[side] - 1], words[row[side]]);
  };
  if (split) {
    for (const side of ['old', 'new']) {
      number(side, row[side]);
      code(side);
    }
  } else {
    const side = row.new ? 'new' : 'old';
    number(side, row.old);
    number(side, row.new);
    code(side);
  }
  return element;
}

function gapElement({ gap, atTop, atBottom }, diff, expand) {
  const short = gap.length <= expandStep;
  // As in git, the heading is the last line that starts with a letter.
  const heading = !atBottom && diff.new.lines.findLast((line, index) => index < gap.at(-1).new && /^[A-Za-z_$]/.test(line));
  return h('div.gap',
    h('div.expanders',
      short && iconButton('unfold', 'Show these lines', () => expand(gap)),
      !short && !atTop && iconButton('down', `Show ${expandStep} lines more below`, () => expand(gap.slice(0, expandStep))),
      !short && !atBottom && iconButton('up', `Show ${expandStep} lines more above`, () => expand(gap.slice(-expandStep)))),
    button(count(gap.length, 'unchanged line'), () => expand(gap), { class: 'link', title: 'Show them all' }),
    heading && h('span.heading', visible(heading.slice(0, 200))));
}
