// The views beside the files, each of which shows one answer of the server's.

import { call } from './api.js';
import { byId, fill, h } from './dom.js';
import { state, watch } from './state.js';

/**
 * Loads url() whenever the view is opened or its repository changes, and shows
 * heading() above draw(answer). It returns a function that loads it again.
 */
export function defineView(name, { heading, waiting, url, draw }) {
  let loading = new AbortController();
  async function load() {
    loading.abort();
    if (state.view !== name || !state.repo) return;
    const { signal } = (loading = new AbortController());
    const show = (content) => fill(byId(`${name}-view`), h('div.sheet', heading(), content));
    show(h('p.status', h('span.spinner'), waiting));
    try {
      show(draw(await call(url(), { signal })));
    } catch (error) {
      if (!signal.aborted) show(h('p.problem', error.message));
    }
  }
  watch(['view', 'repo'], load);
  return load;
}

/** A row that builds its content when it is first opened. */
export function lazyDetails(summary, content) {
  const ontoggle = ({ target }) => target.childElementCount === 1 && target.append(content());
  return h('details', { ontoggle }, h('summary', summary));
}

/** Large figures, each a [value, label] pair. */
export const figures = (...pairs) => h('div.figures', pairs.map(([value, label]) => h('p', h('strong', value), h('span.muted', label))));
