package graph

import (
	"context"

	"doorbuster/graph/model"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/mail"
	"doorbuster/internal/signin"
)

func languageOf(ctx context.Context) string {
	return messages.Language(requestOf(ctx).Header("Accept-Language"))
}

func visitorOf(ctx context.Context) signin.Visitor {
	return signin.Visitor{Address: requestOf(ctx).clientAddress(), Language: languageOf(ctx)}
}

func codePayload(ctx context.Context, made signin.Request, err error) (*model.SignInCodePayload, error) {
	userErrors, err := refusals(ctx, err)
	return &model.SignInCodePayload{RequestID: made.ID, ExpiresAt: made.Expires, Challenge: made.Challenge, UserErrors: userErrors}, err
}

func mailPayload(ctx context.Context, queued *mail.Entry, err error) (*model.MailPayload, error) {
	userErrors, err := refusals(ctx, err)
	return &model.MailPayload{Mail: queued, UserErrors: userErrors}, err
}
