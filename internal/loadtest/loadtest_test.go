package loadtest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestCompareFindsEachKindOfWrongSale(t *testing.T) {
	buyers := []buyer{{id: "a", orderID: "1"}, {id: "b", orderID: "2"}, {id: "c"}}
	right := []order{{"1", "a"}, {"2", "b"}}
	if problems := compare(buyers, right, 2, 0); problems != nil {
		t.Errorf("a right sale has the problems %q", problems)
	}
	for name, sale := range map[string]struct {
		orders           []order
		stock, remaining int
		want             string
	}{
		"lost":          {right[:1], 2, 1, "order 2 was shown to b, but is not stored"},
		"doubled":       {[]order{{"1", "a"}, {"2", "b"}, {"3", "a"}}, 3, 0, "order 3 is stored for a, who was not shown it"},
		"oversold":      {right, 1, 0, "should make 1"},
		"false refusal": {right, 3, 1, "should make 3"},
		"wrong stock":   {right, 2, 1, "do not make the stock"},
	} {
		if problems := strings.Join(compare(buyers, sale.orders, sale.stock, sale.remaining), "\n"); !strings.Contains(problems, sale.want) {
			t.Errorf("%s: got %q, want %q", name, problems, sale.want)
		}
	}
}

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

	api, err := newClient(server.URL, 1)
	if err != nil {
		t.Fatal(err)
	}
	var result struct{ ID string }
	if err := api.persist(t.Context(), "token", "query", variables{"key": "k"}, &result); err != nil || result.ID != "7" {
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

func TestBadOptionsAreNamed(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	for want, change := range map[string]func(*Options){
		"--url":                func(o *Options) { o.URL = strings.TrimPrefix(o.URL, "http://") },
		"--key is empty":       func(o *Options) { o.Key = " " },
		"--key holds":          func(o *Options) { o.Key = "a\nb" },
		"--buyers":             func(o *Options) { o.Buyers = 0 },
		"--stock":              func(o *Options) { o.Stock = -1 },
		"--connections":        func(o *Options) { o.Connections = 0 },
		"not Doorbuster's API": func(*Options) {},
	} {
		options := Options{URL: other.URL, Key: "key", Buyers: 1, Stock: 1, Connections: 1}
		change(&options)
		if err := Run(t.Context(), options, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
