// The bar above the files: totals, the filter of findings, and the layout.

import { allFindings } from './annotations.js';
import { button, byId, count, fill, h, number, segments, select, toast } from './dom.js';
import { icon, iconButton } from './icons.js';
import { loadFindings } from './session.js';
import { prefer, state, update, watch } from './state.js';
import { lineCounts, severities } from './tally.js';
import { toggleSidebar } from './tree.js';

function findingFilter() {
  const findings = allFindings();
  const byKind = Map.groupBy(findings, ({ kind }) => kind);
  const toggle = (kind) => {
    if (!state.hidden.delete(kind)) state.hidden.add(kind);
    update({ hidden: state.hidden });
  };
  const rules = [...new Set([...findings.map(({ rule }) => rule), state.rule])].filter(Boolean).sort();
  return h('div.filter', { role: 'group', 'aria-label': 'Findings to show' },
    [...severities, 'retracted', 'dismissed', 'dropped'].filter((kind) => byKind.has(kind)).map((kind) =>
      button([severities.includes(kind) && icon(kind), `${number(byKind.get(kind).length)} ${kind}`], () => toggle(kind),
        { id: `filter-${kind}`, class: 'chip', 'aria-pressed': String(!state.hidden.has(kind)), title: 'Show or hide these findings' })),
    (rules.length > 1 || state.rule) &&
      select({ id: 'rule', 'aria-label': 'Rule' }, [['', 'All rules'], ...rules.map((rule) => [rule, rule])], state.rule, (rule) => update({ rule })));
}

function runJobs() {
  if (state.report?.provider === 'none') toast('There is no model to ask. Start again with `review serve --provider NAME`.');
  else loadFindings(state.working === 'asking' ? 'checking' : 'asking');
}

function draw() {
  const files = state.change?.files ?? [];
  const total = (field) => files.reduce((sum, file) => sum + file[field], 0);
  const reviewed = state.notes.reviewed.length;
  const asking = state.working === 'asking';
  fill(byId('toolbar'), files.length > 0 && [
    iconButton('sidebar', 'Show or hide the file tree', () => toggleSidebar()),
    h('strong', count(files.length, 'file')), lineCounts({ added: total('added'), removed: total('removed') }),
    h('label.progress.wide', h('progress', { value: reviewed, max: files.length }), `${number(reviewed)} reviewed`),
    findingFilter(),
    button([asking ? h('span.spinner') : icon('play'), asking ? 'Stop asking' : 'Run model jobs'], runJobs,
      { id: 'run', title: 'Sends the change to your model provider, and spends tokens' }),
    h('div.wide', segments('Layout', { unified: 'Unified', split: 'Split' }, state.layout, (layout) => prefer('layout', layout))),
  ]);
}

watch(['annotations', 'working', 'layout'], draw);
