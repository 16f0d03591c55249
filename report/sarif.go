package report

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strings"
)

// The part of SARIF 2.1.0 that a review fills.
type (
	sarifLog struct {
		Schema  string      `json:"$schema"`
		Version string      `json:"version"`
		Runs    [1]sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations [1]sarifInvocation `json:"invocations"`
		Results     []sarifResult      `json:"results"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    string           `json:"ruleId"`
		RuleIndex int              `json:"ruleIndex"`
		Level     string           `json:"level"`
		Message   sarifText        `json:"message"`
		Locations [1]sarifLocation `json:"locations"`
		// Fingerprints has the one name that GitHub reads.
		Fingerprints struct {
			ID string `json:"primaryLocationLineHash"`
		} `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int       `json:"startLine"`
				EndLine   int       `json:"endLine,omitempty"`
				Snippet   sarifText `json:"snippet,omitzero"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

func writeSARIF(w io.Writer, r *Report, style Style) error {
	run := sarifRun{Invocations: [1]sarifInvocation{r.sarifInvocation()}, Results: []sarifResult{}}
	rules := []sarifRule{}
	for _, f := range r.forCI() {
		at := slices.IndexFunc(rules, func(rule sarifRule) bool { return rule.ID == f.Rule })
		if at < 0 {
			at, rules = len(rules), append(rules, sarifRuleOf(f.Rule, style))
		}
		result := sarifResult{RuleID: f.Rule, RuleIndex: at, Level: f.levelName("error", "warning", "note"), Message: sarifMessage(f.plain())}
		result.Fingerprints.ID = f.ID
		place := &result.Locations[0].Physical
		// Unescaped, a colon in the first folder would make it a scheme.
		place.Artifact.URI = strings.ReplaceAll((&url.URL{Path: cmp.Or(f.File, repositoryRoot)}).EscapedPath(), ":", "%3A")
		place.Region.StartLine, place.Region.EndLine = max(f.Line, 1), f.EndLine
		if f.Line > 0 && f.EndLine == 0 { // a region's snippet must be all of its text
			place.Region.Snippet.Text = Inert(f.Snippet)
		}
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver.Name, run.Tool.Driver.Rules = "review", rules
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	return WriteJSON(w, sarifLog{schema, "2.1.0", [1]sarifRun{run}}, style.Terminal)
}

// sarifMessage breaks up what a viewer would show as a link.
func sarifMessage(text string) sarifText { return sarifText{strings.ReplaceAll(text, "](", "] (")} }

func sarifRuleOf(id string, style Style) sarifRule {
	summary, detail := id, ""
	if id == incompleteRule {
		summary = "Part of the change was not reviewed."
	} else if style.Explain != nil {
		rule, _ := style.Explain(id)
		summary, detail = cmp.Or(rule.Summary, id), rule.Detail
	}
	title := summary
	if strings.Contains(id, "/") { // viewers title alerts with it, and an analyser has one summary for all
		title = id
	}
	return sarifRule{id, sarifText{title}, sarifText{summary}, sarifText{cmp.Or(detail, summary)}}
}

func (r *Report) sarifInvocation() sarifInvocation {
	invocation := sarifInvocation{Successful: r.Status != Incomplete}
	for _, kind := range r.gapKinds() {
		level := "note"
		if kind.label == "failed" {
			level = "error"
		}
		for _, gap := range kind.gaps {
			text := Inert(kind.label + ": " + gap.Name + ": " + gap.Reason)
			invocation.Notifications = append(invocation.Notifications, sarifNotification{level, sarifMessage(text)})
		}
	}
	return invocation
}
