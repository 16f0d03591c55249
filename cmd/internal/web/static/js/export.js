// Hands the open comments and findings over, as Markdown.

import { address, call } from './api.js';
import { button, copy, dialog, fill, h } from './dom.js';
import { icon } from './icons.js';
import { state } from './state.js';

function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/markdown' }));
  h('a', { href, download: `review-${state.change.branch}.md` }).click();
  URL.revokeObjectURL(href);
}

export async function showExport() {
  const body = h('div.export', h('p.status', h('span.spinner'), 'Gathering comments and findings…'));
  dialog('Export for an agent', body).classList.add('large');
  try {
    const text = await call(address('export'));
    const copier = button([icon('copy'), 'Copy'], () => copy(text), { class: 'primary' });
    fill(body, h('pre', { id: 'exported', tabindex: 0 }, text),
      h('footer', h('span.muted', h('code', 'review export'), ' prints the same.'), h('span.spacer'), button('Download', () => download(text)), copier));
    copier.focus();
  } catch (error) {
    fill(body, h('p.problem', error.message));
  }
}
