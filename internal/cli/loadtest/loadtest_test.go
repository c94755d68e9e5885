package loadtest

import (
	"io"
	"net/http"
	"net/http/httptest"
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
		"--countdown":          func(o *Options) { o.Countdown = -1 },
		"not Doorbuster's API": func(*Options) {},
	} {
		options := Options{URL: other.URL, Key: "key", Buyers: 1, Stock: 1, Connections: 1}
		change(&options)
		if err := Run(t.Context(), options, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
