package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestSyntaxColours(t *testing.T) {
	page := open(t, serve(t, newTopic(t), staticOnly).URL())
	for name, test := range map[string][2]string{
		"a.go":       {"x := `a\n// b` + f('\"') /* c", "string:`a|string:// b`|function:f|string:'\"'|comment:/* c"},
		"A.TSX":      {"if (/[/\"]/.test(a.new)) <p>it's</p>", "keyword:if|string:/[/\"]/|function:test"},
		"python":     {"@d\n'''a\n\n#b''' # c", "meta:@d|string:'''a|string:#b'''|comment:# c"},
		"a.rs":       {"fn f<'a>(s: &'a str)", "keyword:fn|meta:'a|meta:'a|constant:str"},
		"a.c":        {"#include <a.h>\nint n = 0x1F;", "keyword:#include|string:<a.h>|constant:int|constant:0x1F"},
		"Dockerfile": {"RUN a#b $C # d", "keyword:RUN|meta:$C|comment:# d"},
		"a.yml":      {"on: it's 1", "tag:on"},
		"a.sql":      {"SELECT 'a' -- b", "keyword:SELECT|string:'a'|comment:-- b"},
		"notes":      {"if 1", ""},
	} {
		got := run(page, chromedp.Evaluate[string](fmt.Sprintf(`import('./static/js/syntax.js').then(({colour}) => {
			const lines = %q.split('\n');
			return colour(lines, %q).flatMap((parts, i) => parts.map(([start, end, kind]) => kind + ':' + lines[i].slice(start, end))).join('|');
		})`, test[0], name), chromedp.EvalAwaitPromise))
		if got != test[1] {
			t.Errorf("%s: got %s, want %s", name, got, test[1])
		}
	}
	// Every language's rules compile, and none of them captures.
	if faulty := run(page, chromedp.Evaluate[[]string](`import('./static/js/languages.js').then(({languages}) =>
		languages.flatMap(({rules}) => rules.map(([, pattern]) => pattern)).filter((pattern) => new RegExp(pattern + '|').exec('').length > 1))`,
		chromedp.EvalAwaitPromise)); len(faulty) > 0 {
		t.Errorf("these capture: %q", faulty)
	}
}
