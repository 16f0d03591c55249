// The sidebar: a filter, and the changed files by folder.

import { annotationsOf } from './annotations.js';
import { visible } from './code.js';
import { byId, fill, h } from './dom.js';
import { reveal } from './files.js';
import { icon } from './icons.js';
import { narrow, state, update, watch } from './state.js';
import { noteCounts } from './tally.js';

const filter = h('input', {
  type: 'search', placeholder: 'Filter files', 'aria-label': 'Filter files',
  oninput: () => update({ filter: filter.value }),
  onkeydown: ({ key }) => key === 'Enter' && state.listed.length && open(state.listed[0].path),
});
const tree = h('div.tree');
const closedFolders = new Set();
let leaves = new Map();

fill(byId('sidebar'), filter, tree);

export const toggleSidebar = (force) => document.body.classList.toggle('sidebar-toggled', force);

export function focusFilter() {
  toggleSidebar(narrow.matches); // it starts hidden on a narrow screen, and shown on a wide one
  filter.select();
}

function open(path) {
  if (narrow.matches) toggleSidebar(false);
  reveal(path);
}

/** Draws files that all lie under prefix. Folders that hold only one folder share a row. */
function branch(files, prefix) {
  const groups = Map.groupBy(files, ({ path }) => path.slice(0, path.indexOf('/', prefix.length) + 1) || path);
  return [...groups].map(([folder, inside]) => {
    if (!folder.endsWith('/')) return leaf(inside[0], prefix);
    for (let deeper; (deeper = inside[0].path.slice(0, inside[0].path.indexOf('/', folder.length) + 1));) {
      if (!inside.every(({ path }) => path.startsWith(deeper))) break;
      folder = deeper;
    }
    const ontoggle = ({ target }) => (target.open ? closedFolders.delete(folder) : closedFolders.add(folder));
    return h('details', { open: !closedFolders.has(folder), ontoggle },
      h('summary', { title: folder }, icon('chevron'), h('span.name', visible(folder.slice(prefix.length, -1)))), h('div', branch(inside, folder)));
  });
}

function leaf({ path, status }, prefix) {
  const element = h('button.leaf', { type: 'button', title: `${path} (${status})`, onclick: () => open(path) },
    icon(status), h('span.name', visible(path.slice(prefix.length))), h('span.marks'));
  leaves.set(path, { element });
  return element;
}

function drawMarks() {
  const reviewed = new Set(state.notes.reviewed);
  for (const [path, drawn] of leaves) {
    const signature = [reviewed.has(path), ...annotationsOf(path).map(({ key, open: isOpen }) => isOpen && key)].join();
    if (signature === drawn.signature) continue;
    drawn.signature = signature;
    drawn.element.classList.toggle('reviewed', reviewed.has(path));
    fill(drawn.element.lastChild, noteCounts(path), reviewed.has(path) && icon('check'));
  }
}

function markCurrent() {
  tree.querySelector('[aria-current]')?.removeAttribute('aria-current');
  const element = leaves.get(state.current)?.element;
  element?.setAttribute('aria-current', 'true');
  element?.scrollIntoView({ block: 'nearest' });
}

watch(['listed'], () => {
  filter.value = state.filter;
  leaves = new Map();
  fill(tree, branch(state.listed, ''), !state.listed.length && state.filter && h('p.muted', 'No file matches.'));
  drawMarks();
  markCurrent();
});
watch(['annotations'], drawMarks);
watch(['current'], markCurrent);
