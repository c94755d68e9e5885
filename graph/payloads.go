package graph

import (
	"context"
	"errors"
	"time"

	"doorbuster/ent"
	"doorbuster/graph/model"
	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/imports"
	"doorbuster/internal/platform/overload"
)

// refusals splits a service's error into a payload's userErrors, or else a top-level error.
// A service gives a nil result with any error, so a mutation ends with:
//
//	userErrors, err := refusals(ctx, err)
//	return &model.Payload{Result: result, UserErrors: userErrors}, err
func refusals(ctx context.Context, err error) ([]*model.UserError, error) {
	if err == nil {
		return nil, nil
	}
	problems, many := errors.AsType[domain.Problems](err)
	if !many {
		problem, coded := errors.AsType[*domain.Error](err)
		if !coded || !problem.Code.IsRefusal() {
			return nil, err
		}
		problems = domain.Problems{problem}
	}
	list := make([]*model.UserError, len(problems))
	for i, problem := range problems {
		list[i] = &model.UserError{Code: problem.Code, Message: say(ctx, problem.Text), Field: problem.Field, OrderID: problem.OrderID}
		list[i].Limit = problem.Limit
		if problem.Code == domain.Busy {
			list[i].RetryAfterMs = new(int(overload.RetryAfter.Milliseconds()))
		}
	}
	return list, nil
}

func campaignPayload(ctx context.Context, campaign *ent.Campaign, err error) (*model.CampaignPayload, error) {
	userErrors, err := refusals(ctx, err)
	return &model.CampaignPayload{Campaign: campaign, UserErrors: userErrors}, err
}

func deletePayload(ctx context.Context, id int64, err error) (*model.DeletePayload, error) {
	if err == nil {
		return &model.DeletePayload{DeletedID: &id}, nil
	}
	userErrors, err := refusals(ctx, err)
	return &model.DeletePayload{UserErrors: userErrors}, err
}

func tokenPayload(ctx context.Context, token string, expires time.Time, err error) (*model.BuyerTokenPayload, error) {
	if err != nil {
		userErrors, err := refusals(ctx, err)
		return &model.BuyerTokenPayload{UserErrors: userErrors}, err
	}
	return &model.BuyerTokenPayload{Token: &token, ExpiresAt: &expires}, nil
}

func invitationPayload(ctx context.Context, made *auth.Invitation, err error) (*model.InvitationPayload, error) {
	if err != nil {
		userErrors, err := refusals(ctx, err)
		return &model.InvitationPayload{UserErrors: userErrors}, err
	}
	return &model.InvitationPayload{Staff: made.Account, Token: &made.Token, ExpiresAt: &made.Expires}, nil
}

func importPayload(ctx context.Context, result imports.Result, err error) (*model.ImportPayload, error) {
	payload := &model.ImportPayload{Added: result.Added, Duplicates: result.Duplicates, Preview: result.Preview}
	if result.Column != "" {
		payload.Column = &result.Column
	}
	for _, found := range result.Warnings {
		warning := &model.ImportWarning{Message: say(ctx, found.Message)}
		if found.Line > 0 {
			warning.Line = &found.Line
		}
		payload.Warnings = append(payload.Warnings, warning)
	}
	for _, problem := range result.Problems {
		payload.Problems = append(payload.Problems, &model.RowProblem{Line: problem.Line, Message: say(ctx, problem.Message)})
	}
	payload.UserErrors, err = refusals(ctx, err)
	return payload, err
}

// secretPayload is for the two mutations that may show a receiver's secret.
func secretPayload(ctx context.Context, receiver *ent.Webhook, err error) (*model.WebhookPayload, error) {
	userErrors, err := refusals(ctx, err)
	payload := &model.WebhookPayload{Webhook: receiver, UserErrors: userErrors}
	if receiver != nil {
		payload.Secret = &receiver.Secret
	}
	return payload, err
}
