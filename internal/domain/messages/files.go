package messages

import "embed"

//go:embed catalogues/*.json
var files embed.FS
