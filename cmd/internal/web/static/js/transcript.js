// What the model jobs were asked in a run, and what they answered.

import { address } from './api.js';
import { codeBlock } from './code.js';
import { count, h, number, select } from './dom.js';
import { icon } from './icons.js';
import { defineView, figures, lazyDetails } from './view.js';

/** The run to load next. Opening the view shows the latest. */
let chosen = '';

function parsed(answer) {
  try {
    return JSON.parse(answer);
  } catch {
    return null; // models also answer in prose, and are cut off
  }
}

const indented = (answer) => (parsed(answer) ? JSON.stringify(parsed(answer), null, 2) : answer);

function gist({ error, answer, calls }) {
  const { findings, verdicts } = parsed(answer) ?? {};
  if (Array.isArray(findings)) return count(findings.length, 'finding');
  if (Array.isArray(verdicts)) return count(verdicts.length, 'verdict');
  return (error || answer || calls?.join(', ') || '').slice(0, 200);
}

function exchange(entry) {
  const part = (title, text, language) => text && [h('h3', title), codeBlock(text, language)];
  return h('div.exchange',
    entry.error && h('p.problem', entry.error),
    part('Answer', indented(entry.answer), 'json'), part('Tool calls', entry.calls?.join('\n')),
    part('Tool results', entry.results?.join('\n\n')), part('Prompt', entry.prompt, 'diff'), part('Instructions', entry.system),
    entry.clipped && h('p.muted', 'Some of this was too long to keep whole.'));
}

function draw({ runs, run, entries }) {
  if (!runs.length) return h('div.blank', h('h2', 'No model has been asked yet'), h('p', 'Run the model jobs, here or in a terminal, and their questions and answers appear here.'));
  const total = (field) => entries.reduce((sum, { usage }) => sum + usage[field], 0);
  const choose = (id) => {
    chosen = id;
    reload();
  };
  return [
    h('div', select({ id: 'runs', 'aria-label': 'Run' }, runs.map(({ id, started }) => [id, new Date(started).toLocaleString()]), run, choose)),
    figures([number(entries.length), 'requests'], [number(total('in')), 'tokens sent'], [number(total('out')), 'tokens received'],
      ...(total('usd') ? [[`$${total('usd').toFixed(3)}`, 'cost']] : [])),
    h('div.panel', entries.map((entry) => lazyDetails([
      icon('chevron'), h('strong', entry.job), entry.error && h('span.badge.bug', 'failed'),
      h('span.excerpt', gist(entry)),
      h('span.muted.wide', `${entry.provider} · ${count(entry.usage.in + entry.usage.out, 'token')} · ${(entry.ms / 1000).toFixed(1)} s`),
    ], () => exchange(entry)))),
  ];
}

const reload = defineView('transcript', {
  heading: () => h('header', h('div', h('h2', 'What was the model asked?'), h('p.muted', 'Each request of a run in this repository, with secrets masked. Replayed answers make no request.'))),
  waiting: 'Reading the transcript…',
  url() {
    const url = address('transcript', { run: chosen });
    chosen = '';
    return url;
  },
  draw,
});
