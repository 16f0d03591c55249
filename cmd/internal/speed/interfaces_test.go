//go:build unix

package speed

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// timing is one line of a table.
type timing struct {
	name string
	wall time.Duration
}

// BenchmarkInterfaces times each way in, warm, on a staged new function. The
// reviews run the checks and the analysers.
func BenchmarkInterfaces(b *testing.B) {
	needs(b, small, large)
	inSmall, inLarge := clone(b, *small).interfaces(), clone(b, *large).interfaces()
	table("warm", "small repository", "large repository")
	for i := range inSmall {
		row("%s | %s | %s", inSmall[i].name, milliseconds(inSmall[i].wall), milliseconds(inLarge[i].wall))
	}
}

func (s *site) interfaces() (timings []timing) {
	s.env = append(s.env, "REVIEW_PROVIDER=none", "REVIEW_ACCEPT=checks,analyzers", "EMAIL=test@example.com", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test")
	edited := s.sources()[:1]
	add := func(name string, run func() measure) {
		afterEdit := func(int) measure { s.addFunctions(edited); return run() }
		afterEdit(0)
		timings = append(timings, timing{name, median(5, afterEdit).wall})
	}
	for _, line := range []string{"--version", "--only checks", "--json", "--worktree", "--show", "rules", "rules --dismissed", "cache", "doctor", "export --scope staged"} {
		add("`review "+line+"`", func() measure { return s.review(strings.Fields(line)...) })
	}
	for _, command := range []string{"ls", "git commit -am 'Clamp the total'"} {
		add("Claude Code's hook before `"+command+"`", func() measure {
			hook := s.command(*binary, "hook", "claude")
			hook.Stdin = strings.NewReader(fmt.Sprintf(`{"cwd": %q, "tool_name": "Bash", "tool_input": {"command": %q}}`, s.Dir, command))
			return s.time(hook)
		})
	}
	add("MCP: the `review` tool", s.overMCP())
	get := s.overHTTP()
	add("the page: list and first file", func() measure {
		return get("api/change?scope=staged", "api/file?scope=staged&path="+url.QueryEscape(edited[0]))
	})
	add("the page: findings", func() measure { return get("api/findings?scope=staged") })
	commit := func() measure { return s.time(s.command("git", "commit", "-qm", "Clamp the total")) }
	add("`git commit` with no hook", commit)
	s.review("hook", "install")
	add("`git commit` with the hook", commit)
	return timings
}

func (s *site) overMCP() func() measure {
	client := mcp.NewClient(&mcp.Implementation{Name: "speed"}, nil)
	session := check(client.Connect(s.b.Context(), &mcp.CommandTransport{Command: s.command(*binary, "mcp")}, nil))
	s.b.Cleanup(func() { session.Close() })
	return func() measure {
		started := time.Now()
		if result := check(session.CallTool(s.b.Context(), &mcp.CallToolParams{Name: "review"})); result.IsError {
			s.b.Fatalf("%+v", result.Content[0])
		}
		return measure{wall: time.Since(started)}
	}
}

func (s *site) overHTTP() func(paths ...string) measure {
	server := s.command(*binary, "serve", "--no-open", "--port", "0")
	printed := bufio.NewReader(check(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		s.b.Fatal(err)
	}
	s.b.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	address := strings.TrimSpace(check(printed.ReadString('\n')))
	return func(paths ...string) measure {
		started := time.Now()
		for _, path := range paths {
			response, err := http.Get(address + path)
			if err != nil {
				s.b.Fatal(err)
			}
			body := check(io.ReadAll(response.Body))
			if response.Body.Close(); response.StatusCode != http.StatusOK {
				s.b.Fatalf("%s: %s", path, body)
			}
		}
		return measure{wall: time.Since(started)}
	}
}
