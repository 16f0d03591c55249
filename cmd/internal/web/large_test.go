package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"review/cmd/internal/comments"
	"review/gitsrc"
	"review/gitsrc/gittest"
)

// largeBranch has 500 files and 50,000 changed lines. It has a comment in each
// file, written one commit ago, so that every one must be followed.
func largeBranch(t testing.TB) *gittest.Repo {
	version := func(header, callee string) gittest.Files {
		files := gittest.Files{}
		for file := range 500 {
			var text strings.Builder
			text.WriteString(header)
			for step := range 10 {
				fmt.Fprintf(&text, "// Step %d of part %d.\nexport function step%d(input) {\n  let total = %d;\n", step, file, step, file)
				for line := range 5 {
					fmt.Fprintf(&text, "  total += %s(input.field%d, \"part %d\", %d);\n", callee, line, file, step)
				}
				fmt.Fprintf(&text, "  if (total < 0) {\n    throw new Error(\"step %d\");\n  }\n  return total;\n}\n\n", step)
			}
			files[fmt.Sprintf("src/area%02d/part%03d.js", file/20, file)] = text.String()
		}
		return files
	}
	repo := gittest.New(t)
	repo.Commit("Start", version("", "measure"))
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Weigh the fields", version("// A draft.\n", "weigh"))
	change := repo.Resolve(gitsrc.Spec{Base: "main"})
	for _, file := range change.Files {
		draft := comments.Draft{File: file.Path, Line: 19, EndLine: 21, Body: "Does `weigh` accept a **missing** field?"}
		if _, err := comments.StoreIn(change.Repo.CommonDir).Add("topic", change, draft); err != nil {
			t.Fatal(err)
		}
	}
	repo.Commit("Drop the header", version("", "weigh"))
	return repo
}

// scrolling scrolls 100 pixels a frame for 600 frames, and returns the frames'
// median and 99th percentile in milliseconds, and how many showed an empty file.
const scrolling = `(async () => {
	const scroller = document.getElementById('scroller'), times = [];
	let blank = 0;
	for (let last = await new Promise(requestAnimationFrame); times.length < 600;) {
		scroller.scrollTop += 100;
		const now = await new Promise(requestAnimationFrame);
		times.push(now - last);
		last = now;
		blank += document.elementFromPoint(800, 600).matches('.body:empty');
	}
	times.sort((a, b) => a - b);
	return [times[300], times[594], blank];
})()`

// BenchmarkLargeBranch times the page from navigation until the frame that
// shows the first file and its comment, with a new server each time. It then
// scrolls. Run it with -benchtime 5x.
func BenchmarkLargeBranch(b *testing.B) {
	repo := largeBranch(b)
	var first, median, slowest, blank float64
	for b.Loop() {
		page := open(b, serve(b, repo, staticOnly).URL())
		page.sees(".row + .notes .thread", "missing")
		first += run(page, chromedp.Evaluate[float64]("new Promise(requestAnimationFrame).then(() => performance.now())", chromedp.EvalAwaitPromise))
		frames := run(page, chromedp.Evaluate[[3]float64](scrolling, chromedp.EvalAwaitPromise))
		median, slowest, blank = median+frames[0], slowest+frames[1], blank+frames[2]
		page.sees("#toolbar", "+25,000−25,000")
		page.sees(".panel", "500 comments")
		page.do(chromedp.Navigate("about:blank"))
	}
	b.ReportMetric(0, "ns/op")
	for unit, total := range map[string]float64{"first-file-ms": first, "median-frame-ms": median, "p99-frame-ms": slowest, "blank-frames": blank} {
		b.ReportMetric(total/float64(b.N), unit)
	}
}
