// The form for writing Markdown.

import { call } from './api.js';
import { button, fill, h, segments } from './dom.js';
import { markdown } from './markdown.js';

const types = { bug: 'Bug', suggestion: 'Suggestion', question: 'Question', nit: 'Nit' };

/** The open editors by key. They outlive redraws, so nothing typed is lost. */
export const editors = new Map();

/**
 * Opens an editor. save(body, type) stores the text, and closed() redraws its
 * place. It offers types only if it is given one.
 */
export function openEditor(key, { title, body = '', type, action, optional = false, save, closed }) {
  const input = h('textarea', { 'aria-label': action, placeholder: 'Write in Markdown', rows: 3, required: !optional }, body);
  const preview = h('div.preview', { hidden: true });
  const tabs = h('div');
  const typeChoice = h('div.types');
  const problem = h('p.problem', { role: 'alert' });
  const submit = h('button.primary', { type: 'submit', title: 'Ctrl+Enter' }, action);
  const changed = () => input.value.trim() !== body.trim();

  function close() {
    editors.delete(key);
    closed();
  }
  async function showTab(tab) {
    fill(tabs, segments('Mode', { write: 'Write', preview: 'Preview' }, tab, showTab));
    if (tab === 'preview') fill(preview, markdown(await call('api/preview', { method: 'POST', body: { body: input.value } })));
    input.hidden = tab === 'preview';
    preview.hidden = !input.hidden;
    input.focus();
  }
  function chooseType(chosen) {
    type = chosen;
    fill(typeChoice, segments('Type', types, type, chooseType));
    input.focus();
  }
  async function onsubmit(event) {
    event.preventDefault();
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      await save(input.value, type);
      close();
    } catch (error) {
      problem.textContent = error.message;
      submit.disabled = false;
    }
  }
  function onkeydown(event) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key === 'Escape' && !event.isComposing && (!changed() || confirm('Discard what you wrote?'))) close();
  }

  const form = h('form.editor', { onsubmit, onkeydown },
    h('header', h('span.title', title), tabs), input, preview, problem,
    h('footer', typeChoice, h('span.spacer'), button('Cancel', close), submit));
  showTab('write');
  if (type) chooseType(type);
  editors.set(key, Object.assign(form, { changed, discard: close }));
  // By then the caller has put the form on the page.
  queueMicrotask(() => {
    form.scrollIntoView({ block: 'nearest' });
    input.focus();
    input.setSelectionRange(body.length, body.length);
  });
}

const unsaved = () => [...editors.values()].some((editor) => editor.changed());

/** Closes every editor, unless the person would rather keep what they wrote. */
export function closeEditors() {
  if (unsaved() && !confirm('Discard what you wrote?')) return false;
  for (const editor of editors.values()) editor.discard();
  return true;
}

addEventListener('beforeunload', (event) => unsaved() && event.preventDefault());
