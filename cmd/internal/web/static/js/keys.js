// Keyboard shortcuts, and the list of them.

import { annotationsOf } from './annotations.js';
import { byId, dialog, h } from './dom.js';
import { showExport } from './export.js';
import { cards, currentCard, reveal } from './files.js';
import { commentOnPick, dropPick, hasPick, moveCursor } from './pick.js';
import { prefer, state } from './state.js';
import { focusFilter } from './tree.js';

function stepFile(step) {
  const all = [...cards.values()];
  const next = all[all.indexOf(currentCard()) + step];
  dropPick();
  if (next) reveal(next.file.path);
}

function stepNote(step) {
  const paths = ['', ...cards.keys()];
  const stops = paths.flatMap((path, order) => annotationsOf(path).filter(({ open }) => open).map(({ key }) => ({ path, key, order })));
  const focused = stops.findIndex(({ key }) => key === document.activeElement.closest('.note')?.id);
  const here = byId('scroller').scrollTop ? paths.indexOf(currentCard().file.path) : 0;
  const stop = focused >= 0 ? stops[focused + step] : step > 0 ? stops.find(({ order }) => order >= here) : stops.findLast(({ order }) => order <= here);
  if (stop) reveal(stop.path, stop.key);
}

const onNote = (selector) => document.activeElement.closest('.thread')?.querySelector(selector)?.click();

const shortcuts = [
  ['j', 'Next file', () => stepFile(1)],
  ['k', 'Previous file', () => stepFile(-1)],
  ['n', 'Next open comment or finding', () => stepNote(1)],
  ['p', 'Previous open comment or finding', () => stepNote(-1)],
  ['r', 'Reply to that comment', () => onNote('.reply')],
  ['x', 'Resolve that comment', () => onNote('.resolve')],
  ['l', 'Pick lines: ↑ and ↓ move, and with Shift extend', () => moveCursor(currentCard(), 0, false)],
  ['c', 'Comment on the picked lines, or on the file', () => commentOnPick() || currentCard().comment()],
  ['v', 'Tick the file as reviewed', () => currentCard().toggleReviewed()],
  ['o', 'Fold or unfold the file', () => currentCard().fold()],
  ['s', 'Unified or split', () => prefer('layout', state.layout === 'split' ? 'unified' : 'split')],
  ['/', 'Filter the files', focusFilter],
  ['e', 'Export for an agent', showExport],
  ['?', 'This list', showHelp],
];

export function showHelp() {
  dialog('Keyboard and mouse', h('dl.shortcuts',
    shortcuts.map(([key, meaning]) => [h('dt', h('kbd', key)), h('dd', meaning)]),
    h('dt', h('kbd', 'Ctrl'), h('kbd', 'Enter')), h('dd', 'Save what you are writing'),
    h('dt', 'Click'), h('dd', 'a line number to comment; drag, or Shift-click, for a range')));
}

addEventListener('keydown', (event) => {
  const busy = event.target.closest('textarea, select, input:not([type=checkbox]), dialog');
  if (busy || event.ctrlKey || event.metaKey || event.altKey || byId('files-view').hidden || !cards.size) return;
  const step = hasPick() && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const action = step ? () => moveCursor(currentCard(), step, event.shiftKey) : shortcuts.find(([key]) => key === event.key)?.[2];
  if (event.key === 'Escape') dropPick();
  if (!action) return;
  event.preventDefault();
  action();
});
