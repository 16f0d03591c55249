package jobs

import (
	"strings"
	"testing"

	"review/criteria"
	"review/gitsrc/gittest"
	"review/jobs/answer"
	"review/jobs/evidence"
	"review/jobs/provider/providertest"
)

// verifying returns the prompt of the latest review's request to verify.
func (r *rig) verifying() string {
	r.t.Helper()
	for _, request := range r.sent {
		if request.Verifies() {
			return request.Prompt
		}
	}
	r.t.Fatal("nothing was verified")
	return ""
}

const (
	fetcher = "package shop\n\nfunc Fetch(url string) error {\n\treturn retry(func() error { return connect().Get(url) })\n}\n"
	dialer  = "package shop\n\nfunc connect() *Client {\n\treturn &Client{options: clientOptions()}\n}\n"
	options = "package shop\n\nfunc clientOptions() Options {\n\treturn Options{Retries: 0}\n}\n\nfunc removed() int {\n\treturn 41\n}\n"
)

// retryRig drops a retry, and has a finding blame a function two calls away.
func retryRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, gittest.Files{"fetch.go": fetcher, "dial.go": dialer, "options.go": options}, criteria.Defects)
	r.Stage(gittest.Files{"fetch.go": strings.Replace(fetcher, "retry(func() error { return connect().Get(url) })", "connect().Get(url)", 1)})
	lost := bug("return connect().Get(url)")
	lost.Message = "The retry is removed, and clientOptions sets none for connect() to use."
	r.script = spotting(lost)
	r.wantFindings(r.review().Findings, "fetch.go:4 must-fix wrong-logic verified")
	return r
}

func TestTheVerifierReadsWhatAFindingNames(t *testing.T) {
	r := retryRig(t)
	if strings.Contains(r.shown(), "Retries: 0") {
		t.Fatal("the finder was shown it, so this tests nothing")
	}
	for text, want := range map[string]int{"Retries: 0": 1, "func connect()": 1, "return 41": 0} {
		if got := strings.Count(r.verifying(), text); got != want {
			t.Errorf("%q is shown %d times, want %d:\n%s", text, got, want, r.verifying())
		}
	}
}

func TestAFixInWhatAFindingNamesReopensIt(t *testing.T) {
	r := retryRig(t)
	r.script = providertest.Clean
	r.Stage(gittest.Files{"options.go": "// Copyright the authors.\n\n" + strings.Replace(options, "41", "42", 1)})
	r.wantFindings(r.review().Findings, "fetch.go:4 must-fix wrong-logic verified")
	r.Stage(gittest.Files{"options.go": strings.Replace(options, "Retries: 0", "Retries: 3", 1)})
	r.wantFindings(r.review().Findings)
}

func TestUndoingAFixBringsTheFindingBack(t *testing.T) {
	r := retryRig(t)
	spots, asked := r.script, 0
	r.script = func(request providertest.Request) providertest.Response {
		asked++
		return providertest.Clean(request)
	}
	fixed := gittest.Files{"options.go": strings.Replace(options, "Retries: 0", "Retries: 3", 1)}
	r.Stage(fixed)
	r.wantFindings(r.review().Findings)
	once := asked
	r.Stage(gittest.Files{"options.go": options})
	r.wantFindings(r.review().Findings, "fetch.go:4 must-fix wrong-logic verified")
	r.Stage(fixed)
	if r.wantFindings(r.review().Findings); asked != once {
		t.Errorf("%d requests were sent for states that had answers", asked-once)
	}
	r.script = spots // the clean answer was about one fix, and not about any edit
	r.Stage(gittest.Files{"options.go": strings.Replace(options, "Retries: 0", "Retries: -1", 1)})
	r.wantFindings(r.review().Findings, "fetch.go:4 must-fix wrong-logic verified")
}

func TestAFindingCannotNameItsWayToAnExcludedFileOrASecret(t *testing.T) {
	const password = "hunter2-Zq81xKp0"
	r := newRig(t, gittest.Files{
		"fetch.go":   fetcher,
		"private.go": "package shop\n\nfunc pricingFormula() int {\n\treturn 7331\n}\n",
		".env.go":    "package shop\n\nfunc localSettings() int {\n\treturn 7331\n}\n",
		"login.go":   "package shop\n\nfunc adminLogin() string {\n\tpassword := \"" + password + "\"\n\treturn password\n}\n",
	}, criteria.Defects)
	r.options.Exclude = []string{"private.go"}
	r.Stage(gittest.Files{"fetch.go": strings.Replace(fetcher, "Get(url)", "Post(url)", 1)})
	prying := bug("Post(url)")
	prying.Message = "See pricingFormula, localSettings and adminLogin."
	r.script = spotting(prying)
	r.review()
	if prompt := r.verifying(); !strings.Contains(prompt, "func adminLogin()") || strings.Contains(prompt, password) || strings.Contains(prompt, "7331") {
		t.Errorf("the verifier was sent:\n%s", prompt)
	}
}

