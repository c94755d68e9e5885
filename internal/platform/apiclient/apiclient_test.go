package apiclient

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
)

func TestRetriesRepeatTheSameRequest(t *testing.T) {
	answers := []string{
		`{"data":{"result":{"userErrors":[{"code":"IN_PROGRESS"}]}}}`,
		`{"data":{"result":{"userErrors":[{"code":"BUSY"}]}}}`,
		`{"errors":[{"extensions":{"code":"UNAVAILABLE"}}],"data":null}`,
		"",
		`{"data":{"result":{"id":"7","userErrors":[]}}}`,
	}
	bodies := make(chan string, len(answers))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := answers[len(bodies)]
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		if answer == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, answer)
	}))
	defer server.Close()

	api, err := New(server.URL, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	var result struct{ ID string }
	if err := api.Persist(t.Context(), "token", "query", Variables{"key": "k"}, &result); err != nil || result.ID != "7" {
		t.Fatalf("got %+v, %v", result, err)
	}
	var sent []string
	for range answers {
		sent = append(sent, <-bodies)
	}
	if len(slices.Compact(sent)) != 1 {
		t.Errorf("the requests differ: %q", sent)
	}
}
