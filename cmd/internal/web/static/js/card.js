// One changed file. Its body exists only while it is near the screen.

import { annotationsOf } from './annotations.js';
import { call, shown } from './api.js';
import { visible } from './code.js';
import { diffElements, notesElement, rowHeight } from './diff.js';
import { button, copy, count, fill, h, keepingFocus } from './dom.js';
import { openDraft } from './draft.js';
import { icon, iconButton } from './icons.js';
import { preview } from './preview.js';
import { contextLines } from './rows.js';
import { holdingStill } from './scroll.js';
import { write } from './session.js';
import { isSplit, state } from './state.js';
import { lineCounts, noteCounts } from './tally.js';

/** A diff of more changed lines than this waits to be asked for. */
const largeDiff = 800;
const noticeHeight = 72;
const noteHeight = 140;

let made = 0;

export class Card {
  #header = h('header');
  #body = h('div.body');
  #diff = null;
  #loading = null;
  #near = false;
  #drawn = '';
  #expanded = new Set();
  #insisted = false;
  /** true or false once the person has folded or unfolded it. */
  #folded = null;
  #reviewed = false;
  #id = `file-${++made}`;

  constructor(file) {
    this.file = file;
    this.element = h('section.file', { 'data-path': file.path, 'aria-label': file.path }, this.#header, this.#body);
    this.#body.style.height = `${this.#estimate()}px`;
  }

  /** Takes the file as a later snapshot has it. */
  replace(file) {
    if (file.version !== this.file.version) {
      this.#diff = this.#loading = null;
      this.#expanded.clear();
    }
    this.file = file;
  }

  /** Catches up with the state. */
  refresh(reviewed = this.#reviewed) {
    if (reviewed !== this.#reviewed) this.#folded = null;
    this.#reviewed = reviewed;
    this.#body.hidden = this.#folded ?? reviewed;
    return this.#near ? this.#draw() : undefined;
  }

  approach() {
    this.#near = true;
    return this.#draw();
  }

  /** Gives up the rows but keeps their room, so that nothing on the screen moves. It refuses while it has the focus. */
  recede() {
    if (this.element.contains(document.activeElement)) return false;
    if (!this.#body.hidden) this.#body.style.height = `${this.#body.offsetHeight}px`;
    this.#header.replaceChildren();
    this.#body.replaceChildren();
    this.#near = false;
    this.#drawn = '';
    this.#diff = this.#loading = null;
    return true;
  }

  fold(folded = !this.#body.hidden) {
    this.#folded = folded;
    if (folded) this.#keepInView();
    return this.refresh();
  }

  toggleReviewed() {
    this.#keepInView();
    return write('PUT', 'reviewed', { file: this.file.path, reviewed: !this.#reviewed });
  }

  async comment() {
    await this.fold(false);
    openDraft({ file: this.file.path, side: 'new', line: 0, end_line: 0 });
  }

  #keepInView() {
    if (this.#header.getBoundingClientRect().top > this.element.getBoundingClientRect().top + 2) this.element.scrollIntoView();
  }

  /** Why the diff waits to be asked for, or ''. */
  #withheld() {
    const { added, removed, hunks, status, skipped } = this.file;
    if (this.#insisted || !hunks || annotationsOf(this.file.path).some(({ last }) => last)) return '';
    if (status === 'deleted') return 'This file was deleted.';
    if (skipped === 'generated' || skipped === 'vendored') return `This file is ${skipped}.`;
    return added + removed > largeDiff ? `This diff is large: ${count(added + removed, 'changed line')}.` : '';
  }

  #estimate() {
    const { path, added, removed, hunks } = this.file;
    const rows = added + removed + (added && removed ? hunks * (2 * contextLines + 1) : 0);
    return (this.#withheld() || !hunks ? noticeHeight : rows * rowHeight) + annotationsOf(path).length * noteHeight;
  }

  async #draw() {
    this.#drawHeader();
    if (!this.#body.hidden && !this.#diff && !this.#withheld()) {
      const loading = (this.#loading ??= call(shown('file', { path: this.file.path })).catch((error) => ({ error })));
      const diff = await loading;
      if (loading !== this.#loading) return;
      this.#diff = diff;
    }
    if (this.#body.hidden) return;
    const annotations = annotationsOf(this.file.path);
    const signature = [this.file.version, isSplit(), this.#expanded.size, this.#withheld(), ...annotations.map((one) => one.signature)].join();
    if (signature === this.#drawn) return;
    this.#drawn = signature;
    holdingStill(this.element, () => {
      keepingFocus(() => fill(this.#body, this.#content(annotations)));
      this.#body.style.height = '';
    });
  }

  #content(annotations) {
    const notes = () => annotations.length > 0 && notesElement(annotations);
    const insist = () => {
      this.#insisted = true;
      this.#diff = this.#loading = null;
      this.#drawn = '';
      this.#draw();
    };
    const notice = this.#withheld() || this.#diff.error?.message;
    if (notice) return [notes(), h('p.notice', notice, button('Show the diff', insist))];
    // Once shown, it stays so, even when the comment that showed it is deleted.
    this.#insisted = true;
    const expand = (rows) => {
      for (const row of rows) this.#expanded.add(row.new);
      this.#draw();
    };
    const hasLines = this.#diff.new.lines.length + this.#diff.hunks.length > 0;
    return [preview(this.file, this.#diff), hasLines ? diffElements(this.file, this.#diff, annotations, this.#expanded, expand) : notes()];
  }

  #drawHeader() {
    const { path, old_path: oldPath, status, mode } = this.file;
    const slash = path.lastIndexOf('/') + 1;
    const toggle = iconButton('chevron', this.#body.hidden ? 'Unfold' : 'Fold', () => this.fold());
    Object.assign(toggle, { id: `${this.#id}-fold`, ariaExpanded: String(!this.#body.hidden) });
    const gap = [...(state.report?.skipped ?? []), ...(state.report?.uncovered ?? [])].find(({ name }) => name === path);
    fill(this.#header, toggle,
      h('h2', { title: path },
        status === 'renamed' && [h('span.muted', visible(oldPath)), icon('into')],
        h('span.muted', visible(path.slice(0, slash))), visible(path.slice(slash))),
      iconButton('copy', 'Copy the path', () => copy(path)),
      status !== 'modified' && h(`span.badge.${status}`, status),
      mode && h('span.badge', mode),
      gap && h('span.badge.wide', { title: gap.reason }, this.file.skipped ? 'not checked' : 'partly checked'),
      h('span.spacer'), noteCounts(path), lineCounts(this.file),
      h('label.tick', h('input', { id: `${this.#id}-tick`, type: 'checkbox', checked: this.#reviewed, 'aria-label': 'Reviewed', onchange: () => this.toggleReviewed() }), h('span.wide', 'Reviewed')),
      iconButton('comment', 'Comment on this file', () => this.comment()));
  }
}
