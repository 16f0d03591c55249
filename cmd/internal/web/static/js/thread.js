// A comment with its replies.

import { codeBlock } from './code.js';
import { button, fill, h } from './dom.js';
import { editors, openEditor } from './editor.js';
import { icon, iconButton } from './icons.js';
import { excerpt, markdown } from './markdown.js';
import { write } from './session.js';
import { author, state } from './state.js';

/** The ids of resolved threads that the person has opened. */
const unfolded = new Set();

export function describeLines({ side, line, end_line: end }) {
  if (!line) return 'the whole file';
  return (side === 'old' ? 'old ' : '') + (end > line ? `lines ${line}–${end}` : `line ${line}`);
}

export function threadElement(thread, located) {
  const element = h('article.note.thread', { 'data-state': thread.state });
  const path = `comments/${thread.id}`;
  const replyKey = `reply-${thread.id}`;
  // An editor may outlive this element, so it redraws whichever has replaced it.
  const closed = () => document.getElementById(element.id)?.dispatchEvent(new Event('redraw'));

  function edit(key, options) {
    openEditor(key, { ...options, closed });
    draw();
  }
  function post(written) {
    const isFirst = written === thread;
    const own = isFirst ? path : `${path}/replies/${written.id}`;
    const key = `edit-${written.id}`;
    const reword = () => edit(key, {
      title: 'Edit', body: written.body, type: written.type, action: 'Save', save: (body, type) => write('PATCH', own, { body, type }),
    });
    const remove = () => confirm(isFirst ? 'Delete this comment and its replies?' : 'Delete this reply?') && write('DELETE', own);
    return editors.get(key) ?? h('div.post', avatar(written.author),
      h('header', h('strong', written.author), time(written.created), written.edited && h('span.muted', '· edited'), h('span.spacer'),
        h('span.tools', iconButton('edit', 'Edit', reword), iconButton('trash', 'Delete', remove))),
      markdown(state.notes.rendered[written.id]));
  }
  function draw() {
    const folded = thread.resolved && !unfolded.has(thread.id) && !editors.has(replyKey);
    const toggle = () => {
      if (!unfolded.delete(thread.id)) unfolded.add(thread.id);
      draw();
    };
    const reply = () => edit(replyKey, {
      title: 'Reply', action: 'Reply', save: (body) => write('POST', `${path}/replies`, { body, author: author() }),
    });
    const outdated = thread.state === 'outdated';
    fill(element,
      h('header',
        h(`span.badge.${thread.type}`, thread.type),
        h('span.place', located && `${thread.file}, `, outdated && 'was ', describeLines(outdated ? thread.anchor : thread)),
        outdated && h('span.badge.outdated', { title: 'The code has changed since this was written' }, 'outdated'),
        thread.resolved && h('span.badge.good', icon('check'), 'resolved'),
        h('span.excerpt', folded && excerpt(state.notes.rendered[thread.id])),
        thread.resolved && button(folded ? 'Show' : 'Hide', toggle, { class: 'link' }),
        h('span.muted', `#${thread.id}`)),
      !folded && [
        (outdated || located) && thread.anchor.snippet && codeBlock(thread.anchor.snippet, thread.anchor.file),
        [thread, ...thread.replies].map(post),
        editors.get(replyKey) ?? h('footer', button('Reply…', reply, { class: 'reply' }),
          button(thread.resolved ? 'Reopen' : 'Resolve', () => write('PATCH', path, { resolved: !thread.resolved }), { class: 'resolve' })),
      ]);
  }
  element.addEventListener('redraw', draw);
  draw();
  return element;
}

function avatar(name) {
  const letters = [...name];
  const element = h('span.avatar', { 'aria-hidden': 'true' }, letters[0].toUpperCase());
  element.style.setProperty('--hue', letters.reduce((hue, letter) => (hue + 47 * letter.codePointAt(0)) % 360, 0));
  return element;
}

function time(written) {
  const date = new Date(written);
  const today = date.toDateString() === new Date().toDateString();
  return h('time.muted', { datetime: written, title: date.toLocaleString() },
    date.toLocaleString(undefined, today ? { timeStyle: 'short' } : { dateStyle: 'medium' }));
}
