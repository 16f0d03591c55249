// New comments, from the choice of lines until they are stored.

import { h } from './dom.js';
import { editors, openEditor } from './editor.js';
import { write } from './session.js';
import { author, state, update } from './state.js';
import { describeLines } from './thread.js';

let opened = 0;

/** Opens an editor at {file, side, line, end_line}. Line 0 is the whole file. */
export function openDraft(place, body = '') {
  // An empty editor was only a way of pointing, and gives way to this one.
  const abandoned = [...state.drafts].filter((other) => !editors.get(other.key).changed());
  const { snapshot } = state.change;
  const draft = { ...place, key: `draft-${++opened}` };
  openEditor(draft.key, {
    title: `Comment on ${describeLines(place)}`, body, type: 'suggestion', action: 'Comment',
    save: (text, type) => write('POST', 'comments', { ...place, type, body: text, author: author() }, snapshot),
    closed() {
      state.drafts.delete(draft);
      update({ drafts: state.drafts });
    },
  });
  update({ drafts: state.drafts.add(draft) });
  for (const other of abandoned) editors.get(other.key).discard();
}

export const draftElement = (draft) => h('div.note.draft', editors.get(draft.key));
