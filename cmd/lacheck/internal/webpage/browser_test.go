package webpage

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The harness opens each page in a frame, uses it, and posts what it saw.
//
//go:embed testdata/harness.html
var harness string

// A visit is a page, and the name and the argument of what the harness does with it.
type visit struct {
	Page     string `json:"-"`
	Action   string
	Argument any
}

// firefoxPreferences turn off its background networking.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("browser.region.network.url", "");
user_pref("browser.safebrowsing.update.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
`

// browsers gives the arguments of each program, for an empty folder to keep its profile in.
var browsers = map[string]func(profile string) []string{
	"chromium": func(profile string) []string {
		args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
			"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox") // it does not start as root otherwise
		}
		return args
	},
	"firefox-esr": func(profile string) []string {
		must(0, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o666))
		return []string{"--headless", "--no-remote", "--profile", profile}
	},
}

// inBrowser makes the visits in one headless browser, and returns the result of each.
func inBrowser(t *testing.T, name string, visits []visit) (results []json.RawMessage) {
	program, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(name + " is not on PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	mux, posted := http.NewServeMux(), make(chan []byte, 1)
	serve := func(path, text string) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, text) })
	}
	serve("/{$}", harness)
	serve("/visits", string(must(json.Marshal(visits))))
	serve("/elsewhere", "<!DOCTYPE html><title>Elsewhere</title>")
	for i, v := range visits {
		serve("/page/"+string(must(json.Marshal(i))), strings.Replace(v.Page, "<title>", "<script>parent.watch(window)</script><title>", 1))
	}
	mux.HandleFunc("POST /results", func(_ http.ResponseWriter, r *http.Request) { posted <- must(io.ReadAll(r.Body)) })
	server := httptest.NewServer(mux)
	defer server.Close()

	profile := must(os.MkdirTemp("", name)) // not t.TempDir, which fails if a child of the browser is still writing
	defer os.RemoveAll(profile)
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	browser := exec.CommandContext(ctx, program, append(browsers[name](profile), server.URL)...)
	var log bytes.Buffer
	browser.Env, browser.Stderr = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1"), &log
	browser.Cancel, browser.WaitDelay = func() error { return browser.Process.Signal(os.Interrupt) }, 5*time.Second
	var body []byte
	go func() {
		defer stop()
		select {
		case body = <-posted:
		case <-ctx.Done():
		}
	}()
	err = browser.Run()
	if stop(); json.Unmarshal(body, &results) != nil || len(results) != len(visits) {
		t.Fatalf("the harness says %s; the browser ended with %v:\n%s", body, err, &log)
	}
	return results
}
