package sales

// crowdRequests is more than steady trade keeps waiting at once.
const crowdRequests = 32

// Crowded reports whether buyers are pressing on this server just now, so that work that can wait may give way.
func (s *Service) Crowded() bool { return s.batcher.crowd.Load() >= crowdRequests }
