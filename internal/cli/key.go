package cli

type keyCmd struct{}
