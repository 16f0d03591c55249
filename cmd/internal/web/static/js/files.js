// The list of file cards, and moving about in it.

import { Card } from './card.js';
import { byId } from './dom.js';
import { narrow, state, update, watch } from './state.js';

const scroller = byId('scroller');
const cardOfElement = new WeakMap();

/** The cards by path, in the order of the tree. */
export let cards = new Map();

export const cardAround = (element) => cardOfElement.get(element.closest('.file'));

function observer(screens, react) {
  return new IntersectionObserver((entries) => entries.forEach(react), { root: scroller, rootMargin: `${screens * 100}% 0px` });
}

// Two margins, so that a card at the edge is not built and dropped by turns.
const arrivals = observer(1.5, ({ isIntersecting, target }) => isIntersecting && approach(cardAround(target)));
const departures = observer(4, ({ isIntersecting, target }) => {
  const viewIsShown = scroller.offsetParent !== null;
  if (!isIntersecting && viewIsShown && cardAround(target).recede()) departures.unobserve(target);
});

function approach(card) {
  departures.observe(card.element);
  return card.approach();
}

/** Folders come before the files beside them. */
function inTreeOrder(files) {
  const key = (path) => path.split('/').map((name, index, all) => (index < all.length - 1 ? '0' : '1') + name).join('\0');
  return files.map((file) => [`${key(file.path.toLowerCase())}\0${file.path}`, file]).sort(([a], [b]) => (a < b ? -1 : 1)).map(([, file]) => file);
}

let shownFor;

function list() {
  const filter = state.filter.toLowerCase();
  const files = inTreeOrder((state.change?.files ?? []).filter((file) => file.path.toLowerCase().includes(filter)));
  const selection = [state.repo, state.change?.branch, state.change?.scope, filter].join();
  const selectionKept = selection === shownFor;
  shownFor = selection;
  const former = cards;
  cards = new Map(files.map((file) => [file.path, (selectionKept && former.get(file.path)) || newCard(file)]));
  for (const file of files) cards.get(file.path).replace(file);
  for (const [path, card] of former) {
    if (cards.get(path) === card) continue;
    card.element.remove();
    arrivals.unobserve(card.element);
    departures.unobserve(card.element);
  }
  // Cards that stay are left in place, or the browser would lose its scroll anchor.
  let next = byId('files').firstChild;
  for (const { element } of cards.values()) {
    if (element === next) next = next.nextSibling;
    else byId('files').insertBefore(element, next);
  }
  if (!selectionKept) scroller.scrollTop = 0;
  refresh();
  update({ listed: files, current: selectionKept ? state.current : files[0]?.path });
}

function newCard(file) {
  const card = new Card(file);
  cardOfElement.set(card.element, card);
  arrivals.observe(card.element);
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

/** The card at the top of the screen. */
export function currentCard() {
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

scroller.addEventListener('scroll', () => {
  const current = currentCard()?.file.path ?? '';
  if (current !== state.current) update({ current });
}, { passive: true });

/** Scrolls to a file, or to the annotation in it with that key. */
export async function reveal(path, key) {
  if (!cards.has(path) && state.filter) update({ filter: '' });
  const card = cards.get(path);
  card?.element.scrollIntoView();
  scroller.focus({ preventScroll: true });
  if (!key) return;
  if (card) await Promise.all([approach(card), card.fold(false)]);
  const note = byId(key);
  note?.closest('details')?.setAttribute('open', '');
  note?.scrollIntoView({ block: 'center' });
  note?.focus({ preventScroll: true });
}
