package transcript

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"review/jobs/provider"
)

// echo answers with the prompt, and fails with the system text if there is one.
type echo struct{ provider.Provider }

func (echo) Ask(_ context.Context, request provider.Request) (reply provider.Reply, err error) {
	if request.System != "" {
		err = errors.New(request.System)
	}
	return provider.Reply{Text: request.Prompt, By: provider.Identity{Provider: "echo"}}, err
}

func TestTranscriptIsRedactedPrivateAndTheRepositorysOwn(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "transcripts")
	recorded := Record(echo{}, dir, "here")
	if len(List(dir, "here")) != 0 {
		t.Fatal("a run that asked nothing left a transcript")
	}
	text := "token ghp_" + "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNbVc"
	if reply, err := recorded.Ask(t.Context(), provider.Request{Job: "tests", System: text, Prompt: text}); reply.Text != text || err == nil {
		t.Fatalf("got %+v, %v", reply, err)
	}
	id := List(dir, "here")[0].ID
	entries, err := Read(dir, "here", id)
	const masked = "token [redacted]"
	if e := entries[0]; err != nil || e.Job != "tests" || e.Provider != "echo" || e.System != masked || e.Prompt != masked || e.Answer != masked || e.Error != masked {
		t.Errorf("got %+v, %v", entries, err)
	}
	if info, err := os.Stat(filepath.Join(dir, id+extension)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	for repository, id := range map[string]string{"elsewhere": id, "here": "../transcripts/" + id} {
		if _, err := Read(dir, repository, id); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s, %s: got %v", repository, id, err)
		}
	}
}

func TestTranscriptsAreBoundedInSizeAndNumber(t *testing.T) {
	dir := t.TempDir()
	ask := func(p provider.Provider, prompt string) {
		if _, err := p.Ask(t.Context(), provider.Request{Prompt: prompt}); err != nil {
			t.Fatal(err)
		}
	}
	for range maxFiles + 5 {
		ask(Record(echo{}, dir, "old"), "small")
	}
	const asks = 40
	recorded := Record(echo{}, dir, "new")
	for range asks {
		ask(recorded, strings.Repeat("é ", maxTextBytes/2))
	}
	id := List(dir, "new")[0].ID
	entries, err := Read(dir, "new", id)
	if err != nil || len(entries) != asks || !entries[0].Clipped || entries[asks-1].Prompt != "" {
		t.Errorf("%d entries, %v", len(entries), err)
	}
	if info, err := os.Stat(filepath.Join(dir, id+extension)); err != nil || info.Size() > maxFileBytes+asks*512 || len(all(dir)) != maxFiles {
		t.Errorf("%d files, the last %v, %v", len(all(dir)), info, err)
	}
}
