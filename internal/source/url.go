package source

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/download"
	"penstock/internal/fileid"
	"penstock/internal/store"
	"penstock/internal/tabular"
)

// IsURL reports whether a location is to be downloaded.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(location), "://")
	return found && (scheme == "http" || scheme == "https")
}

// Remote is the source at a URL. It has no files until Fetch.
func Remote(location string, settings Settings, at diag.Span) (*Source, *diag.Diagnostic) {
	parsed, err := url.Parse(location)
	if err != nil || !IsURL(location) || parsed.Host == "" {
		return nil, at.Errorf(diag.File, "expected a URL that starts with https:// or http://")
	}
	return &Source{Shown: download.Shown(parsed), Settings: settings, url: parsed}, nil
}

// Downloads says when a URL is fetched.
type Downloads struct {
	// MaxAge is the age up to which a stored copy is used instead.
	MaxAge time.Duration
	// Offline fetches nothing, and leaves a source that has no copy without files.
	Offline bool
}

// copied is the fact of a URL's last whole download. Its file is named by its hash, so that the
// same bytes again leave every result valid.
type copied struct {
	download.Result
	At time.Time `json:"at"`
}

func (c copied) key() string { return "download-" + c.Hash }

func (s *Source) downloadFact() string { return "download:" + digest.Of(s.url.String()) }

// Fetch gives a URL its file, and does nothing for other sources. A failed download is a
// *diag.Diagnostic, and never falls back on an older copy.
func (s *Source) Fetch(ctx context.Context, cache *store.Store, policy Downloads, begin func(label string) (func(float64), func())) error {
	if s.url == nil || len(s.Files) > 0 {
		return nil
	}
	fact := s.downloadFact()
	var last copied
	path, stored := "", cache.Facts.Get(fact, &last) && time.Since(last.At) < policy.MaxAge
	if stored {
		path, stored = cache.Results.Hold(last.key())
	}
	switch {
	case stored:
		s.note(false, fmt.Sprintf("using the copy that was downloaded %v ago", time.Since(last.At).Round(time.Second)))
	case policy.Offline:
		return nil
	default:
		scratch := cache.Scratch()
		progress, end := begin("downloading " + s.Shown)
		result, err := download.Fetch(ctx, s.url, scratch, progress)
		if end(); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return diag.Span{File: s.Shown}.Errorf(diag.Data, "the download failed: %v", err)
		}
		// A reader may go by the extension, as between .json and .ndjson.
		if _, extension := split(s.url.Path); formatOf(s.url.Path) != nil {
			result.Hash += extension
		}
		last = copied{result, time.Now()}
		if path, stored = cache.Results.Hold(last.key()); !stored {
			if path, err = cache.Results.Put(last.key(), scratch); err != nil {
				return err
			}
		}
		cache.Facts.Put(fact, last)
	}
	if s.format = s.remoteFormat(last.Result); s.format == nil {
		return unknownFormat(diag.Span{}, s.Shown)
	}
	if last.Unmeasured && s.Text() {
		s.note(true, "the server did not state the length, so a cut between two rows would go unnoticed")
	}
	s.Files = []File{{Path: path, Shown: s.Shown, Hash: last.Hash, ID: fileid.ID{Size: last.Size}}}
	return nil
}

func (s *Source) note(warning bool, message string) {
	s.notes = append(s.notes, Note{s.Shown, tabular.Note{Warning: warning, Message: message}})
}

func (s *Source) remoteFormat(result download.Result) *format {
	byMediaType := findFormat(func(f *format) bool { return slices.Contains(f.mediaTypes, result.MediaType) })
	for _, f := range []*format{formatNamed(s.Format), formatOf(s.url.Path), formatOf(result.FileName), byMediaType} {
		if f != nil {
			return f
		}
	}
	return nil
}
