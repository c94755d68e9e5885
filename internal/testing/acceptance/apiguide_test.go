package acceptance_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestAPIGuideExamplesGiveTheAnswersShown(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/api.md")
	require.NoError(t, err)
	examples := regexp.MustCompile("(?s)```graphql\n# As (.*?)\n(.*?)```\n\n```json\n(.*?)```").FindAllStringSubmatch(string(guide), -1)
	require.NotEmpty(t, examples)
	require.Len(t, examples, strings.Count(string(guide), "```graphql"), "an example lacks its caller or its answer")
	// Order IDs, codes, tokens and cursors differ on each run. The first answer to show one says what it stands for.
	varying := regexp.MustCompile(`"(\d{16,}|\w{4}-\w{4}-\w{4}|eyJ[^"]+|b3JkZXJz[^"]+)"`)

	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Set(time.Date(2027, 1, 31, 4, 0, 0, 0, time.UTC))
		callers := map[string]*apptest.Client{
			"anyone": s.Anonymous(), "a manager": s.As(domain.Manager), "the shop": s.As(domain.Shop), "a viewer": s.As(domain.Viewer),
		}
		actual := map[string]string{}
		fill := func(text string) string {
			return varying.ReplaceAllStringFunc(text, func(shown string) string { return actual[shown] })
		}
		for _, example := range examples {
			caller, operation, shown := callers[example[1]], fill(example[2]), example[3]
			require.NotNil(t, caller, example[1])
			var answer *apptest.Answer
			if strings.HasPrefix(operation, "subscription") {
				answer = caller.SubscribeSSE(operation, nil).Next()
			} else {
				answer = caller.Do(operation, nil)
			}
			placeholders, values := varying.FindAllString(shown, -1), varying.FindAllString(answer.Body, -1)
			require.Len(t, values, len(placeholders), answer.Body)
			for i, placeholder := range placeholders {
				if actual[placeholder] == "" {
					actual[placeholder] = values[i]
				}
			}
			require.JSONEq(t, fill(shown), answer.Body, operation)
			if token := answer.String("issueBuyerToken.token"); token != "" {
				callers["the buyer"] = s.Bearer(token)
			}
		}
	})
}
