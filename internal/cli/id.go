package cli

type idCmd struct{}
