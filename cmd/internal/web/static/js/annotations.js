// Sorts comments, findings and drafts by the file that they belong to.

import { draftElement } from './draft.js';
import { findingElement } from './finding.js';
import { state, update, watch } from './state.js';
import { threadElement } from './thread.js';

/** Every finding, each with its kind: its severity, or why it does not stand. */
export function allFindings() {
  if (!state.report) return [];
  return [
    ...state.report.findings.map((finding) => ({ ...finding, kind: finding.severity })),
    ...['retracted', 'dismissed', 'dropped'].flatMap((kind) => state.report[kind].map((finding) => ({ ...finding, kind }))),
  ];
}

/** The annotations of a changed file, or with '' those that belong to none. */
export const annotationsOf = (path) => state.annotations.get(path) ?? [];

function* collect() {
  for (const [index, finding] of allFindings().entries()) {
    if (state.hidden.has(finding.kind) || (state.rule && finding.rule !== state.rule)) continue;
    yield {
      key: `finding-${finding.kind}-${finding.id || index}`, finding, file: finding.file, side: 'new', first: finding.line, last: finding.line,
      open: !finding.reason, signature: JSON.stringify(finding), element: (located) => findingElement(finding, located),
    };
  }
  for (const thread of state.notes.comments) {
    yield {
      key: `comment-${thread.id}`, thread, file: thread.file, side: thread.side, first: thread.line, last: thread.end_line,
      open: !thread.resolved, signature: JSON.stringify(thread), element: (located) => threadElement(thread, located),
    };
  }
  for (const draft of state.drafts) {
    yield {
      key: draft.key, draft, file: draft.file, side: draft.side, first: draft.line, last: draft.end_line,
      signature: [draft.key, draft.line, draft.end_line].join(), element: () => draftElement(draft),
    };
  }
}

watch(['change', 'notes', 'report', 'hidden', 'rule', 'drafts'], () => {
  const annotations = new Map([['', []], ...(state.change?.files ?? []).map((file) => [file.path, []])]);
  if (state.change) {
    for (const annotation of collect()) (annotations.get(annotation.file) ?? annotations.get('')).push(annotation);
  }
  for (const list of annotations.values()) list.sort((a, b) => a.last - b.last);
  update({ annotations });
});

/** located says that the annotation stands away from its code, and must name its place. */
export function annotationElement(annotation, located = false) {
  const element = annotation.element(located);
  element.id = annotation.key;
  element.tabIndex = -1;
  return element;
}
