package metrics

// WatchRedis adds the gauge that shows an outage of Redis, which buyers do not notice. Call it once.
func (m *Metrics) WatchRedis(available func() bool) {
	m.gauge("doorbuster_redis_available", "1 while this server uses Redis, and 0 while it does without.", func() float64 {
		if available() {
			return 1
		}
		return 0
	})
}
