// What the page knows, and who hears when it changes.

export const state = {
  repos: [],
  repo: '',
  branches: { branches: [] },
  /** The selection as the person made it. What they left to default stays empty. */
  asked: {},
  change: null,
  /** Why there is no change to show. */
  problem: '',
  notes: { comments: [], reviewed: [], summary: '', rendered: {} },
  report: null,
  /** '', 'checking', or 'asking' while the model jobs run. */
  working: '',
  reportProblem: '',
  /** The kinds of finding that the filter leaves out. */
  hidden: new Set(['dropped']),
  rule: '',
  /** The places of new comments that are being written. */
  drafts: new Set(),
  /** Comments, findings and drafts, by path. */
  annotations: new Map(),
  /** Part of a path; the files that have it; and the path at the top of the screen. */
  filter: '',
  listed: [],
  current: '',
  view: 'files',
  layout: localStorage.getItem('layout') ?? 'unified',
  /** 'light', 'dark', or '' to follow the system. */
  theme: localStorage.getItem('theme') ?? '',
  offline: false,
  /** The code has changed, and the page is waiting for the drafts to close. */
  stale: false,
};

const listeners = [];

/** Calls listener after an update to any of the fields. */
export function watch(fields, listener) {
  listeners.push({ fields, listener });
}

export function update(changes) {
  Object.assign(state, changes);
  for (const { fields, listener } of listeners) {
    if (fields.some((field) => field in changes)) listener();
  }
}

/** Updates a field that the browser remembers. */
export function prefer(field, value) {
  localStorage.setItem(field, value);
  update({ [field]: value });
}

export const narrow = matchMedia('(max-width: 860px)');

export const isSplit = () => state.layout === 'split' && !narrow.matches;

export const author = () => state.branches.user || 'reviewer';
