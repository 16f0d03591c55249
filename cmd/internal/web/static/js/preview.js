// What stands in for a diff, or above it: images, links, submodules, or a word on why there is none.

import { shown } from './api.js';
import { h } from './dom.js';

export function preview(file, diff) {
  const sides = Object.entries({ old: 'Before', new: 'After' })
    .filter(([side]) => file.status !== (side === 'old' ? 'added' : 'deleted'));
  if (diff.old.target || diff.new.target) {
    return h('p.notice', file.skipped, sides.map(([side, label]) => diff[side].target && h(`code.changed-${side}`, { title: label }, diff[side].target)));
  }
  if (file.image) return h('div.images', sides.map(([side, label]) => figure(file, side, label)));
  return !diff.hunks.length && h('p.notice', explain(file));
}

function figure(file, side, label) {
  const caption = h('figcaption', label);
  const image = h('img', {
    src: shown('image', { path: file.path, side }),
    alt: `${file.path}, ${label.toLowerCase()}`,
    onload: () => caption.append(h('span.muted', ` ${image.naturalWidth} × ${image.naturalHeight}`)),
    onerror: () => image.replaceWith(h('span.muted', 'This cannot be shown as an image.')),
  });
  return h(`figure.${side}`, caption, image);
}

function explain({ skipped, status, added, removed }) {
  if (added + removed) return 'No diff to show: the limits are 1 MiB and 20,000 changed lines.';
  if (skipped) return `No diff to show: ${skipped}.`;
  if (status === 'renamed') return 'Renamed, with the same lines.';
  return status === 'modified' ? 'Only the line ends or the encoding changed.' : 'This file is empty.';
}
