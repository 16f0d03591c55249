package evidence

import (
	"strings"
	"testing"
)

func FuzzExpressions(f *testing.F) {
	for _, seed := range []string{"a.b(c, d)[0]?.e<F>(", "x, err := &p.T{a: 1}", "Map<A, List<B>> x = f(g())", "x: Optional[T] = None", ")]>x}", "é.x\n.y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if before, link := cutLastLink(code); !strings.HasPrefix(code, before) || !strings.Contains(code[len(before):], link.name) {
			t.Errorf("cutLastLink = %q, %q", before, link.name)
		}
		if count := countArguments(withoutBrackets(code, ">]")); count > strings.Count(code, ",")+1 {
			t.Errorf("countArguments = %d", count)
		}
		for before, after := range around(code, "x") {
			if assigned, ok := cutAssignment(after); before+"x"+after != code || ok && !strings.HasSuffix(code, assigned) {
				t.Errorf("around = %q, %q", before, after)
			}
			for _, file := range []string{"a.go", "a.java", "a.ts"} {
				if written := writtenType(file, before, after); !strings.Contains(code, written) {
					t.Errorf("writtenType(%s) = %q", file, written)
				}
			}
		}
	})
}
