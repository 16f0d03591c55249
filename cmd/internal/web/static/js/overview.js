// What stands above the files: the summary, how far the machine got, and
// whatever belongs to no file of the diff.

import { annotationElement, annotationsOf } from './annotations.js';
import { button, byId, count, fill, h, keepingFocus } from './dom.js';
import { editors, openEditor } from './editor.js';
import { reveal } from './files.js';
import { prose } from './finding.js';
import { icon, iconButton } from './icons.js';
import { excerpt, markdown } from './markdown.js';
import { holdingStill } from './scroll.js';
import { write } from './session.js';
import { state, watch } from './state.js';
import { noteCounts } from './tally.js';

const opened = new Set();

/** More notes than this would push the first file off the screen, and are folded. */
const notesInFull = 2;

/** A row that unfolds. Unless it is eager, its content is built only while it is open. */
function fold(name, title, content, eager = false) {
  const ontoggle = ({ target }) => {
    if (target.open === opened.has(name)) return;
    if (!opened.delete(name)) opened.add(name);
    draw();
  };
  return h('details', { open: opened.has(name), ontoggle },
    h('summary', { id: `fold-${name}` }, icon('chevron'), title), (eager || opened.has(name)) && content());
}

function summary() {
  const edit = () => {
    openEditor('summary', {
      title: 'Summary of the review', body: state.notes.summary, action: 'Save', optional: true,
      save: (body) => write('PUT', 'summary', { body }), closed: draw,
    });
    draw();
  };
  if (editors.has('summary')) return editors.get('summary');
  if (!state.notes.summary) return h('div.summary', button('Write a summary of your review…', edit, { class: 'reply' }));
  return h('div.summary', markdown(state.notes.rendered[0]), iconButton('edit', 'Edit the summary', edit));
}

function index(annotations) {
  return h('div.index', annotations.map(({ key, file, last, finding, thread }) => button([
    finding ? icon(finding.severity) : h(`span.badge.${thread.type}`, thread.type),
    h('span.place', file ? file + (last ? `:${last}` : '') : 'the change'),
    h('span.excerpt', finding ? prose(finding.message) : excerpt(state.notes.rendered[thread.id])),
    finding && h('code.rule', finding.rule),
  ], () => reveal(file, key))));
}

function gaps({ failed, skipped, uncovered }) {
  const rows = Object.entries({ 'did not run': failed, skipped, 'no parser': uncovered })
    .flatMap(([label, list]) => list.map(({ name, reason }) => h('tr', h('td', h('span.badge', label)), h('td', h('code', name)), h('td.muted', reason))));
  return h('table.gaps', rows);
}

function machine() {
  const { report, working, reportProblem } = state;
  if (reportProblem) return h('p.status', icon('must-fix'), `The checks could not run: ${reportProblem}`);
  if (working || !report) return h('p.status', h('span.spinner'), working === 'asking' ? 'Running the model jobs…' : 'Running the checks and analysers…');
  const complete = report.status !== 'incomplete';
  const unread = report.failed.length + report.skipped.length + report.uncovered.length;
  const unasked = report.skipped.filter(({ reason }) => reason.endsWith('no answer is stored')).length;
  const tokens = report.usage.in + report.usage.out;
  const title = [
    icon(complete ? 'check' : 'consider'),
    h('strong', complete ? 'Machine review complete' : 'Machine review incomplete'),
    h('span.excerpt', [
      count(report.findings.length, 'finding'),
      report.provider === 'none' && 'static checks only',
      tokens > 0 && count(tokens, 'token'),
      report.failed.length > 0 && `${report.failed.map(({ name }) => name).join(', ')} did not run`,
      unasked > 0 && 'run the model jobs to read the rest',
      report.asks?.length > 0 && `${count(report.asks.length, 'ask')} waiting for \`review answer\``,
      report.skipped.length > unasked && `${report.skipped.length - unasked} skipped`,
      report.uncovered.length > 0 && `${report.uncovered.length} with no parser`,
    ].filter(Boolean).join(' · ')),
  ];
  return unread ? fold('gaps', title, () => gaps(report)) : h('p.status', title);
}

function draw() {
  const overview = byId('overview');
  holdingStill(overview, () => keepingFocus(() => fill(overview, content())));
}

function content() {
  const { change, problem } = state;
  if (!change) return problem && h('div.blank', h('h2', 'This cannot be shown'), h('p', problem));
  const open = [...state.annotations.values()].flat().filter((annotation) => annotation.open);
  const comments = open.filter(({ thread }) => thread).length;
  const elsewhere = annotationsOf('');
  const notes = (list) => h('div.notes', list.map((annotation) => annotationElement(annotation, true)));
  const [standing, settled] = [elsewhere.filter((one) => one.open || one.draft), elsewhere.filter((one) => !one.open && !one.draft)];
  return [
    !change.files.length && h('div.blank', h('h2', 'No changes here'), h('p', 'Choose another branch, base or kind of work above. The page follows as you edit.')),
    (change.files.length > 0 || elsewhere.length > 0 || state.notes.summary) && h('section.panel',
      summary(),
      change.files.length > 0 && machine(),
      open.length > 0 && fold('index', [h('strong', 'Open'), h('span.excerpt', `${count(comments, 'comment')} · ${count(open.length - comments, 'finding')}`)], () => index(open)),
      settled.length > 0 && fold('settled', [h('strong', 'Settled, outside this diff'), h('span.excerpt', settled.length)], () => notes(settled)),
      standing.length > notesInFull
        ? fold('standing', [h('strong', 'On commit messages and other files'), noteCounts('')], () => notes(standing), true)
        : standing.length > 0 && notes(standing)),
  ];
}

watch(['annotations', 'working', 'problem'], draw);
