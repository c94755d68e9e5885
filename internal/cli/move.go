package cli

type moveCmd struct{}
