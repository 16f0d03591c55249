// The top bar: what is being reviewed, the views, and the banner beneath.

import { button, byId, fill, h, select } from './dom.js';
import { closeEditors } from './editor.js';
import { showExport } from './export.js';
import { icon, iconButton } from './icons.js';
import { showHelp } from './keys.js';
import { choose, openRepository } from './session.js';
import { prefer, state, watch } from './state.js';

const scopes = [['commits', 'Commits'], ['everything', 'Commits and uncommitted'], ['uncommitted', 'Uncommitted'], ['staged', 'Staged']];
const views = { files: 'Files', transcript: 'Transcript', bench: 'Bench' };

const logo = h('img.logo.wide', { src: 'static/icon.svg', alt: 'review' });

const named = (names) => names.map((name) => [name, name]);

/** Leaves this review, unless that would lose something half written. */
const leave = (go) => (closeEditors() ? go() : draw());

function picker() {
  if (!state.change && !state.problem) return h('div.picker');
  const { branch, base, scope } = state.change ?? state.asked;
  const checkedOut = state.change?.checked_out ?? branch === state.branches.current;
  const { branches } = state.branches;
  const hasBase = scope !== 'staged' && scope !== 'uncommitted';
  const chooseBase = (chosen) => {
    const revision = chosen || prompt('Compare with which commit, tag or branch?', base ?? '')?.trim();
    if (revision) leave(() => choose({ branch, scope, base: revision }));
    else draw();
  };
  return h('div.picker',
    state.repos.length > 1
      ? select({ id: 'repo', 'aria-label': 'Repository' }, named(state.repos), state.repo, (repo) => leave(() => openRepository(repo)))
      : h('strong.repo.wide', state.repo),
    select({ id: 'branch', class: 'ref', 'aria-label': 'Branch' }, named(branches), branch, (chosen) => leave(() => choose({ branch: chosen }))),
    hasBase && [icon('into'), select({ id: 'base', class: 'ref', 'aria-label': 'Base', title: 'The diff starts at the merge base with this' },
      [...named([...new Set([base || 'Choose a base', ...branches])]), ['', 'Another revision…']], base, chooseBase)],
    checkedOut && select({ id: 'scope', 'aria-label': 'Which work' }, scopes, scope, (chosen) => leave(() => choose({ ...state.asked, scope: chosen }))));
}

function toggleTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (state.theme || system) === 'dark' ? 'light' : 'dark';
  prefer('theme', next === system ? '' : next);
}

function draw() {
  document.title = [state.change?.branch, state.repo, 'review'].filter(Boolean).join(' · ');
  document.documentElement.style.colorScheme = state.theme;
  fill(byId('header'),
    logo, picker(),
    h('nav.tabs', Object.entries(views).map(([view, label]) => h('a', { href: `#${view}`, 'aria-current': view === state.view && 'page' }, label))),
    h('div.actions',
      iconButton('theme', 'Light or dark', toggleTheme), iconButton('help', 'Keyboard and mouse', showHelp),
      button([icon('export'), h('span.wide', 'Export')], showExport, { id: 'export', 'aria-label': 'Export', class: 'primary', disabled: !state.change })));
}

function drawBanner() {
  const waiting = state.stale && state.drafts.size > 0;
  fill(byId('banner'), state.offline
    ? 'The server has stopped. Your saved comments are safe: run `review serve` and open its new address.'
    : waiting && 'The code has changed. The page will catch up when you finish your comment.');
}

watch(['branches', 'change', 'problem', 'theme', 'view'], draw);
watch(['offline', 'stale', 'drafts'], drawBanner);
