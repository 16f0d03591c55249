package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"review/checks"
	"review/criteria"
	"review/gitsrc"
	"review/jobs/provider"
	"review/textdiff"
)

// ProjectFile is the repository's config file.
const ProjectFile = checks.PolicyFile

type policy = checks.Policy

// userConfig is what the user's own file may set.
type userConfig struct {
	policy
	provider.Choice
	Chain        []provider.Choice `toml:"chain"`
	Budget       int               `toml:"budget"`
	Timeout      Duration          `toml:"timeout"`
	Concurrency  int               `toml:"concurrency"`
	SemgrepRules string            `toml:"semgrep_rules"`
}

var (
	policyKeys = []string{"exclude", "skip", "severity", "thresholds"}
	userKeys   = []string{"provider", "model", "chain", "budget", "timeout", "concurrency", "semgrep_rules"}
)

// Duration reads "90s", "5m", or a bare number of seconds.
type Duration time.Duration

// UnmarshalText refuses a duration that is not positive.
func (d *Duration) UnmarshalText(text []byte) error {
	written := strings.TrimSpace(string(text))
	if _, err := strconv.ParseFloat(written, 64); err == nil {
		written += "s"
	}
	parsed, err := time.ParseDuration(written)
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a time such as 90s or 5m", text)
	}
	*d = Duration(parsed)
	return nil
}

func userFile() string { return filepath.Join(UserDir(), "config.toml") }

func readUser() (config userConfig, rules []criteria.File, err error) {
	if UserDir() == "" {
		return config, nil, nil
	}
	raw, err := os.ReadFile(userFile())
	if err = unlessMissing(err); err != nil {
		return config, nil, err
	}
	if err = decode(userFile(), raw, &config, slices.Concat(policyKeys, userKeys)); err != nil {
		return config, nil, err
	}
	if config.Budget < 0 || config.Concurrency < 0 {
		return config, nil, fmt.Errorf("%s: budget and concurrency must be positive", userFile())
	}
	rules, err = criteria.ReadPath(filepath.Join(UserDir(), "criteria"))
	return config, rules, unlessMissing(err)
}

func readProject(tree *gitsrc.Tree) (config policy, err error) {
	entry, err := tree.Entry(ProjectFile)
	if err != nil || entry.Mode == gitsrc.Absent {
		return config, err
	}
	if !entry.Mode.IsFile() {
		return config, fmt.Errorf("%s is a link, and links are not followed", ProjectFile)
	}
	raw, err := tree.Read(ProjectFile)
	if err != nil {
		return config, err
	}
	return config, decode(ProjectFile, raw, &config, policyKeys)
}

func decode[T any](file string, raw []byte, into *T, keys []string) error {
	if len(raw) == 0 {
		return nil
	}
	err := toml.NewDecoder(strings.NewReader(textdiff.Decode(raw))).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		path := unknown.Errors[0].Key()
		key := path[len(path)-1]
		if len(path) == 1 && !slices.Contains(keys, userKeys[0]) && (slices.Contains(userKeys, strings.ToLower(key)) || isAboutRunning(key)) {
			return fmt.Errorf("%s:%d: %q is refused: a repository may set only %s", file, line, key, strings.Join(policyKeys, ", "))
		}
		return fmt.Errorf("%s:%d: %w", file, line, Unknown("key", key, keys))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("%s:%d: %s", file, line, strings.TrimPrefix(malformed.Error(), "toml: "))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// isAboutRunning spots keys for which the nearest policy key would be no help.
func isAboutRunning(key string) bool {
	return textdiff.HoldsAny(key, "command", "url", "endpoint", "trust", "path", "dir")
}

// Unknown is the error for a word that is none of the known ones. It names the
// nearest.
func Unknown(kind, word string, known []string) error {
	distance := func(candidate string) int {
		edits := levenshtein.ComputeDistance(strings.ToLower(word), candidate)
		if len(word) > 3 && strings.Contains(candidate, strings.ToLower(word)) {
			return min(edits, 2) // a part of a long id is as good as a typo
		}
		return edits
	}
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", kind, word)
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	return fmt.Errorf("unknown %s %q: did you mean %q?", kind, word, nearest)
}

func validGlob(glob string) error {
	if slices.Contains(strings.Split(glob, "/"), "..") {
		return fmt.Errorf("%q is refused: it is outside the repository", glob)
	}
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a glob", glob)
	}
	return nil
}

// SaveProvider records the user's choice, and returns the file that holds it.
// The line goes first, as a key after a table would belong to that table.
func SaveProvider(name string) (string, error) {
	if UserDir() == "" {
		return "", errors.New("there is no config folder: HOME is not set")
	}
	raw, err := os.ReadFile(userFile())
	if err = errors.Join(unlessMissing(err), os.MkdirAll(UserDir(), 0o755)); err != nil {
		return "", err
	}
	return userFile(), os.WriteFile(userFile(), fmt.Appendf(nil, "provider = %q\n%s", name, textdiff.Decode(raw)), 0o644)
}
