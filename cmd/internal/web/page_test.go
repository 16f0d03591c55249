package web

import (
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"review/cmd/internal/comments"
	"review/gitsrc/gittest"
)

// write types into the editor that has the focus, and saves.
func (p tab) write(text string) {
	p.t.Helper()
	p.until("document.activeElement.matches('textarea')")
	p.press(text)
	p.press(kb.Enter, kb.ModifierCtrl)
	p.lacks(".editor")
}

func TestACommentIsFollowedAnsweredAndExported(t *testing.T) {
	repo := newTopic(t)
	agent := serve(t, repo, staticOnly)
	page := open(t, agent.TicketURL())
	page.settled()

	page.drag(`[data-new="42"] .number`, `[data-new="43"] .number`)
	page.click(`.editor [data-value=bug]`)
	page.write("Blank names are **valid**.")
	page.sees(`[data-new="43"] + .notes .thread`, "lines 42–43")
	page.sees(".thread .markdown strong", "valid")

	repo.Git("switch", "-q", "main")
	repo.Commit("Import", gittest.Files{"app.py": "import os\nimport sys\n" + numbered("limit", 40)})
	repo.Git("rebase", "-q", "main", "topic")
	page.sees(`[data-new="45"] + .notes .thread[data-state=moved]`, "lines 44–45")

	// The agent's reply arrives while the person is in the middle of their own.
	page.settled()
	page.click(".thread .reply")
	page.press("Thank")
	call[comments.Comment](agent, "POST", "comments/1/replies", `{"body": "I will allow them."}`)
	page.sees(".thread .post", "I will allow them.")
	page.write("s.")

	page.click("#export")
	page.sees("#exported", "Comment 1")
	wantAll(t, run(page, chromedp.TextContent(chromedp.CSS("#exported"))),
		"bug at `app.py:44-45`", "```py\n    if not name:\n        raise ValueError(\"no name\")\n```",
		"> Blank names are **valid**.", "`agent` wrote:\n> I will allow them.", "`reviewer` wrote:\n> Thanks.")
	page.press(kb.Escape)

	repo.Commit("Allow blank names", gittest.Files{"app.py": "import os\nimport sys\n" + numbered("limit", 40) + "def greet(name):\n    return name\n"})
	page.sees(".thread[data-state=outdated] .snippet", "raise ValueError")
	call[comments.Comment](agent, "PATCH", "comments/1", `{"resolved": true}`)
	page.sees(".thread .badge", "resolved")
}

func TestADraftHoldsTheCodeStill(t *testing.T) {
	repo := newTopic(t)
	page := open(t, serve(t, repo, staticOnly).URL())
	page.settled()
	page.click(`[data-new="41"] .number`)
	page.press("Ren")
	repo.Commit("Import", gittest.Files{"app.py": "import os\n" + numbered("limit", 40) + greeter})
	page.sees("#banner", "The code has changed")
	page.write("ame this.")
	page.sees(`[data-new="42"] + .notes .thread`, "Rename this.")
}

func TestTheReadersPlaceHoldsWhenACommentArrivesAbove(t *testing.T) {
	repo := newTopic(t)
	repo.Commit("Add the rows", gittest.Files{"rows.py": numbered("row", 400)})
	agent := serve(t, repo, staticOnly)
	page := open(t, agent.URL())
	page.settled()
	const top = `document.querySelector('[data-path="rows.py"] [data-new="200"]').getBoundingClientRect().top`
	page.until(`document.querySelector('[data-path="rows.py"] [data-new="200"]')`)
	run(page, chromedp.Evaluate[float64](`document.getElementById('scroller').scrollTop = `+top+` - 400`))
	page.sees(`[data-path="rows.py"] [data-new="200"]`, "")
	before := run(page, chromedp.Evaluate[float64](top))
	call[comments.Comment](agent, "POST", "comments", `{"file": "app.py", "line": 41, "body": "Look."}`)
	call[comments.Comment](agent, "POST", "comments", `{"file": "rows.py", "line": 170, "body": "And here."}`)
	page.until(`document.getElementById('comment-2')`)
	if after := run(page, chromedp.Evaluate[float64](top)); math.Abs(after-before) > 1 {
		t.Errorf("line 200 went from %v to %v", before, after)
	}
}

