package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"review/cmd/internal/hook"
	"review/cmd/internal/settings"
	"review/cmd/internal/terminal"
	"review/jobs/provider"
)

// canOffer reports whether a person is there to be asked, and nothing waits on us.
func canOffer() bool {
	return terminal.Is(os.Stdin) && terminal.Is(os.Stdout) && terminal.Is(os.Stderr) && !hook.IsRunning() && os.Getenv("CI") == ""
}

// offerChain asks once whether code may go to a model that is set up here, and
// saves the answer. It returns the provider chosen, or "" if none was.
func offerChain(ctx context.Context) (string, error) {
	var found []string
	for _, status := range provider.Survey() {
		if status.Missing == "" && slices.Contains(provider.DefaultChain, provider.Choice{Provider: status.Name}) {
			found = append(found, status.Name)
		}
	}
	if len(found) == 0 {
		return "", nil
	}
	terminal.Say("no model has read this change. Found here: %s.", strings.Join(found, ", "))
	fmt.Fprint(os.Stderr, "Send changed code and its context to the first that answers, now and from now on? [y]es, [n]ever, or Enter for not now: ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is no answer
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case answer := <-typed:
		choice := map[string]string{"y": provider.Chain, "yes": provider.Chain, "n": provider.None, "no": provider.None, "never": provider.None}[answer]
		if choice == "" {
			return "", nil
		}
		file, err := settings.SaveProvider(choice)
		if err == nil {
			terminal.Say("saved provider = %q in %s", choice, file)
		}
		return choice, err
	}
}