func TestAClaimIsVerifiedWithTheRestOfItsFunction(t *testing.T) {
	r := newRig(t, gittest.Files{"README.md": "Digits.\n"}, criteria.Claims)
	r.Stage(gittest.Files{"digit.go": `package shop

func digit(c byte) bool {
	// Anything outside the range is refused at once.
	if c < 48 || c > 57 {
		return false
	}

	// The escape character is allowed here too.
	return true
}

func other() int {
	// Callers rely on this being the smallest prime.
	return 2
}
`})
	r.script = spotting(answer.Finding{Rule: "stale", Quote: "The escape character is allowed", Message: "The condition above refuses it."})
	r.review()
	if prompt := r.verifying(); !strings.Contains(prompt, "c < 48") || strings.Contains(prompt, "smallest prime") {
		t.Errorf("the verifier was sent:\n%s", prompt)
	}
}

func TestANameIsFoundInTextWithNoSpaces(t *testing.T) {
	r := newRig(t, gittest.Files{"options.go": options}, criteria.Defects)
	r.Stage(gittest.Files{"fetch.go": fetcher})
	named := evidence.Of(r.change(), nil).Named(evidence.Excerpt{Path: "fetch.go"}, "因为clientOptions没有重试。")
	if len(named) != 1 || named[0].Symbol != "clientOptions" {
		t.Errorf("Named = %v", named)
	}
}

func TestANameInSuchAScriptIsFoundInBackticks(t *testing.T) {
	r := newRig(t, gittest.Files{"load.go": "package shop\n\nfunc 加载() int {\n\treturn 0\n}\n"}, criteria.Defects)
	r.Stage(gittest.Files{"fetch.go": fetcher})
	named := evidence.Of(r.change(), nil).Named(evidence.Excerpt{Path: "fetch.go"}, "因为`加载`没有重试。")
	if len(named) != 1 || named[0].Symbol != "加载" {
		t.Errorf("Named = %v", named)
	}
}

func TestALongNamedFunctionKeepsTheLinesThatTheChangeAdds(t *testing.T) {
	long := func(retries string) gittest.Files {
		return gittest.Files{"options.go": "package shop\n\nfunc tune(o *Options) {\n" + strings.Repeat("\tstep()\n", 80) + "\to.Retries = " + retries + "\n\tstep()\n}\n"}
	}
	base := long("0")
	base["fetch.go"] = fetcher
	r := newRig(t, base, criteria.Defects)
	r.Stage(long("3"))
	named := evidence.Of(r.change(), nil).Named(evidence.Excerpt{Path: "fetch.go"}, "`tune` allows it no retry.")
	if len(named) != 1 || !strings.Contains(named[0].Render("context", false), "~\n|\to.Retries = 3\n~") {
		t.Errorf("the fix is not shown: %v", named)
	}
}

func TestAFindingsWordsChooseAmongOverloads(t *testing.T) {
	delegate := "class Delegate {\n"
	for label, body := range map[string]string{"didFinish": "unrelated()", "didFail": "unrelated()", "willCache": "forward(41)"} {
		delegate += "  func urlSession(" + label + " task: Task) {\n    " + body + "\n  }\n"
	}
	r := newRig(t, gittest.Files{"Delegate.swift": delegate + "}\n", "Start.swift": "func start() {\n  listen(1)\n}\n"}, criteria.Defects)
	r.Stage(gittest.Files{"Start.swift": "func start() {\n  listen(0)\n}\n"})
	lost := bug("listen(0)")
	lost.Message = "Delegate.urlSession(willCache:) is no longer called."
	r.script = spotting(lost)
	r.review()
	if shown := r.verifying(); !strings.Contains(shown, "forward(41)") || strings.Contains(shown, "unrelated") {
		t.Errorf("the verifier is shown:\n%s", shown)
	}
}
