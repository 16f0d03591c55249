// What colouring needs to know of each language. A rule is [kind, pattern], and
// the first that matches wins. No pattern may capture, or backtrack far.

const quoted = (mark) => ['string', `${mark}(?:[^${mark}\\\\\\n]|\\\\[^])*${mark}?`];
const between = (kind, open, close) => [kind, `${open}[^]*?(?:${close}|$(?![^]))`];
const toEnd = (open) => ['comment', `${open}.*`];
const rule = (kind, pattern) => [kind, pattern.source];

const block = between('comment', '/\\*', '\\*/');
const slashes = [toEnd('//'), block];
const hash = toEnd('(?<!\\S)#');
const strings = [quoted('"'), quoted("'")];
const triple = between('string', '"""', '"""');
const character = rule('string', /'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'/);
const decorator = rule('meta', /@[A-Za-z_][\w.]*/);
const variable = rule('meta', /\$[A-Za-z_]\w*|\$\{\w+\}/);
const markup = [between('comment', '<!--', '-->'), rule('tag', /<[/?!]?[\w:.-]+|\/?>/), rule('constant', /(?<=\s)[\w:@.-]+(?==)/), rule('string', /(?<==)(?:"[^"]*"|'[^'\n]*')/)];

const flow = 'if else for while do switch case default break continue return';
const objects = `${flow} class new this try catch finally throw static public private protected enum`;

/** names are extensions, file names and the labels of fenced code. Prose has no words to colour. */
export const languages = [
  {
    names: 'go golang go.mod',
    rules: [...slashes, between('string', '`', '`'), quoted('"'), character],
    keywords: 'if else for switch case default break continue return chan const defer fallthrough func go goto import interface map package range select struct type var',
    types: 'any bool byte error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr',
  },
  {
    names: 'js mjs cjs jsx ts mts cts tsx javascript typescript',
    rules: [...slashes, rule('string', /`(?:[^`\\]|\\[^])*`?/), quoted('"'), rule('string', /(?<!\w)'(?:[^'\\\n]|\\.)*'/), decorator,
      rule('string', /\/(?<=[(,=:[!&|?] ?\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,99}\]){1,300}\/[a-z]*/)],
    keywords: `${objects} abstract as async await const declare delete export extends from function implements import in instanceof interface keyof let namespace of readonly satisfies super type typeof var void yield`,
    types: 'any bigint boolean never number object string symbol unknown',
  },
  {
    names: 'py pyi python bzl',
    rules: [toEnd('#'), triple, between('string', "'''", "'''"), ...strings, decorator],
    keywords: 'and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield',
    types: 'bool bytes cls dict float int list self set str tuple',
  },
  {
    names: 'rs rust',
    rules: [...slashes, between('string', 'r#+"', '"#+'), rule('string', /r"[^"]*"?|"(?:[^"\\]|\\[^])*"?/), character, rule('meta', /#!?\[[^\]\n]{0,200}\]|'\w+/), rule('function', /\w+!(?=[([{])/)],
    keywords: 'as async await break const continue crate dyn else enum extern fn for if impl in let loop match mod move mut pub ref return self static struct super trait type unsafe use where while',
    types: 'bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize',
  },
  {
    names: 'c h cc cpp cxx hh hpp hxx c++ m mm cu',
    rules: [...slashes, quoted('"'), character, rule('keyword', /#\s?[a-z]+/), rule('string', /<(?<=include <)[^>\n]+>/)],
    keywords: `${objects} auto const constexpr delete explicit extern friend goto inline namespace noexcept operator override sizeof struct template typedef typename union using virtual volatile`,
    types: 'bool char double float int long short signed size_t ssize_t unsigned void',
  },
  {
    names: 'java cs csharp dart groovy gradle',
    rules: [...slashes, triple, ...strings, decorator],
    keywords: `${objects} abstract assert async await const def extends final foreach implements import in instanceof interface internal is namespace override package readonly record sealed struct super synchronized throws using var virtual volatile`,
    types: 'bool boolean byte char double float int long short string void',
  },
  {
    names: 'kt kts kotlin scala swift',
    rules: [...slashes, triple, quoted('"'), character, decorator],
    keywords: `${objects} abstract as async await companion def extends extension fun func guard import in init interface internal is let match object override package protocol sealed self struct super suspend throws trait val var when where`,
  },
  {
    names: 'zig odin proto',
    rules: [...slashes, quoted('"'), character, decorator],
    keywords: `${flow} catch comptime const defer enum errdefer fn import in message option package proc pub repeated returns rpc service struct try union var when`,
  },
  {
    names: 'rb rake ruby gemfile rakefile ex exs elixir',
    rules: [toEnd('#'), ...strings, decorator, rule('constant', /(?<![:\w]):\w+/)],
    keywords: 'alias and begin break case class cond def defmodule defp do else elsif end ensure fn for if in module next not or raise require rescue return self then unless until when while with yield',
  },
  {
    names: 'php',
    rules: [...slashes, toEnd('#(?!\\[)'), ...strings, variable],
    keywords: `${objects} abstract as const echo elseif extends final fn foreach function implements instanceof interface match namespace readonly trait use`,
  },
  {
    names: 'sh bash zsh shell console dockerfile makefile justfile mk cmake pl ps1 gitignore',
    rules: [hash, quoted('"'), rule('string', /(?<!\w)'[^'\n]*'/), variable],
    keywords: 'case do done elif else esac exit export fi for function if in local return set then until while ARG CMD COPY ENTRYPOINT ENV FROM RUN WORKDIR',
  },
  {
    names: 'lua',
    rules: [between('comment', '--\\[\\[', '\\]\\]'), toEnd('--'), ...strings],
    keywords: 'and break do else elseif end for function if in local not or repeat return then until while',
  },
  {
    names: 'sql',
    rules: [toEnd('--'), block, ...strings],
    anyCase: true,
    keywords: 'add alter and as begin by case column create default delete distinct drop else end exists foreign from group having if in index insert into is join key left limit not on or order primary references select set table then union unique update values view when where with',
  },
  { names: 'json jsonc json5 jsonl', rules: [...slashes, rule('tag', /"(?:[^"\\\n]|\\.){0,200}"(?=:)/), quoted('"')] },
  { names: 'yml yaml', prose: true, rules: [hash, rule('tag', /(?<!\S)[\w./-]+(?=:(?:\s|$))/), rule('string', /(?<=[:[,-] ?)(?:"[^"\n]*"|'[^'\n]*')/), rule('constant', /(?<=: )(?:true|false|null|[\d.]+)$/)] },
  { names: 'toml ini cfg conf properties tf hcl env', rules: [hash, triple, ...strings, rule('function', /^\[.*\]$/), rule('tag', /(?<!\S)[\w.-]+(?= *=)/)] },
  { names: 'css scss less', rules: [block, ...strings, rule('keyword', /@[\w-]+|!important/), rule('constant', /(?<![\w-])[\w-]+(?=: )|#[\da-fA-F]{3,8}\b/), rule('function', /[.#][A-Za-z][\w-]*/)] },
  { names: 'html htm xml svg vue svelte xaml csproj', prose: true, rules: markup },
  { names: 'md mdx markdown', prose: true, rules: [between('string', '^```', '^```'), rule('heading', /^#{1,6} .*/), rule('constant', /`[^`\n]+`/), rule('string', /(?<=\])\([^()\s]+\)/), rule('meta', /^ *(?:[-*]|\d+\.)(?= )/)] },
  { names: 'diff patch', prose: true, rules: [rule('tag', /^\+.*/), rule('keyword', /^-.*/), rule('function', /^@@.*/)] },
];
