package provider

import (
	"strings"

	"review/textdiff"
	"review/textdiff/secret"
)

const (
	// bytesPerToken is typical of code, and stands in for missing figures.
	bytesPerToken = 4
	// maxBriefBytes fits any server's explanation, but not its error page.
	maxBriefBytes = 400
)

// size is the number of bytes of text that the request puts before the model.
func (r Request) size() int {
	size := len(r.System) + len(r.Prompt)
	for _, turn := range r.Turns {
		for _, result := range turn.Results {
			size += len(result)
		}
	}
	return size
}

// settle completes a reply that has arrived, and fails one that says nothing.
func settle(request Request, reply Reply, err error) (Reply, error) {
	if err != nil {
		return reply, err
	}
	if reply.Usage.In == 0 {
		reply.Usage.In, reply.Usage.Out = request.size()/bytesPerToken, len(reply.Text)/bytesPerToken
	}
	if strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0 {
		return reply, fail(ErrNoAnswer, "the answer was empty")
	}
	return reply, nil
}

func cutOff() error { return fail(ErrNoAnswer, "the answer was cut off at the output limit") }

func declined(why string) error {
	return fail(ErrNoAnswer, "%s", strings.TrimSuffix("the model refused to answer: "+brief(why), ": "))
}

// brief makes someone else's explanation fit one line of a report.
func brief(text string) string {
	return textdiff.Clip(textdiff.SingleSpaced(secret.Redact(text)), maxBriefBytes)
}
