package cli

type loadtestCmd struct{}
