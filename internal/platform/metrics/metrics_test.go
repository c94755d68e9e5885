package metrics_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/platform/metrics"
)

func TestErrorSeriesExistBeforeTheFirstError(t *testing.T) {
	page := assert.HTTPBody(metrics.New().Handler().ServeHTTP, http.MethodGet, "/metrics", nil)
	assert.Contains(t, page, `doorbuster_graphql_errors_total{code="internal"} 0`)
	assert.Contains(t, page, `doorbuster_graphql_errors_total{code="unavailable"} 0`)
}
