package sales

// crowdRequests is more than steady trade keeps waiting at once.
const crowdRequests = 32

// Crowded reports whether this server is in a rush of purchases, during which background work should leave it the CPU.
func (s *Service) Crowded() bool { return s.batcher.crowd.Load() >= crowdRequests }
