package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"

	"review/textdiff"
)

// Target is the pull request to post to.
type Target struct {
	API        string
	Repository string // owner/name
	Number     int
	// Commit is the commit that was reviewed. If empty, it is the pull request's head.
	Commit string
	Token  string
}

// Complete fills what is unset from the variables of GitHub Actions, and says
// what is still missing.
func (t *Target) Complete() error {
	env := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	t.API = strings.TrimSuffix(cmp.Or(t.API, env("GITHUB_API_URL"), "https://api.github.com"), "/")
	t.Repository = cmp.Or(t.Repository, env("GITHUB_REPOSITORY"))
	t.Token = cmp.Or(t.Token, env("GITHUB_TOKEN"), env("GH_TOKEN"))
	if file := env("GITHUB_EVENT_PATH"); file != "" {
		if err := t.readEvent(file); err != nil && t.Number == 0 {
			return fmt.Errorf("GITHUB_EVENT_PATH: %w", err)
		}
	}
	api, err := url.Parse(t.API)
	switch {
	case err != nil || api.Host == "" || api.Scheme != "https" && api.Scheme != "http":
		return fmt.Errorf("%q is not the address of an API", t.API)
	case !regexp.MustCompile(`^\w[\w.-]*/[\w.-]*\w[\w.-]*$`).MatchString(t.Repository):
		return fmt.Errorf("give the repository as OWNER/NAME with --repo or GITHUB_REPOSITORY, not %q", t.Repository)
	case t.Number < 1:
		return errors.New("no pull request: give its number with --pr, or run on a pull_request event")
	case !regexp.MustCompile(`^[0-9a-f]*$`).MatchString(t.Commit):
		return fmt.Errorf("--commit takes a commit's id, not %q", t.Commit)
	case t.Token == "":
		return errors.New("no token: set GITHUB_TOKEN")
	}
	return nil
}

type pullRequest struct {
	Number int
	Head   struct{ SHA string }
}

func (t *Target) readEvent(file string) error {
	raw, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var event struct {
		Number      int
		PullRequest pullRequest `json:"pull_request"`
		Issue       pullRequest // of a comment on a pull request
	}
	if err := json.Unmarshal([]byte(textdiff.Decode(raw)), &event); err != nil {
		return err
	}
	number := cmp.Or(event.PullRequest.Number, event.Number, event.Issue.Number)
	if t.Number = cmp.Or(t.Number, number); t.Number == number {
		t.Commit = cmp.Or(t.Commit, event.PullRequest.Head.SHA)
	}
	return nil
}
