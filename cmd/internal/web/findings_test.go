package web

import (
	"strings"
	"testing"

	"review/cmd/internal/settings"
	"review/gitsrc/gittest"
	"review/jobs/provider/providertest"
)

// twoDoubts finds two defects, and on a second reading keeps only the first.
func twoDoubts(request providertest.Request) providertest.Response {
	if request.Verifies() {
		return providertest.Response{Text: `{"verdicts": [{"finding": 1, "holds": true, "reason": "It does."},
			{"finding": 2, "holds": false, "reason": "The guard above rules that out."}]}`}
	}
	return providertest.Response{Text: `{"findings": [
		{"rule": "wrong-logic", "severity": "must-fix", "file": "app.py", "line": 42, "quote": "if not name:", "message": "A name of <b>spaces</b> passes.", "fix": "Strip it first."},
		{"rule": "nil-or-bounds", "severity": "must-fix", "file": "app.py", "line": 44, "quote": "return \"Hello, \" + name", "message": "The name may be None.", "fix": "Check it."}]}`}
}

func withModel(t *testing.T, script providertest.Script) (*providertest.Server, settings.Flags) {
	model := providertest.Start(script)
	t.Cleanup(model.Close)
	for _, variable := range model.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	t.Setenv("REVIEW_CACHE_DIR", t.TempDir())
	return model, settings.Flags{Provider: "openai", Model: "test", Only: []string{"defects"}}
}

func TestOnlyTheButtonSpendsTokens(t *testing.T) {
	model, flags := withModel(t, twoDoubts)
	c := serve(t, newTopic(t), flags)
	page := open(t, c.URL())
	page.sees(".panel", "run the model jobs to read the rest")
	wantAll(t, c.send("GET", c.URL()+"api/export", "").body, "0 findings", "The review is incomplete.")
	if asked := len(model.Requests()); asked > 0 {
		t.Fatalf("opening the page and exporting made %d requests", asked)
	}

	page.click("#run")
	page.sees(".panel", "Machine review complete")
	for _, text := range []string{"must-fix", "wrong-logic", "A name of <b>spaces</b> passes.", "Strip it first."} {
		page.sees(`[data-new="42"] + .notes .finding:has(.badge.good)`, text)
	}
	page.sees(`[data-new="44"] + .notes [data-kind=retracted]`, "The guard above rules that out.")
	page.click("#filter-retracted")
	page.lacks("[data-kind=retracted]")
	page.choose("#rule", "nil-or-bounds")
	page.lacks(".finding")

	page.click(`.tabs [href="#transcript"]`)
	page.click("#transcript-view summary")
	page.sees(".exchange", "def greet(name):")
	page.sees(".exchange", "Strip it first.")

	asked := len(model.Requests())
	open(t, c.URL()).sees(".finding", "wrong-logic")
	wantAll(t, c.send("GET", c.URL()+"api/export", "").body, "must-fix `wrong-logic` at `app.py:42`", "> Fix: Strip it first.")
	if again := len(model.Requests()); again != asked {
		t.Errorf("replaying made %d requests", again-asked)
	}
}

func TestDismissalsUnreadFilesAndBenchAreShown(t *testing.T) {
	repo := newTopic(t)
	const conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"
	repo.Commit("Add the notes on merging", gittest.Files{"data.bin": "\x00", "merge.cfg": conflict})
	repo.Commit("Explain the sample", gittest.Files{"merge.cfg": "# review:ignore conflict-marker it is a sample\n" + conflict})
	page := open(t, serve(t, repo, staticOnly).URL())
	page.sees("[data-kind=dismissed]", "it is a sample")
	page.click("#fold-gaps")
	page.sees(".gaps tr", "data.binbinary")

	page.click(`.tabs [href="#bench"]`)
	page.sees(".chart summary", "conflict-marker25.0%")
	page.click("[data-rule=conflict-marker]")
	page.sees(".firings", "Add the notes on merging")
}
