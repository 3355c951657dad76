// Package download fetches a URL into a file, and fails rather than leave part of one.
package download

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"syscall"
	"time"
)

// Limits on one download.
const (
	maxBytes = 64 << 30
	patience = time.Minute // for the first byte, and for each after it
)

// Result describes a finished download.
type Result struct {
	Hash string `json:"hash"`
	Size int64  `json:"size"`
	// FileName and MediaType are what the server says that it sent.
	FileName  string `json:"file_name"`
	MediaType string `json:"media_type"`
	// Unmeasured means that the server marked the end only by hanging up, as a cut would.
	Unmeasured bool `json:"unmeasured"`
}

// Shown is the URL without the parts that may hold a secret.
func Shown(location *url.URL) string {
	shown := url.URL{Scheme: location.Scheme, Host: location.Host, Path: location.Path}
	if location.RawQuery != "" {
		return shown.String() + "?…"
	}
	return shown.String()
}

func client() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Control: refuseLinkLocal}).DialContext
	transport.IdleConnTimeout = time.Second
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// The address that we came from may hold a token.
		next.Header.Del("Referer")
		switch {
		case len(via) >= 10:
			return errors.New("the server redirected 10 times")
		case via[0].URL.Scheme == "https" && next.URL.Scheme != "https":
			return errors.New("the server redirected from https to http")
		}
		return nil
	}}
}

// refuseLinkLocal keeps a project away from the addresses where cloud machines hand out credentials.
func refuseLinkLocal(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || to.Addr().Unmap().IsLinkLocalUnicast() {
		return errors.New("link-local addresses are not allowed")
	}
	return nil
}

var errStalled = fmt.Errorf("the server sent nothing for %v", patience)

// Fetch writes the body to path. After an error the file is not whole, and must not be used.
func Fetch(ctx context.Context, location *url.URL, path string, progress func(share float64)) (result Result, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(patience, func() { cancel(errStalled) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return result, withoutURL(err)
	}
	request.Header.Set("User-Agent", "penstock")
	response, err := client().Do(request)
	if err != nil {
		return result, withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }() // it is only read
	result.MediaType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	_, disposition, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	result.FileName = disposition["filename"]
	result.Unmeasured = response.ProtoMajor == 1 && response.ContentLength < 0 && len(response.TransferEncoding) == 0 && !response.Uncompressed
	body := bufio.NewReader(response.Body)
	if err := refuse(response, result.MediaType, body); err != nil {
		return result, err
	}
	file, err := os.Create(path)
	if err != nil {
		return result, err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash, writerFunc(func(n int) error {
		stall.Reset(patience)
		if result.Size += int64(n); progress != nil && response.ContentLength > 0 {
			progress(float64(result.Size) / float64(response.ContentLength))
		}
		return tooLarge(result.Size)
	})), body)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the connection was cut after %d bytes", result.Size)
	}
	result.Hash = hex.EncodeToString(hash.Sum(nil)[:16])
	return result, errors.Join(err, file.Close())
}

func refuse(response *http.Response, mediaType string, body *bufio.Reader) error {
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	if err := tooLarge(response.ContentLength); err != nil {
		return err
	}
	if encoding := response.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return fmt.Errorf("the server sent the encoding %q, which was not asked for", encoding)
	}
	// A sign-in page comes with status 200, and would read as a table of one column.
	start, _ := body.Peek(1)
	if mediaType == "text/html" && len(start) > 0 {
		if start, _ = body.Peek(body.Buffered()); bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
			return errors.New("the server sent a web page instead of data")
		}
	}
	return nil
}

func tooLarge(size int64) error {
	if size > maxBytes {
		return fmt.Errorf("it is larger than the limit of %d GiB", maxBytes>>30)
	}
	return nil
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

type writerFunc func(n int) error

func (w writerFunc) Write(data []byte) (int, error) { return len(data), w(len(data)) }
