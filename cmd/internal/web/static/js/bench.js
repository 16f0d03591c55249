// How often each check would have fired in this repository's history.

import { address } from './api.js';
import { count, h, number, select } from './dom.js';
import { icon } from './icons.js';
import { defineView, figures, lazyDetails } from './view.js';

const listedFirings = 200;
let commits = '200';

const percent = (rate) => `${(100 * rate).toFixed(1)}%`;

function firings(rule) {
  const rows = rule.firings.slice(0, listedFirings).map(({ commit, subject, file, line, message }) =>
    h('li', h('p', h('code', commit.slice(0, 8)), h('span.excerpt', subject)), h('p', file && h('code', line ? `${file}:${line}` : file), message)));
  const more = rule.firings.length - rows.length;
  return h('ul.firings', rows, more > 0 && h('li.muted', `and ${number(more)} more: `, h('code', `review bench --rule ${rule.rule}`)));
}

function chart(rules) {
  // The axis ends at a round figure, so that its four steps are round too.
  const top = [0.02, 0.04, 0.08, 0.2, 0.4, 0.6, 0.8, 1].find((limit) => limit >= rules[0].rate);
  const bar = (rule) => {
    const element = h('span.bar', { 'data-severity': rule.severity });
    element.style.width = percent(rule.rate / top);
    return element;
  };
  return h('div.chart.panel',
    h('div.axis', h('span.ticks', [0, 1, 2, 3, 4].map((step) => h('span', `${+(25 * step * top).toFixed(1)}%`)))),
    rules.map((rule) => lazyDetails([
      h('span.label', { title: rule.severity, 'data-rule': rule.rule }, icon('chevron'), icon(rule.severity), h('code', rule.rule)),
      h('span.track', bar(rule)),
      h('span.value', h('strong', percent(rule.rate)), h('span.muted.wide', count(rule.commits, 'commit'))),
    ], () => firings(rule))));
}

function draw(result) {
  const fired = result.rules.filter((rule) => rule.commits > 0);
  const silent = result.rules.filter((rule) => !rule.commits);
  return [
    figures([number(result.commits), 'commits replayed'], [percent(result.blocked_rate), `would have been blocked (${number(result.blocked)})`],
      [`${fired.length} of ${result.rules.length}`, 'checks fired']),
    result.failed.map(({ name, reason }) => h('p.problem', `${name}: ${reason}`)),
    fired.length > 0 && chart(fired),
    silent.length > 0 && h('p.silent', h('span.muted', 'Never fired:'), silent.map(({ rule }) => h('span.badge', rule))),
  ];
}

const reload = defineView('bench', {
  heading: () => h('header',
    h('div', h('h2', 'How loud is each check?'), h('p.muted', 'The share of past commits on which it fires. No model is asked.')),
    select({ id: 'commits', 'aria-label': 'Commits' }, ['50', '200', '1000'].map((n) => [n, `Last ${n} commits`]), commits, (chosen) => {
      commits = chosen;
      reload();
    })),
  waiting: 'Replaying the checks over history…',
  url: () => address('bench', { commits }),
  draw,
});
