package transport

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"doorbuster/graph/internal/operation"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/overload"
)

func TestUnfinishedBodiesCannotFillTheMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := NewServer(Config{Runner: &operation.Runner{Config: operation.Config{Gate: overload.New()}}})
		read := func(role domain.Role, body io.Reader) error {
			r := &request{server: server}
			r.Identity.Role = role
			return r.readBody(t.Context(), body, func([]byte) error { return nil })
		}
		large := func() *strings.Reader { return strings.NewReader(strings.Repeat(" ", maxBodyBytes/2)) }
		stall, hangUp := io.Pipe()
		for range maxLargeBodies {
			go func() { assert.ErrorIs(t, read("", io.MultiReader(large(), stall)), errCutBody) }()
		}
		synctest.Wait()

		oneMore := large()
		assert.ErrorIs(t, read("", oneMore), operation.ErrOverloaded)
		assert.EqualValues(t, smallBodyBytes+1, int(oneMore.Size())-oneMore.Len(), "the rest was not taken in")
		assert.NoError(t, read("", strings.NewReader(strings.Repeat(" ", smallBodyBytes))))
		assert.NoError(t, read(domain.Manager, large()))

		hangUp.CloseWithError(io.ErrUnexpectedEOF)
		assert.NoError(t, read("", large()))
		synctest.Wait()
	})
}
