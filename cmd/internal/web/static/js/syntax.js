// Colours source code in one pass. It is here, not in the binary, because
// linking a highlighter there would slow the start of every commit hook.

import { languages } from './languages.js';

/** Longer lines are minified or data. */
const maxLineLength = 2000;

const wordSet = (words = '') => new Set(words.split(' '));
const literals = wordSet('true false null nil undefined None True False NULL nullptr iota');
const lexers = new Map();

/** name is a path, or the label of fenced code. */
function lexerFor(name) {
  const file = name.toLowerCase().split('/').pop();
  const language = languages.find(({ names }) => names.split(' ').some((known) => file === known || file.endsWith(`.${known}`)));
  if (language && !lexers.has(language)) {
    const rules = [...language.rules, ['constant', '\\b\\d[\\w.]*'], ['word', '[A-Za-z_$][\\w$]*']].slice(0, language.prose ? -2 : undefined);
    lexers.set(language, {
      kinds: rules.map(([kind]) => kind),
      pattern: new RegExp(rules.map(([, pattern]) => `(${pattern})`).join('|'), 'gm'),
      keywords: wordSet(language.anyCase ? `${language.keywords} ${language.keywords.toUpperCase()}` : language.keywords),
      types: wordSet(language.types),
    });
  }
  return lexers.get(language);
}

function classify(lexer, word, before, after) {
  if (before !== '.' && lexer.keywords.has(word)) return 'keyword';
  if (literals.has(word) || /^[A-Z][A-Z\d_]{2,}$/.test(word)) return 'constant';
  if (after === '(') return 'function';
  return before !== '.' && lexer.types.has(word) ? 'constant' : '';
}

/** Returns for each line its coloured parts, as [start, end, kind]. */
export function colour(lines, name = '') {
  const parts = lines.map(() => []);
  const lexer = lexerFor(name);
  if (!lexer) return parts;
  lines = lines.map((line) => (line.length > maxLineLength ? '' : line));
  const text = lines.join('\n');
  let line = 0;
  let lineStart = 0;
  for (const match of text.matchAll(lexer.pattern)) {
    const end = match.index + match[0].length;
    let kind = lexer.kinds[match.indexOf(match[0], 1) - 1];
    if (kind === 'word') kind = classify(lexer, match[0], text[match.index - 1], text[end]);
    for (let start = match.index; kind && start < end;) {
      while (start > lineStart + lines[line].length) lineStart += lines[line++].length + 1;
      const stop = Math.min(end, lineStart + lines[line].length);
      if (stop > start) parts[line].push([start - lineStart, stop - lineStart, kind]);
      start = stop + 1;
    }
  }
  return parts;
}
