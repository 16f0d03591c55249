// Loads the selected review, and keeps it up to date.

import { address, call, shown } from './api.js';
import { state, update, watch } from './state.js';

/** Milliseconds in which the first files are drawn, before the analysers take the processors. */
const findingsDelay = 300;

let events;
let loading = new AbortController();
let checking = new AbortController();

/** Opens what the address names, or else what was open last time. */
export async function start() {
  const query = new URLSearchParams(location.search);
  const repos = await call('api/repos');
  update({ repos });
  const repo = [query.get('repo'), localStorage.getItem('repo'), repos[0]].find((name) => repos.includes(name));
  await openRepository(repo, { branch: query.get('branch'), base: query.get('base'), scope: query.get('scope') });
}

export async function openRepository(repo, asked = {}) {
  localStorage.setItem('repo', repo);
  update({ repo, asked: {} });
  await loadBranches();
  await show({ ...asked, branch: asked.branch ?? state.branches.resume });
}

/** Shows a selection that the person made, and saves it for next time. */
export async function choose(asked) {
  await show(asked);
  if (state.change) await call(shown('selection'), { method: 'PUT' });
}

async function loadBranches() {
  update({ branches: await call(address('branches')) });
}

async function show(asked) {
  events?.close();
  checking.abort();
  update({ asked, report: null, working: '' });
  history.replaceState(null, '', address('', { repo: state.repos.length > 1 && state.repo }).slice('api/'.length) + location.hash);
  await loadChange();
  listen();
}

async function loadChange() {
  loading.abort();
  const { signal } = (loading = new AbortController());
  try {
    const change = await call(address('change'), { signal });
    const notes = await call(address('comments', { snapshot: change.snapshot, rendered: true }), { signal });
    update({ change, notes, problem: '', stale: false, report: withoutStaleFindings(change) });
    if (state.working !== 'asking') loadFindings('checking');
  } catch (error) {
    if (!signal.aborted) update({ change: null, problem: error.message, stale: false });
  }
}

/** Until the next report comes, only findings in untouched files are sure of their lines. */
function withoutStaleFindings(change) {
  if (!state.report || !state.change) return null;
  const versions = new Map(state.change.files.map((file) => [file.path, file.version]));
  const untouched = new Set(change.files.filter((file) => versions.get(file.path) === file.version).map((file) => file.path));
  const report = { ...state.report };
  for (const list of ['findings', 'retracted', 'dismissed', 'dropped']) {
    report[list] = report[list].filter((finding) => !finding.file || untouched.has(finding.file));
  }
  return report;
}

/** 'checking' spends nothing; 'asking' runs the model jobs. */
export async function loadFindings(working) {
  checking.abort();
  const { signal } = (checking = new AbortController());
  const { snapshot } = state.change;
  const url = shown('findings');
  update({ working, reportProblem: '' });
  try {
    await new Promise((resolve) => setTimeout(resolve, findingsDelay));
    const report = await call(url, { method: working === 'asking' ? 'POST' : 'GET', signal });
    if (state.change?.snapshot === snapshot) update({ report, working: '' });
    else if (state.change) loadFindings('checking');
  } catch (error) {
    if (!signal.aborted) update({ reportProblem: error.message, working: '' });
  }
}

async function loadNotes() {
  const { snapshot } = state.change;
  const notes = await call(shown('comments', { rendered: true }));
  if (state.change?.snapshot === snapshot && notes.revision !== state.notes.revision) update({ notes });
}

/** Writes to the comment store, and shows the result. Line numbers count in the snapshot. */
export async function write(method, path, body, snapshot = state.change.snapshot) {
  await call(address(path, { snapshot }), { method, body });
  await loadNotes();
}

function listen() {
  events?.close();
  // A browser allows six connections to a server, so hidden tabs give theirs up.
  if (document.hidden) return;
  events = new EventSource(address('events'));
  events.onopen = () => update({ offline: false });
  events.onerror = () => update({ offline: true });
  events.addEventListener('comments', ({ data }) => {
    if (state.change && Number(data) !== state.notes.revision) loadNotes().catch(loadChange);
  });
  events.addEventListener('change', ({ data }) => {
    if (data !== state.change?.snapshot) update({ stale: true });
  });
}

document.addEventListener('visibilitychange', () => state.repo && listen());

// The lines must not shift under a comment that is being written.
watch(['stale', 'drafts'], () => {
  if (state.stale && !state.drafts.size) loadChange().then(loadBranches);
});
