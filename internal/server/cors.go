package server

import (
	"net/http"
	"slices"
	"strings"
)

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Origin") != "" && r.Header.Get("Access-Control-Request-Method") != ""
}

// share lets a page from one of the origins read the answer. It never allows credentials, so a page needs a token.
func share(header http.Header, r *http.Request, origins []string) (allowed bool) {
	header.Add("Vary", "Origin")
	origin := r.Header.Get("Origin")
	switch {
	case origin == "":
		return false
	case slices.Contains(origins, "*"):
		origin = "*"
	case !slices.Contains(origins, strings.ToLower(origin)):
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "ETag, Retry-After, Content-Disposition, *")
	return true
}

func answerPreflight(w http.ResponseWriter, r *http.Request, origins []string) {
	if !share(w.Header(), r, origins) {
		refuse(w, http.StatusForbidden, "pages from this origin may not call this server", "list it under `settings: {cors_origins: […]}` in penstock.yaml")
		return
	}
	w.Header().Set("Access-Control-Allow-Methods", "GET, HEAD, POST")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Content-Encoding, Idempotency-Key, If-None-Match, *")
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}
