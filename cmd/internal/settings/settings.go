// Package settings merges what a user may set. From the strongest: flags, the
// environment, the repository's .review folder, the user's config folder.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"review/checks"
	"review/criteria"
	"review/gitsrc"
	"review/jobs/provider"
)

// The limits that apply unless the user sets others.
const (
	DefaultBudget      = 500_000
	DefaultTimeout     = 5 * time.Minute
	DefaultConcurrency = 8
)

// Flags are the choices of one run. A zero value leaves the choice to the
// weaker layers.
type Flags struct {
	Provider, Model    string
	Only, Skip, Accept []string
	Budget             int
	Timeout            time.Duration
	Concurrency        int
	Rules              string // a criteria file or folder
	Trust              bool
	Fresh              bool
	NoVerify           bool
	Deep               bool
}

// Settings are the choices in force.
type Settings struct {
	Flags
	Chain        []provider.Choice
	SemgrepRules string
	Exclude      []string
	// Off are the rules that config files switch off. Naming one in Only
	// switches it on again.
	Off        []string
	Severity   map[string]criteria.Severity
	Thresholds checks.Thresholds
	Criteria   *criteria.Set
	// Named lists the rule ids in config files, for the catalogue to check.
	Named []Name
}

// Name is a rule id and the file that it stands in.
type Name struct{ ID, File string }

// UserDir returns the user's config folder, or "" if there is no home.
func UserDir() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "review")
}

// CacheDir returns the cache folder, as an absolute path.
func CacheDir() (string, error) {
	if dir := os.Getenv("REVIEW_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder: %w; set REVIEW_CACHE_DIR", err)
	}
	return filepath.Join(dir, "review"), nil
}

// Load merges the layers. The repository's are read from tree, which is nil
// outside a repository.
func Load(flags Flags, tree *gitsrc.Tree) (*Settings, error) {
	user, userCriteria, err := readUser()
	if err != nil {
		return nil, err
	}
	var project policy
	var projectCriteria, flagCriteria []criteria.File
	if tree != nil {
		if project, err = readProject(tree); err != nil {
			return nil, err
		}
		if projectCriteria, err = criteria.ReadTree(tree); err != nil {
			return nil, err
		}
	}
	if flags.Rules != "" {
		if flagCriteria, err = criteria.ReadPath(flags.Rules); err != nil {
			return nil, fmt.Errorf("--rules: %w", err)
		}
	}
	s := &Settings{Flags: flags, Chain: user.Chain, SemgrepRules: user.SemgrepRules, Severity: map[string]criteria.Severity{}, Thresholds: checks.Thresholds{}}
	if s.Criteria, err = criteria.Load(userCriteria, projectCriteria, flagCriteria); err != nil {
		return nil, err
	}
	s.chooseModel(provider.Choice{Provider: flags.Provider, Model: flags.Model},
		provider.Choice{Provider: os.Getenv("REVIEW_PROVIDER"), Model: os.Getenv("REVIEW_MODEL")}, user.Choice)
	s.Budget = cmp.Or(flags.Budget, user.Budget, DefaultBudget)
	s.Timeout = cmp.Or(flags.Timeout, time.Duration(user.Timeout), DefaultTimeout)
	serial := 0
	if !slices.Contains([]string{"", "0", "false", "no"}, strings.ToLower(os.Getenv("REVIEW_SERIAL"))) {
		serial = 1
	}
	s.Concurrency = cmp.Or(flags.Concurrency, serial, user.Concurrency, DefaultConcurrency)
	s.Only, s.Skip = IDs(flags.Only...), IDs(flags.Skip...)
	s.Accept = append(IDs(flags.Accept...), IDs(os.Getenv("REVIEW_ACCEPT"))...)
	return s, errors.Join(s.adopt(user.policy, userFile()), s.adopt(project, ProjectFile))
}

// chooseModel takes the strongest provider. A weaker layer's model counts only
// if it was not meant for another provider.
func (s *Settings) chooseModel(layers ...provider.Choice) {
	s.Provider, s.Model = "", ""
	for _, layer := range layers {
		name := strings.ToLower(strings.TrimSpace(layer.Provider))
		if s.Provider = cmp.Or(s.Provider, name); name == "" || name == s.Provider {
			s.Model = cmp.Or(s.Model, strings.TrimSpace(layer.Model))
		}
	}
}

// adopt lays a file's policy over the earlier ones.
func (s *Settings) adopt(p policy, file string) error {
	name := func(id string) string {
		id = strings.ToLower(strings.TrimSpace(id))
		s.Named = append(s.Named, Name{id, file})
		return id
	}
	for _, glob := range slices.Backward(p.Exclude) {
		glob = strings.TrimSpace(glob)
		if err := validGlob(glob); err != nil {
			return fmt.Errorf("%s: exclude: %w", file, err)
		}
		// The last glob decides, and no repository may take back what its user keeps private.
		s.Exclude = slices.Insert(s.Exclude, 0, glob)
	}
	for _, id := range p.Skip {
		s.Off = append(s.Off, name(id))
	}
	for _, id := range slices.Sorted(maps.Keys(p.Severity)) {
		level, err := criteria.ParseSeverity(p.Severity[id])
		if err != nil {
			return fmt.Errorf("%s: severity of %s: %w", file, id, err)
		}
		s.Severity[name(id)] = level
	}
	for _, written := range slices.Sorted(maps.Keys(p.Thresholds)) {
		id := name(written)
		if s.Thresholds[id] == nil {
			s.Thresholds[id] = map[string]float64{}
		}
		for threshold, value := range p.Thresholds[written] {
			s.Thresholds[id][strings.ToLower(threshold)] = value
		}
	}
	return nil
}

// IDs splits lists at commas and spaces, in lower case.
func IDs(lists ...string) []string {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(lists, " "), ",", " ")))
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
