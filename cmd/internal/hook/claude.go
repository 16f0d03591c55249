package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/criteria"
	"review/gitsrc"
	"review/report"
)

// ClaudeStanza returns the settings that make Claude Code call Claude before each
// shell command. A crash exits with 2, which there would block every command.
func ClaudeStanza(binary string, flags []string, deadline time.Duration) string {
	const grace = 30 * time.Second // for git and the checks, which no deadline cuts short
	var command strings.Builder
	_ = report.WriteJSON(&command, commandLine(binary, append([]string{"hook", "claude"}, flags...))+" || exit 1", false) // cannot fail
	return fmt.Sprintf(`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
  {"type": "command", "command": %s, "timeout": %d}
]}]}}`, strings.TrimSpace(command.String()), int((deadline + grace).Seconds()))
}

// toolUse is what Claude Code sends before it uses a tool.
type toolUse struct {
	Dir   string `json:"cwd"`
	Tool  string `json:"tool_name"`
	Input struct {
		Command string `json:"command"`
	} `json:"tool_input"`
}

// decision is the reply. Leaving Permission empty leaves the command to the
// user's own permission rules, which "allow" would bypass.
type decision struct {
	Event      string `json:"hookEventName"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
}

// Claude speaks Claude Code's PreToolUse protocol. It reviews what the command
// would commit, and is silent about any other command.
func Claude(ctx context.Context, in io.Reader, out io.Writer, flags settings.Flags) error {
	var use toolUse
	if err := json.NewDecoder(in).Decode(&use); err != nil {
		return fmt.Errorf("stdin is not a PreToolUse event of Claude Code's: %w", err)
	}
	if use.Tool != "Bash" {
		return nil
	}
	var reply decision
	for _, commit := range commitsIn(use.Input.Command, use.Dir) {
		if next := judge(ctx, commit, flags); next.Permission != "" || reply.Permission == "" && next.Context != "" {
			reply = next
		}
		if reply.Permission == "deny" {
			break
		}
	}
	if reply == (decision{}) {
		return nil
	}
	reply.Event = "PreToolUse"
	return report.WriteJSON(out, map[string]decision{"hookSpecificOutput": reply}, false)
}

func judge(ctx context.Context, commit plannedCommit, flags settings.Flags) decision {
	outcome, err := pipeline.Review(ctx, pipeline.Request{Dir: commit.dir, Change: gitsrc.Spec{Plan: &commit.Plan}, Flags: flags})
	if err != nil {
		return decision{Context: "review could not run, so this commit was not reviewed: " + err.Error()}
	}
	r := outcome.Report
	if len(r.Findings) == 0 && r.Status != report.Incomplete {
		return decision{}
	}
	var text strings.Builder
	_ = report.Text.Write(&text, r, report.Style{}) // cannot fail
	blocking := r.IDsAtLeast(criteria.MustFix)
	accepted := settings.IDs(commit.accept)
	refused := slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
		return f.Severity == criteria.MustFix && !outcome.Catalogue.Selects(accepted, f)
	})
	switch {
	case refused:
		return decision{Permission: "deny", Reason: text.String() + "\nreview blocked this command, and no part of it ran. Fix the must-fix findings, then stage and commit again. " +
			"If one is wrong, ask the user: only they may accept it, with REVIEW_ACCEPT=" + strings.Join(blocking, ",") + " before `git commit`."}
	case len(blocking) > 0: // the agent wrote the acceptance, so a person confirms it
		return decision{Permission: "ask", Reason: "This commit accepts must-fix findings:\n" + text.String()}
	}
	return decision{Context: "review did not block this commit, but reports:\n" + text.String()}
}
