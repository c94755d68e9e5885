package model

import "doorbuster/internal/mail"

// The list of mails, under its names in the schema.
type (
	MailConnection = Connection[*mail.Entry]
	MailEdge       = Edge[*mail.Entry]
)
