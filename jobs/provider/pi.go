package provider

import (
	"cmp"
	"path/filepath"
	"slices"

	"review/report"
)

// pi is the pi coding agent.
type pi struct{}

func (pi) describe() (npm, upstream string) {
	return "@mariozechner/pi-coding-agent", "REVIEW_PI_PROVIDER"
}

func (pi) call(config Config, request Request, dir string) call {
	return call{
		args: slices.Concat([]string{
			"-p", "--mode", "json", "--no-tools", "--no-extensions", "--no-skills", "--no-prompt-templates",
			"--no-context-files", "--no-session", "--offline", "--system-prompt", filepath.Join(dir, "system.md"),
		}, flagIf("--provider", config.env("REVIEW_PI_PROVIDER")), flagIf("--model", config.Model)),
		files: map[string]string{"system.md": request.instructions()},
	}
}

type piEvent struct {
	Type    string
	Message struct {
		Role, StopReason, ErrorMessage string
		Content                        content
		Usage                          struct {
			Input, Output, CacheRead, CacheWrite int
			Cost                                 struct{ Total float64 }
		}
	}
}

// read goes by the last message, as pi retries by itself and exits with 0 even
// after a failure.
func (pi) read(out output) (Reply, error) {
	reply, err := Reply{}, out.failure("pi")
	for event := range events[piEvent](out.stdout) {
		message, usage := event.Message, event.Message.Usage
		if event.Type != "message_end" || message.Role != "assistant" {
			continue
		}
		reply.Text = string(message.Content)
		reply.Usage.Add(report.Usage{In: usage.Input + usage.CacheRead + usage.CacheWrite, Out: usage.Output, Cached: usage.CacheRead, USD: usage.Cost.Total})
		switch message.StopReason {
		case "stop":
			err = nil
		case "length":
			err = cutOff()
		default:
			err = reported("pi", 0, cmp.Or(message.ErrorMessage, message.StopReason))
		}
	}
	return reply, err
}
