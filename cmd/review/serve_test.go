package main

import (
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// apiCommand is `api FILE METHOD PATH [BODY]`. It waits for `review serve` to
// print its address into FILE, makes a request, and prints the status and body.
func apiCommand(ts *testscript.TestScript, _ bool, args []string) {
	var address []byte
	for deadline := time.Now().Add(time.Minute); len(address) == 0; time.Sleep(10 * time.Millisecond) {
		if address, _ = os.ReadFile(ts.MkAbs(args[0])); time.Now().After(deadline) {
			ts.Fatalf("no address in %s", args[0])
		}
	}
	url := strings.TrimSpace(string(address)) + "api/" + args[2]
	request, err := http.NewRequest(args[1], url, strings.NewReader(strings.Join(args[3:], " ")))
	ts.Check(err)
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	_, err = io.Copy(ts.Stdout(), io.MultiReader(strings.NewReader(response.Status+"\n"), response.Body))
	ts.Check(err)
}
