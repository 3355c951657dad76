package download

import (
	"net/url"
	"testing"
)

// This asks the rule alone, and opens no connection.
func TestLinkLocalAddressesAreRefused(t *testing.T) {
	for address, refused := range map[string]bool{
		"169.254.1.1:80": true, "[fe80::1%eth0]:80": true, "[::ffff:169.254.1.1]:80": true, "127.0.0.1:80": false, "192.0.2.1:443": false,
	} {
		if err := refuseLinkLocal("tcp", address, nil); (err != nil) != refused {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestShownLeavesSecretsOut(t *testing.T) {
	location, err := url.Parse("https://me:hush@example.com/a.csv?key=hush#hush")
	if err != nil || Shown(location) != "https://example.com/a.csv?…" {
		t.Fatalf("got %s, %v", Shown(location), err)
	}
}
