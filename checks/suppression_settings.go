package checks

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"review/criteria"
	"review/gitsrc"
)

// PolicyFile is the repository's config file.
const PolicyFile = ".review/config.toml"

const (
	criteriaFolder  = ".review/criteria"
	staticcheckFile = "staticcheck.conf"
)

// Policy is all that a repository may set. Nothing in it can run a command,
// reach a server or read a file.
type Policy struct {
	Exclude    []string          `toml:"exclude"`
	Skip       []string          `toml:"skip"`
	Severity   map[string]string `toml:"severity"`
	Thresholds Thresholds        `toml:"thresholds"`
}

// readTOML returns what can be read of a file. One that is missing sets
// nothing, and one that is malformed stops the tool that it is for.
func readTOML[T any](tree *gitsrc.Tree, file string) (settings T) {
	if text, err := tree.Text(file); err == nil {
		_ = toml.Unmarshal([]byte(text), &settings) // see above
	}
	return settings
}

func folded(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

func foldedKeys[T any](table map[string]T) map[string]T {
	lowered := make(map[string]T, len(table))
	for _, key := range slices.Sorted(maps.Keys(table)) {
		lowered[folded(key)] = table[key]
	}
	return lowered
}

// gained returns the entries of after that before lacks.
func gained(before, after []string, normal func(string) string) []string {
	return slices.DeleteFunc(slices.Clone(after), func(entry string) bool {
		return slices.ContainsFunc(before, func(old string) bool { return normal(old) == normal(entry) })
	})
}

// widening returns the globs by which after may select what before does not: its
// new ones, and the exceptions that it lacks.
func widening(before, after []string) []string {
	isException := func(glob string) bool { return strings.HasPrefix(strings.TrimSpace(glob), "!") }
	globs := slices.DeleteFunc(gained(before, after, strings.TrimSpace), isException)
	for _, glob := range gained(after, before, strings.TrimSpace) {
		if isException(glob) {
			globs = append(globs, strings.TrimSpace(glob)[1:])
		}
	}
	return globs
}

func loosenedPolicy(in *Input) (changes []string) {
	before, after := readTOML[Policy](in.Old, PolicyFile), readTOML[Policy](in.New, PolicyFile)
	for _, glob := range widening(before.Exclude, after.Exclude) {
		changes = append(changes, fmt.Sprintf("excludes %q", glob))
	}
	for _, id := range gained(before.Skip, after.Skip, folded) {
		changes = append(changes, "skips "+folded(id))
	}
	return slices.Concat(changes,
		loweredSeverities(in, foldedKeys(before.Severity), foldedKeys(after.Severity)),
		loosenedThresholds(in.checks, foldedKeys(before.Thresholds), foldedKeys(after.Thresholds)))
}

func loweredSeverities(in *Input, before, after map[string]string) (changes []string) {
	own := rulesOf(in.New)
	for _, check := range in.checks {
		own = append(own, check.Rule)
	}
	severity := func(set map[string]string, id string) criteria.Severity {
		analyser, _, _ := strings.Cut(id, "/")
		if level, err := criteria.ParseSeverity(cmp.Or(set[id], set[analyser])); err == nil {
			return level
		}
		if at := slices.IndexFunc(own, func(rule criteria.Rule) bool { return rule.ID == id }); at >= 0 {
			return own[at].Severity
		}
		return criteria.MustFix // what an analyser's findings can reach
	}
	ids := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if was, now := severity(before, id), severity(after, id); !now.AtLeast(was) {
			changes = append(changes, fmt.Sprintf("lowers %s to %s", id, now))
		}
	}
	return changes
}

func loosenedThresholds(checks []*Check, before, after Thresholds) (changes []string) {
	for _, check := range checks {
		earlier, later := Input{replaced: foldedKeys(before[check.ID])}, Input{replaced: foldedKeys(after[check.ID])}
		for _, t := range check.Thresholds {
			if was, now := earlier.Threshold(t), later.Threshold(t); now != was && now > was == t.HigherIsLooser {
				changes = append(changes, fmt.Sprintf("loosens %s of %s from %v to %v", t.Name, check.ID, was, now))
			}
		}
	}
	return changes
}

