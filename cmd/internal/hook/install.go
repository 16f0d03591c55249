package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"review/gitsrc"
)

// Deadline is how long a hook waits for analysers and models, unless told.
const Deadline = 60 * time.Second

// signature marks a hook as ours.
const signature = "# Written by `review hook install`."

// Script returns the commit-msg hook. Only exit status 1 stops the commit: any
// other means that review itself is broken, which is no fault of the change.
func Script(binary string, flags []string) string {
	return `#!/bin/sh
` + signature + ` Remove it with ` + "`review hook uninstall`" + `.
` + commandLine(binary, append([]string{"--exit-code"}, flags...)) + ` --message-file "$1"
status=$?
[ "$status" -le 1 ] && exit "$status"
echo "review: warning: review is missing or crashed (status $status), so this commit was not reviewed" >&2
exit 0
`
}

func commandLine(binary string, args []string) string {
	words := []string{quote(filepath.ToSlash(binary))}
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

// Location returns where git looks for the commit-msg hook. Shared means that
// core.hooksPath points there, so the folder is some other tool's, or tracked.
func Location(repo *gitsrc.Repo) (file string, shared bool, err error) {
	folder, err := repo.Config("--type=path", "core.hooksPath")
	if folder == "" {
		return filepath.Join(repo.CommonDir, "hooks", "commit-msg"), false, err
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(repo.Root, folder)
	}
	return filepath.Join(folder, "commit-msg"), true, err
}

// Install writes the hook. With force it moves another's hook aside, and
// returns where to.
func Install(file, script string, force bool) (backup string, err error) {
	exists, ours, err := inspect(file)
	if err != nil {
		return "", err
	}
	if exists && !ours {
		if !force {
			return "", fmt.Errorf("%s is another hook: add --force to replace it, or call review from it", file)
		}
		backup = file + ".before-review"
		for taken, _, _ := inspect(backup); taken; taken, _, _ = inspect(backup) {
			backup += "~"
		}
		if err := os.Rename(file, backup); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return backup, err
	}
	return backup, errors.Join(os.WriteFile(file, []byte(script), 0o755), os.Chmod(file, 0o755))
}

// Uninstall removes the hook if it is ours, and reports whether it did.
func Uninstall(file string) (removed bool, err error) {
	if _, ours, err := inspect(file); !ours {
		return false, err
	}
	return true, os.Remove(file)
}

// inspect takes a link for another's hook, as we never write one.
func inspect(file string) (exists, ours bool, err error) {
	info, err := os.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return false, false, nil
	}
	if err != nil || !info.Mode().IsRegular() {
		return err == nil, false, err
	}
	text, err := os.ReadFile(file)
	return true, strings.HasPrefix(string(text), "#!/bin/sh\n"+signature), err
}
