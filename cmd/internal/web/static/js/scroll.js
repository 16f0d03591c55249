// Keeps the reader's place when something above it changes height. Browsers try
// to, but lose track when the row that they went by is drawn anew.

import { byId } from './dom.js';

/** Clears a file's sticky header. */
const probeDepth = 60;

/** A selector for the row or note at the top of the screen, if it is within element. */
function landmark(element, view) {
  const found = document.elementFromPoint(view.left + view.width / 2, view.top + probeDepth)?.closest('.row, .note');
  if (!element.contains(found)) return '';
  if (found.id) return `#${found.id}`;
  return found.dataset.old ? `[data-old="${found.dataset.old}"]` : `[data-new="${found.dataset.new}"]`;
}

/** Calls redraw, which changes only the inside of element. */
export function holdingStill(element, redraw) {
  const scroller = byId('scroller');
  const view = scroller.getBoundingClientRect();
  if (element.getBoundingClientRect().top >= view.top - 1) return redraw();
  const selector = landmark(element, view);
  const position = () => (selector ? element.querySelector(selector)?.getBoundingClientRect().top : element.getBoundingClientRect().bottom);
  const before = position();
  // With its end on the screen and no landmark, what follows the element holds still.
  const movable = selector || before < view.bottom;
  redraw();
  const shift = position() - before;
  if (movable && Math.abs(shift) >= 1) scroller.scrollTop += shift;
}
