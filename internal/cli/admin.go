package cli

type adminCmd struct{}
