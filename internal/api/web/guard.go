package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"strconv"

	"golang.org/x/time/rate"
)

// The limits on requests. A page load makes about 40, and a change about 4.
const (
	maxHeaderBytes    = 64 << 10
	requestsPerSecond = 200
	requestBurst      = 1000
)

// contentPolicy lets in only the embedded files. Trusted Types leave the renderer as the one way to make markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; " +
	"trusted-types lit-html"

// guard lets in only the browser that was given the URL, and only for requests that the page made.
type guard struct {
	hosts   []string
	token   string
	cookie  http.Cookie
	limiter *rate.Limiter
}

func newGuard(port int) *guard {
	number := strconv.Itoa(port)
	hosts := []string{"127.0.0.1:" + number, "localhost:" + number}
	if port == 80 {
		hosts = append(hosts, "127.0.0.1", "localhost")
	}
	return &guard{
		hosts: hosts, token: rand.Text(), limiter: rate.NewLimiter(requestsPerSecond, requestBurst),
		// A browser shares cookies between ports, so each server needs a name of its own.
		cookie: http.Cookie{
			Name: "remit-" + number, Value: rand.Text(), Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode,
		},
	}
}

func (g *guard) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": contentPolicy, "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff",
			"X-Frame-Options": "DENY", "Cross-Origin-Opener-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin",
			"Cache-Control":                "no-store",
		} {
			w.Header().Set(name, value)
		}
		hasToken := equal(r.URL.Query().Get("token"), g.token)
		switch {
		case !slices.Contains(g.hosts, r.Host):
			// Another name that leads here is DNS rebinding.
			http.Error(
				w, "remit answers only as "+g.hosts[0]+". Through a tunnel, use the same port on both ends.", http.StatusForbidden,
			)
		case !hasToken && !g.hasCookie(r):
			http.Error(w, "Open the address that remit serve printed. Its token is new at each start.", http.StatusUnauthorized)
		case fromElsewhere(r, hasToken):
			http.Error(w, "remit answers only its own page.", http.StatusForbidden)
		case !g.limiter.Allow():
			tooMany(w)
		default:
			if hasToken {
				http.SetCookie(w, &g.cookie)
			}
			next.ServeHTTP(w, r)
		}
	})
}

func (g *guard) hasCookie(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(g.cookie.Name), func(c *http.Cookie) bool {
		return equal(c.Value, g.cookie.Value)
	})
}

// fromElsewhere reports a request that another page may have caused. SameSite does not see to that,
// since every port of a host is the same site. A browser names the origin of every POST.
func fromElsewhere(r *http.Request, hasToken bool) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin != "http://"+r.Host
	}
	if hasToken {
		return false
	}
	site := r.Header.Get("Sec-Fetch-Site")
	embedded := (site == "same-site" || site == "cross-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
	return embedded || r.Method != http.MethodGet && r.Method != http.MethodHead
}

func equal(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func tooMany(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, "remit has too many requests at once. Try again in a moment.", http.StatusTooManyRequests)
}
