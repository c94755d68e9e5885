package cli

type verifyCmd struct{}
