// Builds the nodes that the server makes of Markdown.

import { codeBlock } from './code.js';
import { h } from './dom.js';

export const markdown = (nodes) => h('div.markdown', nodes.map(build));

/** The start of the first block, as plain text. */
export const excerpt = ([first]) => (first ? build(first).textContent.slice(0, 200) : '');

function build({ tag, text, href, start, language, children = [] }) {
  if (!tag) return text;
  if (tag === 'pre') return codeBlock(text ?? '', language);
  return h(tag, href ? { href, title: href, target: '_blank', rel: 'noopener noreferrer' } : { start }, text, children.map(build));
}
