package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	bolt "go.etcd.io/bbolt"

	"review/gitsrc/gittest"
)

func TestCredentialIsInNoStoreOfTheCache(t *testing.T) {
	token := "ghp_" + "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNbVc"
	p := newMeanProject(t)
	p.withGo()
	p.serve(findsMean)
	p.Commit("Log in with "+token, gittest.Files{
		"go.mod":       "module stats\n\ngo 1.22\n",
		"keys/keys.go": "package keys\n\n// It was " + token + " before.\nconst Live = \"" + token + "\"\n",
	})
	p.Stage(gittest.Files{
		"use.go":    "package stats\n\nimport \"stats/keys\"\n\nfunc Key() string { return keys.Live }\n",
		"bad/a.go":  "package bad\n\nvar N int = \"" + token + "\"\n",
		"a.test.js": "test('logs in as " + token + "', () => {})\n",
	})
	if got := p.whole(); !strings.Contains(fmt.Sprint(got.Findings), "go-build") {
		t.Fatalf("got %+v", got)
	}
	for _, store := range []string{"answers.db", "index.db", "analysis.db"} {
		if values := storedValues(t, filepath.Join(p.home, "cache", store)); values == "" || strings.Contains(values, token) {
			t.Errorf("%s is empty, or holds the credential", store)
		}
	}
}

// storedValues returns all that a store holds, decompressed.
func storedValues(t *testing.T, path string) string {
	t.Helper()
	db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var values []byte
	err = db.View(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("values")).ForEach(func(_, record []byte) (err error) {
			const ageBytes = 8
			values, err = zstd.DecodeTo(values, record[ageBytes:])
			return err
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(values)
}

func TestMinifiedSourceIsReadByLinesAndNamed(t *testing.T) {
	p := newMeanProject(t)
	p.serve(findsMean)
	var minified strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&minified, ";func a%d(b int)int{return b+%d}", i, i)
	}
	p.Stage(gittest.Files{"min.go": "package stats" + minified.String()})
	got := p.whole()
	if expectMeanFinding(t, got); len(got.Uncovered) != 1 || !strings.HasPrefix(got.Uncovered[0].Reason, "minified") {
		t.Errorf("uncovered: %v", got.Uncovered)
	}
}

func TestAMessageOverTheLimitIsRefused(t *testing.T) {
	p := newMeanProject(t)
	writeBelow(t, p.home, "message", strings.Repeat("Pasted.\n", 1<<18))
	if _, stderr, status := p.run("", "--message-file", p.home+"/message"); status != exitFailed || !strings.Contains(stderr, "limit of 1 MiB") {
		t.Errorf("status %d: %s", status, stderr)
	}
}
