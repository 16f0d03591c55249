// Small counts, for files and for the whole change.

import { annotationsOf } from './annotations.js';
import { count, h, number } from './dom.js';
import { icon } from './icons.js';

export const severities = ['must-fix', 'consider', 'note'];

export const lineCounts = ({ added, removed }) =>
  h('span.lines', added > 0 && h('span.plus', `+${number(added)}`), removed > 0 && h('span.minus', `−${number(removed)}`));

/** A file's standing findings, under the icon of the firmest, and its open comments. */
export function noteCounts(path) {
  const open = annotationsOf(path).filter((annotation) => annotation.open);
  const findings = open.filter(({ finding }) => finding);
  const comments = open.length - findings.length;
  const firmest = severities.find((severity) => findings.some(({ finding }) => finding.severity === severity));
  return [
    firmest && h('span.tally', { title: count(findings.length, 'finding') }, icon(firmest), findings.length),
    comments > 0 && h('span.tally', { title: count(comments, 'open comment') }, icon('comment'), comments),
  ];
}