// rulesOf returns the model jobs' rules under a tree's criteria. Criteria that
// cannot be read stop every later review, which silences nothing.
func rulesOf(tree *gitsrc.Tree) []criteria.Rule {
	files, readErr := criteria.ReadTree(tree)
	set, err := criteria.Load(files)
	if readErr != nil || err != nil {
		return nil
	}
	return set.Rules
}

func loosenedCriteria(in *Input) (changes []string) {
	builtIn, after := rulesOf(in.Repo.Tree("")), rulesOf(in.New)
	if after == nil {
		return nil
	}
	for _, was := range rulesOf(in.Old) {
		at := slices.IndexFunc(after, func(rule criteria.Rule) bool { return rule.ID == was.ID })
		if at < 0 {
			changes = append(changes, "drops the rule "+was.ID)
			continue
		}
		sameWording := func(rule criteria.Rule) bool { return rule.Summary == was.Summary && rule.Detail == was.Detail }
		switch now := after[at]; {
		case !now.Severity.AtLeast(was.Severity):
			changes = append(changes, fmt.Sprintf("lowers %s to %s", was.ID, now.Severity))
		case len(now.Paths) > 0 && (len(was.Paths) == 0 || len(widening(now.Paths, was.Paths)) > 0):
			changes = append(changes, "applies "+was.ID+" to fewer paths")
		case now.Severity == was.Severity && !sameWording(now) && slices.ContainsFunc(builtIn, sameWording):
			changes = append(changes, "replaces the built-in rule "+was.ID)
		}
	}
	return changes
}

// staticcheckConfig is the part of staticcheck.conf that can silence a check.
type staticcheckConfig struct {
	Checks      []string `toml:"checks"`
	DotImports  []string `toml:"dot_import_whitelist"`
	StatusCodes []string `toml:"http_status_code_whitelist"`
}

// staticcheckIn returns the settings in force in a folder. Each list replaces
// that of the folder above, which "inherit" stands for.
func staticcheckIn(tree *gitsrc.Tree, folder string) staticcheckConfig {
	above := staticcheckConfig{
		Checks:      strings.Fields("all -SA9003 -ST1000 -ST1003 -ST1016 -ST1020 -ST1021 -ST1022 -ST1023"),
		StatusCodes: strings.Fields("200 400 404 500"),
	}
	if folder != "." {
		above = staticcheckIn(tree, path.Dir(folder))
	}
	merge := func(own, inherited []string) []string {
		if own == nil {
			return inherited
		}
		if at := slices.Index(own, "inherit"); at >= 0 {
			return slices.Concat(own[:at], inherited, own[at+1:])
		}
		return own
	}
	own := readTOML[staticcheckConfig](tree, path.Join(folder, staticcheckFile))
	return staticcheckConfig{merge(own.Checks, above.Checks), merge(own.DotImports, above.DotImports), merge(own.StatusCodes, above.StatusCodes)}
}

func loosenedStaticcheck(in *Input, folder string) (changes []string) {
	before, after := staticcheckIn(in.Old, folder), staticcheckIn(in.New, folder)
	var off []string
	for _, entry := range slices.Concat([]string{"SA*", "S*", "ST*", "U*"}, before.Checks, after.Checks) {
		check := strings.ToUpper(strings.TrimPrefix(entry, "-"))
		if check != "ALL" && check != "*" && criteria.StaticcheckRuns(before.Checks, check) && !criteria.StaticcheckRuns(after.Checks, check) && !slices.Contains(off, check) {
			off = append(off, check)
		}
	}
	if len(off) > 0 {
		changes = append(changes, "switches off "+strings.Join(off, ", "))
	}
	if allowed := gained(slices.Concat(before.DotImports, before.StatusCodes), slices.Concat(after.DotImports, after.StatusCodes), strings.TrimSpace); len(allowed) > 0 {
		changes = append(changes, "allows "+strings.Join(allowed, ", "))
	}
	return changes
}
