package hook

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"review/gitsrc"
	"review/textdiff"
)

// unknown stands for a part of a word that only running the command would tell.
const unknown = "\x00"

// plannedCommit is a `git commit` in a command line, with the staging before it.
type plannedCommit struct {
	gitsrc.Plan
	dir    string
	accept string // the value that the line gives REVIEW_ACCEPT
}

// shell follows a command line without running any of it.
type shell struct {
	next    plannedCommit
	commits []plannedCommit
}

// commitsIn returns the commits that a command line would make, starting in dir.
func commitsIn(command, dir string) []plannedCommit {
	s := shell{next: plannedCommit{dir: dir}}
	s.script(command)
	return s.commits
}

func (s *shell) script(command string) {
	if !strings.Contains(command, "commit") {
		return
	}
	// What does not parse will not run either.
	if file, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil {
		syntax.Walk(file, s.visit)
	}
}

func (s *shell) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		dir := s.next.dir
		for _, statement := range node.Stmts {
			syntax.Walk(statement, s.visit)
		}
		s.next.dir = dir
		return false
	case *syntax.Assign:
		if node.Name != nil && node.Name.Value == "REVIEW_ACCEPT" && node.Value != nil {
			s.next.accept = strings.ReplaceAll(strings.Join(wordsOf(node.Value), ""), unknown, "")
		}
	case *syntax.Stmt:
		if call, ok := node.Cmd.(*syntax.CallExpr); ok {
			for _, assignment := range call.Assigns {
				s.visit(assignment)
			}
			s.call(wordsOf(call.Args...), hereDocument(node))
		}
	}
	return true
}

func (s *shell) call(words []string, stdin string) {
	wrappers := []string{"env", "command", "exec", "time", "nice", "nohup", "timeout", "sudo"}
	if len(words) > 0 && slices.Contains(wrappers, words[0]) {
		at := slices.IndexFunc(words, func(word string) bool { return filepath.Base(word) == "git" })
		for _, word := range words[:max(at, 0)] {
			if value, ok := strings.CutPrefix(word, "REVIEW_ACCEPT="); ok {
				s.next.accept = value
			}
		}
		words = words[max(at, 0):]
	}
	if len(words) < 2 {
		return
	}
	switch filepath.Base(words[0]) {
	case "cd", "pushd":
		s.next.dir = within(s.next.dir, words[len(words)-1])
	case "sh", "bash", "zsh":
		s.script(words[len(words)-1])
	case "git":
		s.git(words[1:], stdin)
	}
}

func (s *shell) git(args []string, stdin string) {
	dir := s.next.dir
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			dir = within(dir, args[1])
		}
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace"}, args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	line := readOptions(args[0], args[1:], dir)
	switch plan := &s.next.Plan; {
	case line.has("dry-run", "help", "h"):
	case args[0] == "rm":
		plan.Remove = append(plan.Remove, slices.DeleteFunc(line.paths, func(path string) bool { return path == gitsrc.Everything })...)
	case (args[0] == "add" || args[0] == "stage") && line.has("u", "update"):
		plan.Update = append(plan.Update, line.pathsOrEverything()...)
	case args[0] == "add" || args[0] == "stage":
		plan.Add = append(plan.Add, line.pathsOrEverything()...)
	case args[0] == "commit":
		s.commit(line, dir, stdin)
	}
}

func (s *shell) commit(line options, dir, stdin string) {
	commit := s.next
	commit.dir, commit.Amend = dir, line.has("amend")
	commit.Only = len(line.paths) > 0 && !line.has("i", "include")
	if commit.Update = slices.Concat(commit.Update, line.paths); line.has("a", "all") {
		commit.Update = []string{gitsrc.Everything}
	}
	text := strings.Join(slices.Concat(line.values["m"], line.values["message"]), "\n\n")
	for _, file := range slices.Concat(line.values["F"], line.values["file"]) {
		if text = stdin; file != "-" {
			raw, _ := os.ReadFile(within(dir, file)) // the line itself may yet write it
			text = textdiff.Decode(raw)
		}
	}
	if text != "" && !strings.Contains(text, unknown) {
		commit.Message = gitsrc.ParseMessage(text)
		// An earlier commit of the line has not been made, so its diff is in this one's.
		commit.Message.Doubtful = len(s.commits) > 0
	}
	s.commits = append(s.commits, commit)
}

// within resolves a path against a folder, and stays there if it is unknown.
func within(dir, path string) string {
	switch {
	case strings.Contains(path, unknown):
		return dir
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(dir, path)
}

// wordsOf expands quotes, variables and `$(cat <<EOF …)`, the usual way for an
// agent to write a message. Globs are left for git to match.
func wordsOf(words ...*syntax.Word) (expanded []string) {
	for _, word := range words {
		fields, err := expand.Fields(expansion(), word)
		if err != nil {
			fields = []string{unknown}
		}
		expanded = append(expanded, fields...)
	}
	return expanded
}

var errUnknown = errors.New("only running the command would tell")

func expansion() *expand.Config {
	return &expand.Config{
		Env:       expand.ListEnviron(os.Environ()...),
		NoUnset:   true,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errUnknown },
		CmdSubst: func(w io.Writer, substitution *syntax.CmdSubst) error {
			if len(substitution.Stmts) != 1 {
				return errUnknown
			}
			call, ok := substitution.Stmts[0].Cmd.(*syntax.CallExpr)
			text := hereDocument(substitution.Stmts[0])
			if !ok || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || text == "" {
				return errUnknown
			}
			_, err := io.WriteString(w, text)
			return err
		},
	}
}

// hereDocument returns what a statement is given on stdin, or "".
func hereDocument(statement *syntax.Stmt) string {
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			text, _ := expand.Document(expansion(), redirect.Hdoc) // "" if it is unknown
			return text
		}
	}
	return ""
}
