// The list of file cards, and moving about in it.

import { Card } from './card.js';
import { byId } from './dom.js';
import { narrow, state, update, watch } from './state.js';

const scroller = byId('scroller');
const cardOfElement = new WeakMap();

/** The cards by path, in the order of the tree. */
export let cards = new Map();

export const cardAround = (element) => cardOfElement.get(element.closest('.file'));

// Two margins, so that a card at the edge is not built and dropped by turns.
const observer = (screens, react) => new IntersectionObserver((entries) => entries.forEach(react), { root: scroller, rootMargin: `${screens * 100}% 0px` });
const observers = [
  observer(1.5, (entry) => entry.isIntersecting && cardAround(entry.target).approach()),
  observer(4, (entry) => !entry.isIntersecting && scroller.offsetParent && cardAround(entry.target).recede()),
];

/** Folders come before the files beside them, as in the tree. */
function treeOrder(a, b) {
  const key = ({ path }) => path.split('/').map((name, index, all) => (index < all.length - 1 ? '0' : '1') + name.toLowerCase()).join('\0');
  return key(a) < key(b) ? -1 : 1;
}

let shownFor;

function list() {
  const filter = state.filter.toLowerCase();
  const files = (state.change?.files ?? []).filter((file) => file.path.toLowerCase().includes(filter)).sort(treeOrder);
  const selection = [state.repo, state.change?.branch, state.change?.scope, filter].join();
  const former = cards;
  cards = new Map(files.map((file) => [file.path, (selection === shownFor && former.get(file.path)) || newCard(file)]));
  for (const file of files) cards.get(file.path).replace(file);
  for (const [path, card] of former) {
    if (cards.get(path) === card) continue;
    card.element.remove();
    for (const each of observers) each.unobserve(card.element);
  }
  // Cards that stay are left in place, or the browser would lose its scroll anchor.
  let next = byId('files').firstChild;
  for (const { element } of cards.values()) {
    if (element === next) next = next.nextSibling;
    else byId('files').insertBefore(element, next);
  }
  if (selection !== shownFor) scroller.scrollTop = 0;
  shownFor = selection;
  refresh();
  update({ listed: files });
}

function newCard(file) {
  const card = new Card(file);
  cardOfElement.set(card.element, card);
  for (const each of observers) each.observe(card.element);
  return card;
}

function refresh() {
  const reviewed = new Set(state.notes.reviewed);
  for (const [path, card] of cards) card.refresh(reviewed.has(path));
}

let listedChange;

watch(['annotations', 'layout'], () => {
  if (listedChange === state.change) return refresh();
  listedChange = state.change;
  list();
});
watch(['filter'], list);
narrow.addEventListener('change', refresh);

/** The card at the top of the screen, if the list has been scrolled that far. */
function cardAtTop() {
  const elements = byId('files').children;
  const top = scroller.getBoundingClientRect().top + 24;
  let [low, high] = [0, elements.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (elements[middle].getBoundingClientRect().bottom > top) high = middle;
    else low = middle + 1;
  }
  return cardOfElement.get(elements[low]);
}

export const currentCard = () => cards.get(state.current) ?? cardAtTop();

/** Where the last jump left the scroller. The last files cannot reach the top, yet must stay current. */
let jumpedTo;

scroller.addEventListener('scroll', () => {
  const path = cardAtTop()?.file.path;
  if (scroller.scrollTop !== jumpedTo && path !== state.current) update({ current: path });
}, { passive: true });

/** Scrolls to a file, or to the annotation in it with that key. */
export async function reveal(path, key) {
  if (!cards.has(path) && state.filter) update({ filter: '' });
  const card = cards.get(path);
  if (card) update({ current: path });
  card?.element.scrollIntoView();
  jumpedTo = scroller.scrollTop;
  await card?.approach();
  if (key) {
    await card?.fold(false);
    const note = byId(key);
    note?.closest('details')?.setAttribute('open', '');
    note?.scrollIntoView({ block: 'center' });
    note?.focus({ preventScroll: true });
  } else {
    card?.element.scrollIntoView();
    scroller.focus({ preventScroll: true });
  }
  jumpedTo = scroller.scrollTop;
}
