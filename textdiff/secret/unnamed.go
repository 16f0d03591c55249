package secret

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// passwordFlag is how some commands take a password without naming it.
type passwordFlag struct {
	flag     string
	commands []string
	// joined says that no space comes before the value.
	joined bool
	// after is what the password follows in the value: a user's colon, or its source.
	after string
}

var passwordFlags = []passwordFlag{
	{flag: "-u", commands: []string{"curl"}, after: ":"},
	{flag: "-u", commands: []string{"curl"}, after: ":", joined: true},
	{flag: "--user", commands: []string{"curl"}, after: ":"},
	{flag: "--proxy-user", commands: []string{"curl"}, after: ":"},
	{flag: "-pass", commands: []string{"openssl"}, after: "pass:"},
	{flag: "-passin", commands: []string{"openssl"}, after: "pass:"},
	{flag: "-passout", commands: []string{"openssl"}, after: "pass:"},
	{flag: "-p", commands: []string{"mysql", "mysqladmin", "mysqldump", "mariadb", "mariadb-admin", "mariadb-dump"}, joined: true},
	{flag: "-p", commands: []string{"sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore"}},
	{flag: "-P", commands: []string{"sqlcmd"}},
	{flag: "-a", commands: []string{"redis-cli", "valkey-cli"}},
	{flag: "-w", commands: []string{"ldapsearch", "ldapadd", "ldapmodify"}},
	{flag: "-storepass", commands: []string{"keytool", "jarsigner"}},
	{flag: "-keypass", commands: []string{"keytool", "jarsigner"}},
}

// argumentGap is what parts two arguments, in a shell or in a list of strings.
const argumentGap = " \t\"',"

// commandPasswords notes the passwords that well-known commands are given.
func (s *scanner) commandPasswords() {
	for at := range places(s.text, "-") {
		if at == 0 || strings.IndexByte(argumentGap, s.text[at-1]) < 0 {
			continue
		}
		letters := s.text[at+1 : (lower|upper).skip(s.text, at+1)]
		for _, f := range passwordFlags {
			end := at + len(f.flag)
			if len(f.flag) == 2 && !f.joined && strings.HasSuffix(letters, f.flag[1:]) { // the last of several, as in -fsSu
				end = at + 1 + len(letters)
			} else if !strings.HasPrefix(s.text[at:], f.flag) {
				continue
			}
			if runs(s.behind(at, nameReach), f.commands) {
				s.flagValue(f, end)
			}
		}
	}
	for at := range places(s.text, "-SecureString ") { // PowerShell's ConvertTo-
		end := at + len("-SecureString ")
		s.weakString(max(end, s.after(end, "-String", "-AsPlainText -Force", "-AsPlainText")))
	}
}

// flagValue notes the password after a flag that ends at i.
func (s *scanner) flagValue(f passwordFlag, i int) {
	rest := s.ahead(i, maxLabelGap)
	gap := rest[:len(rest)-len(strings.TrimLeft(rest, argumentGap+"="))]
	if f.joined == strings.ContainsAny(gap, " \t,=") {
		return
	}
	stops := " \t\"'`\\;&|)"
	if endsInAny(gap, `"`, "'") {
		stops = gap[len(gap)-1:]
	}
	end := s.wordEnd(i+len(gap), stops)
	value := s.text[i+len(gap) : end]
	_, word, _ := strings.Cut(value, f.after)
	isPort := strings.Contains(value, ":") && (digit | dot).covers(strings.ReplaceAll(value, ":", "")) // docker run --name mysql -p3306:3306
	if start := end - len(word); !isPort && !strings.ContainsAny(s.ahead(start, 1), "-[<") {
		s.weak(start, end)
	}
}

var continuations = strings.NewReplacer("\\\n", " ", "\\\r\n", " ")

// runs reports whether the command that a text ends in is one of those named.
func runs(before string, commands []string) bool {
	before = continuations.Replace(before)
	words := strings.FieldsFunc(before[strings.LastIndexAny(before, "\n|;")+1:], func(r rune) bool { return strings.ContainsRune(argumentGap+"[(`=", r) })
	for _, word := range slices.Backward(words) {
		dir, name := path.Split(word)
		if slices.Contains(commands, strings.TrimSuffix(name, ".exe")) && (dir == "" || strings.HasSuffix(dir, "bin/")) {
			return true
		}
		if slices.Contains([]string{"&&", "ssh", "scp", "rsync", "mkdir"}, word) { // the flag is theirs
			break
		}
	}
	return false
}

// loginCalls end the names of calls that take a password, at an index.
var loginCalls = []struct {
	name  string
	index int
}{
	{"basicauth", 1}, {"basic_auth", 1}, {"digestauth", 1}, {"auth=", 1}, {"auth = ", 1}, {"login", 1},
	{"networkcredential", 1}, {"passwordcredentials", 1}, {"userpassword", 1}, {"drivermanager.getconnection", 2}, {"dbi->connect", 2},
}

// loginPasswords notes the string that follows the user in such a call.
func (s *scanner) loginPasswords() {
	for at := range places(s.text, "(") {
		for _, call := range loginCalls {
			if !strings.EqualFold(s.behind(at, len(call.name)), call.name) {
				continue
			}
			if start := s.nextLine(s.argumentAt(at+1, call.index)); s.after(start, `"/`, "'/") == 0 {
				s.weakString(start)
			}
		}
	}
}

// argumentAt returns where a later one of the arguments at i starts, or 0.
func (s *scanner) argumentAt(i, index int) int {
	depth := 0
	for at, c := range s.ahead(i, nameReach) {
		switch {
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			if depth--; depth < 0 {
				return 0
			}
		case c == ',' && depth == 0:
			if index--; index == 0 {
				return i + at + 1
			}
		}
	}
	return 0
}

// places yields each position of a mark.
func places(text, mark string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(mark) {
			next := strings.Index(text[at:], mark)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}
