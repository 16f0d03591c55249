// One finding of the checks, the analysers or the model jobs.

import { codeBlock } from './code.js';
import { button, h } from './dom.js';
import { openDraft } from './draft.js';
import { icon } from './icons.js';

/** Shows `quoted` names as code. A finding is not Markdown, so all else stays as written. */
export const prose = (text) => text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h('code', part) : part));

function verdict(finding) {
  if (finding.reason) return h('span.badge', finding.kind);
  if (finding.verified) return h('span.badge.good', { title: 'A second reading could not refute it' }, icon('check'), 'verified');
  return finding.job !== 'static' && h('span.badge', { title: 'No second reading has confirmed it' }, 'unverified');
}

export function findingElement(finding, located) {
  const { file, line } = finding;
  const discuss = () => openDraft({ file, side: 'new', line, end_line: line }, `About \`${finding.rule}\`: `);
  return h('article.note.finding', { 'data-kind': finding.kind, 'data-severity': finding.severity },
    h('header',
      h('span.severity', icon(finding.severity), finding.severity),
      h('code.rule', finding.rule),
      verdict(finding),
      located && file && h('span.place', line ? `${file}, line ${line}` : file),
      h('span.spacer'),
      h('span.muted.wide', { title: `Finding ${finding.id}` }, finding.job === 'static' ? 'static check' : `${finding.job} job`),
      !located && button('Comment', discuss, { class: 'link' })),
    located && finding.snippet && codeBlock(finding.snippet, file),
    h('div.prose',
      h('p.message', prose(finding.message)),
      finding.fix && h('p', h('strong', 'Fix '), prose(finding.fix)),
      finding.reason && h('p', h('strong', `Why ${finding.kind} `), prose(finding.reason))));
}
