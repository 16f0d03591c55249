package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
)

// pagePolicy allows the page's own files and nothing else. Trusted Types make
// the browser refuse any string as HTML, should the page ever offer one.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard lets a request through if it is addressed to this machine, comes from
// no other site and has the token as its first path segment. The token is not a
// cookie, which browsers would send to every other port of the host.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy":      pagePolicy,
			"Cross-Origin-Opener-Policy":   "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin",
			"X-Content-Type-Options":       "nosniff",
			"Referrer-Policy":              "same-origin",
			"Cache-Control":                "no-store",
		} {
			w.Header().Set(name, value)
		}
		offered, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case !namesLoopback(r.Host):
			refuse(w, http.StatusForbidden, "the Host header must be 127.0.0.1 or localhost")
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, "requests from other sites are refused")
		case same(offered, s.ticket) && !s.ticketUsed.Swap(true), same(offered, s.token) && !slash:
			http.Redirect(w, r, "/"+s.token+"/", http.StatusSeeOther)
		case !same(offered, s.token):
			refuse(w, http.StatusUnauthorized, "use the address that `review serve` printed: its token is new at each start")
		default:
			http.StripPrefix("/"+s.token, next).ServeHTTP(w, r)
		}
	})
}

// namesLoopback defeats DNS rebinding. Any port will do, as a tunnel may change it.
func namesLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || strings.EqualFold(host, "localhost")
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
