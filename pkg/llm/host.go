package llm

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

const loopback, defaultPort = "127.0.0.1", "11434"

// Address reads a host in any of the forms that OLLAMA_HOST takes. The client
// library can only read the variable, and quietly ignores a mistyped one.
func Address(host string) (*url.URL, error) {
	typed, port := strings.Trim(host, `"' `), ""
	if !strings.Contains(typed, "://") {
		if ip, err := netip.ParseAddr(typed); err == nil && ip.Is6() {
			typed = "[" + typed + "]"
		}
		typed, port = "http://"+typed, defaultPort
	}
	address, err := url.Parse(typed)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("the Ollama host %q is not an address; write it like http://%s:%s", host, loopback, defaultPort)
	}
	name := address.Hostname()
	// A server listens on 0.0.0.0, but Windows cannot dial it.
	if name == "" || net.ParseIP(name).IsUnspecified() {
		name = loopback
	}
	address.Host = strings.TrimSuffix(net.JoinHostPort(name, cmp.Or(address.Port(), port)), ":")
	return address, nil
}

func dial(host string) (*Client, error) {
	address, err := Address(host)
	if err != nil {
		return nil, err
	}
	// No proxy and no redirect: text goes to the configured host or nowhere.
	direct := &http.Client{
		Transport:     &http.Transport{IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Client{api: api.NewClient(address, direct), host: address.Redacted()}, nil
}
