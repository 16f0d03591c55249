// Choosing lines to comment on, with the pointer or the keyboard.

import { byId } from './dom.js';
import { openDraft } from './draft.js';
import { cardAround } from './files.js';

/** {card, side, from, to}: the range runs from one line number to the other, either way. */
let picked = null;
let dragging = false;

const rowsOf = (card, side) => [...card.element.querySelectorAll(`.row[data-${side}]`)];
const ends = ({ from, to }) => [Math.min(from, to), Math.max(from, to)];

function erase() {
  for (const cell of byId('files').querySelectorAll('.picking')) cell.classList.remove('picking');
}

function pick(range) {
  erase();
  picked = range;
  if (!range) return;
  const [first, last] = ends(range);
  for (const row of rowsOf(range.card, range.side)) {
    const line = Number(row.dataset[range.side]);
    if (line < first || line > last) continue;
    for (const cell of row.querySelectorAll(row.closest('.split') ? `[data-side=${range.side}]` : '[data-side]')) cell.classList.add('picking');
  }
}

export const hasPick = () => Boolean(byId('files').querySelector('.picking'));

export const dropPick = () => pick(null);

/** Opens an editor under the chosen lines, and reports whether there were any. */
export function commentOnPick() {
  if (!hasPick()) return false;
  const { card, side } = picked;
  const [line, end] = ends(picked);
  erase(); // the range is kept, as a click with Shift goes on from it
  openDraft({ file: card.file.path, side, line, end_line: end });
  return true;
}

/** Moves the line cursor a row up or down. It starts at the first row of the card that is on the screen. */
export function moveCursor(card, step, extend) {
  if (!hasPick()) picked = null;
  card = picked?.card ?? card;
  const rows = extend && picked ? rowsOf(card, picked.side) : [...card.element.querySelectorAll('.row')];
  const top = card.element.firstChild.getBoundingClientRect().bottom;
  const row = picked
    ? rows[rows.findIndex((one) => Number(one.dataset[picked.side]) === picked.to) + step]
    : rows.find((one) => one.getBoundingClientRect().top >= top);
  if (!row) return;
  const side = extend && picked ? picked.side : row.dataset.new ? 'new' : 'old';
  const to = Number(row.dataset[side]);
  pick({ card, side, from: extend && picked ? picked.from : to, to });
  row.scrollIntoView({ block: 'nearest' });
}

byId('files').addEventListener('pointerdown', (event) => {
  const cell = event.target.closest('.number:not(.void)');
  if (!cell || event.button !== 0) return;
  event.preventDefault();
  const [card, { side }] = [cardAround(cell), cell.dataset];
  const to = Number(cell.parentNode.dataset[side]);
  const extend = event.shiftKey && picked?.card === card && picked.side === side;
  pick({ card, side, from: extend ? picked.from : to, to });
  dragging = true;
});

byId('files').addEventListener('pointerover', ({ target }) => {
  const to = dragging && cardAround(target) === picked.card && Number(target.closest('.row')?.dataset[picked.side]);
  if (to) pick({ ...picked, to });
});

addEventListener('pointerup', () => {
  if (dragging) commentOnPick();
  dragging = false;
});

addEventListener('pointercancel', () => {
  if (dragging) dropPick();
  dragging = false;
});