func TestReadingWithTheKeyboard(t *testing.T) {
	repo := newTopic(t)
	repo.Commit("More", gittest.Files{
		"app.py": strings.Replace(numbered("limit", 40), "limit_2 = 2", "limit_2 = 200", 1) + greeter,
		"big.py": numbered("row", 900), "untouched.txt": "", "was/untouched.txt": "private\n",
	})
	page := open(t, serve(t, repo, staticOnly).URL())
	page.settled()
	page.sees(`[data-path="was/untouched.txt"]`, "Renamed")
	page.sees(`[data-new="2"] mark`, "200")
	page.sees(`[data-new="41"] .t-keyword`, "def")
	page.sees(`[data-new="43"] .t-string`, `"no name"`)

	page.lacks(`[data-new="20"]`)
	page.click(".gap .expanders button")
	page.sees(`[data-new="20"]`, "limit_20")

	page.press("s")
	page.sees(`.split [data-old="2"][data-new="2"]`, "limit_2 = 2limit_2 = 200")
	page.click(`[data-old="2"] .number`)
	page.write("Why?")
	page.sees(".columns > :first-child .thread", "old line 2")

	page.shortcut("/")
	page.press("app" + kb.Enter)
	page.lacks(`[data-path="big.py"]`)
	page.sees(`[data-new="1"]`, "limit_1")
	page.press("l" + kb.ArrowDown + kb.ArrowDown)
	page.press(kb.ArrowDown, kb.ModifierShift)
	page.shortcut("c")
	page.write("Both.")
	page.sees(".thread", "lines 3–4")
	page.press("n")
	page.until("document.activeElement.id === 'comment-1'")
	page.press("x")
	page.sees("#comment-1", "resolved")

	page.shortcut("/")
	page.press(kb.Backspace + kb.Enter)
	page.sees(".leaf[aria-current]", "untouched.txt")
	page.press("jj")
	page.sees(".leaf[aria-current]", "big.py")
	page.click(`[data-path="big.py"] .notice button`)
	page.sees(`[data-path="big.py"] [data-new="1"]`, "row_1")
}

func TestTicksSummaryAndSelectionAreResumed(t *testing.T) {
	repo := newTopic(t)
	repo.Write(gittest.Files{"new.txt": "untracked\n"})
	page := open(t, serve(t, repo, staticOnly).URL())
	page.choose("#scope", "uncommitted")
	page.sees(`[data-path="new.txt"] .row`, "untracked")
	page.settled()
	page.click(".summary .reply")
	page.write("Nearly there.")
	page.click(".tick")
	page.sees("#toolbar", "1 reviewed")
	page.lacks(".row")

	page = open(t, serve(t, repo, staticOnly).URL())
	page.sees(".summary", "Nearly there.")
	page.sees(".leaf.reviewed", "new.txt")
	repo.Write(gittest.Files{"new.txt": "edited\n"})
	page.sees("#toolbar", "0 reviewed")
	page.sees(".row", "edited")
}

func TestMarkupInCodeNamesImagesAndCommentsStaysText(t *testing.T) {
	const markup = `<img src=x onerror=console.log('ran')>`
	repo := newTopic(t)
	repo.Git("switch", "-qc", "<b>bold")
	repo.Commit(markup, gittest.Files{
		markup + ".html": markup + "\u202e\n",
		"logo.svg":       `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="console.log('ran')"><script>console.log('ran')</script></svg>`,
	})
	c := serve(t, repo, staticOnly)
	call[comments.Comment](c, "POST", "comments",
		`{"file": "app.py", "author": "`+markup+`", "body": "a `+markup+` [link](javascript:console.log('ran')) ![](`+c.URL()+`missing.png)\n\n<script>console.log('ran')</script>"}`)
	page := open(t, c.URL())
	page.sees("#branch", "<b>bold")
	page.sees(".leaf", markup)
	page.sees(".row", markup+"U+202E")
	page.sees(".post strong", markup)
	page.sees(".markdown", "<script>")
	page.sees(".images figcaption", "40 × 30")
	page.lacks(`b, .thread img, .row img, a[href^=javascript]`)
	header := c.send("GET", c.URL()+"api/image?path=logo.svg", "").header
	wantAll(t, header.Get("Content-Security-Policy")+header.Get("Content-Disposition"), "sandbox", "attachment")
}
