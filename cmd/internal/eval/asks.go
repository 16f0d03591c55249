package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"review/jobs/provider"
	"review/report"
	"review/textdiff"
)

// writeAsks gives each open ask a file that holds its prompt and schema, and
// nothing about its case.
func (e *evaluation) writeAsks(asks []report.Ask) error {
	if e.AskDir == "" || len(asks) == 0 {
		return nil
	}
	if err := os.MkdirAll(e.AskDir, 0o700); err != nil {
		return err
	}
	for _, ask := range asks {
		text := fmt.Sprintf("%s\n\nAnswer with JSON alone, in this schema:\n%s\n", strings.TrimSpace(ask.Prompt), ask.Schema)
		if err := os.WriteFile(filepath.Join(e.AskDir, ask.ID+".md"), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// takeAnswers hands in the answers that lie beside open asks, and reports
// whether there were any. One that is refused leaves its ask open, and is noted in refused.
func (e *evaluation) takeAnswers(asks []report.Ask, refused map[string]bool) (taken bool) {
	if e.AskDir == "" || e.Flags.Fresh { // --fresh would only reopen them
		return false
	}
	for _, ask := range asks {
		file := filepath.Join(e.AskDir, ask.ID+".answer.json")
		raw, err := os.ReadFile(file)
		if err == nil {
			err = provider.Answer(e.store, ask.ID, textdiff.Decode(raw))
		}
		if taken = taken || err == nil; err != nil && !errors.Is(err, fs.ErrNotExist) && !refused[ask.ID] {
			refused[ask.ID] = true
			e.Observer.Notice(file + ": " + err.Error())
		}
	}
	return taken
}
