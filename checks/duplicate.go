package checks

import (
	"fmt"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
)

var (
	// Shorter bodies, such as a guard and a call, are alike by idiom.
	sameBodyTokens = &Threshold{Name: "tokens", Default: 40, HigherIsLooser: true}
	// With names blanked, chance resemblance reaches about twice as far.
	sameShapeTokens = &Threshold{Name: "shape-tokens", Default: 80, HigherIsLooser: true}
)

var duplicateBody = &Check{
	Rule: criteria.Rule{
		ID: "duplicate-body", Severity: criteria.MustFix,
		Summary: "A new function repeats the body of another.",
		Detail: "The next fix will reach only one of the two. A copy token for token is must-fix. It is consider where it cannot simply be shared " +
			"(another module or program, both private to different folders, other parameter types, state or names of its own, test support), " +
			"and where names and literals differ. " +
			"Moved code, twins for different platforms, samples, translations and help pages, generated and vendored code, and tests that differ in their data are spared.",
	},
	Thresholds: []*Threshold{sameBodyTokens, sameShapeTokens},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		twinsOf := map[uint64][]index.Ref{}
		// Of several new copies, the first is the original.
		pending := map[declAt]bool{}
		var candidates []index.Ref
		gained := bodiesGained(in)
		for file, decl := range in.newFuncs() {
			if decl.Tokens > 0 && gained[decl.Body] > 0 && float64(decl.Tokens) >= min(in.Threshold(sameBodyTokens), in.Threshold(sameShapeTokens)) && !isSample(file.Path) {
				candidates = append(candidates, file.Ref(decl))
				pending[declAt{file.Path, decl.Start}] = true
			}
		}
		for _, added := range candidates {
			if twinsOf[added.Shape] == nil {
				twinsOf[added.Shape] = in.After.SameShape(added.Decl)
			}
			closest, best := closestTwin(in, added, twinsOf[added.Shape], pending)
			delete(pending, declAt{added.Path, added.Start})
			if best != unrelated {
				findings = append(findings, best.finding(in.File(added.Path), added.Decl, closest))
			}
		}
		return findings
	},
}

func closestTwin(in *Input, added index.Ref, twins []index.Ref, pending map[declAt]bool) (closest index.Ref, best likeness) {
	const most = 50 // of each sort, so that a thousand copies cost no more apiece than a few
	tried := map[bool]int{}
	for _, twin := range twins {
		identical := twin.Body == added.Body
		isItself := twin.Path == added.Path && twin.Start == added.Start
		if tried[identical] == most || isItself || pending[declAt{twin.Path, twin.Start}] {
			continue
		}
		tried[identical]++
		if found := likenessOf(in, added, twin); found > best {
			closest, best = twin, found
		}
	}
	return closest, best
}

type declAt struct {
	path string
	line int
}

// likeness is how one function repeats another, from the least.
type likeness int

const (
	unrelated likeness = iota
	sameShape
	separateCopy
	sharableCopy
)

func (l likeness) finding(file *index.File, decl *outline.Decl, twin index.Ref) report.Finding {
	where := fmt.Sprintf("%s (%s:%d)", twin.Symbol(), twin.Path, twin.Line)
	finding := findingAt(file, decl, fmt.Sprintf("%s repeats the body of %s, token for token", decl.Symbol(), where), "Call one from the other, or move the body to where both can reach it.")
	if l == sameShape {
		finding.Message = fmt.Sprintf("%s is %s with names and literals changed", decl.Symbol(), where)
		finding.Fix = "Make what differs a parameter of one function."
	}
	if l != sharableCopy {
		finding.Severity = criteria.Consider
	}
	return finding
}

func likenessOf(in *Input, added, twin index.Ref) likeness {
	identical := added.Body == twin.Body
	switch {
	case outline.Family(added.Path) != outline.Family(twin.Path) || outline.IsFixture(twin.Path) || isSample(twin.Path) || areBuildVariants(added, twin):
		return unrelated
	case added.Kind == outline.Test || twin.Kind == outline.Test:
		// Another suite has another set-up, and an annotation may bring other data.
		if identical && added.Path == twin.Path && added.Owner == twin.Owner && hasPlainHead(in, added) && hasPlainHead(in, twin) {
			return separateCopy
		}
		return unrelated
	case !identical || float64(added.Tokens) < in.Threshold(sameBodyTokens):
		if float64(added.Tokens) < in.Threshold(sameShapeTokens) || added.Testing || twin.Testing || isMostlyData(added.Decl) || isWording(in, added) {
			return unrelated
		}
		return sameShape
	case added.Testing || twin.Testing || !canShare(in, added, twin):
		return separateCopy
	}
	return sharableCopy
}

func hasPlainHead(in *Input, test index.Ref) bool {
	head := in.After.Lines(test.Path)[test.Start-1]
	return test.Line-test.Start <= 1 && !hasWord(head, " each for parametrize parameterized case ")
}

func isMostlyData(decl *outline.Decl) bool { return 2*decl.Data > decl.End-decl.Start }

// isWording reports whether a function is a translation, or mostly strings, as
// a help page is. Its literals are all that it is for.
func isWording(in *Input, ref index.Ref) bool {
	text := unspaced(sourceOf(in.After.Lines(ref.Path), ref.Decl))
	return outline.IsLocalised(ref.Path) || 2*len(codeShapes().quoted.ReplaceAllString(text, "")) < len(text)
}

// bodiesGained counts the copies of each body that the change adds on balance.
// One that moves out of a function that stays gains none.
func bodiesGained(in *Input) map[uint64]int {
	gained := map[uint64]int{}
	tally := func(o *outline.Outline, step int) {
		for i := 0; o != nil && i < len(o.Decls); i++ {
			gained[o.Decls[i].Body] += step
		}
	}
	for _, file := range in.Files {
		tally(file.Outline, 1)
		tally(file.OldOutline, -1)
	}
	return gained
}
