package acceptance_test

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const importCodesDryRun = `mutation($id: ID!, $file: Upload!) { importVoucherCodes(voucherId: $id, file: $file, dryRun: true) { added } }`

func formPart(name, content string) string {
	return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"; filename=\"codes.csv\"\r\n\r\n" + content + "\r\n"
}

func formHead(query, voucherID string) string {
	return formPart("operations", `{"query":`+strconv.Quote(query)+`,"variables":{"id":"`+voucherID+`","file":null}}`) +
		formPart("map", `{"0":["variables.file"]}`)
}

const formEnd = "--b--\r\n"

func sendForm(c *apptest.Client, parts ...io.Reader) *apptest.Answer {
	return c.Send(http.MethodPost, "/graphql", "multipart/form-data; boundary=b", io.MultiReader(parts...))
}

func TestAnUploadIsRefusedWithoutWaitingForItsFile(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	for _, try := range []struct {
		who    *apptest.Client
		sent   string
		status int
	}{
		{s.Anonymous(), "-", http.StatusUnauthorized},
		{s.Bearer("dbk_unknown"), "-", http.StatusUnauthorized},
		{s.Buyer("kim"), "-", http.StatusForbidden},
		{s.As(domain.Viewer), "-", http.StatusForbidden},
		{s.As(domain.Manager), formHead(`mutation { revokeApiKey(id: 1) { secret } }`, "1") + formPart("0", "A1"), http.StatusForbidden},
		{s.As(domain.Manager), formHead(`{ serverTime }`, "1") + formPart("0", "A1"), http.StatusBadRequest},
	} {
		rest, never := io.Pipe()
		t.Cleanup(func() { _ = never.Close() })
		answer := sendForm(try.who, strings.NewReader(try.sent), rest)
		assert.Equal(t, try.status, answer.Status, answer.Body)
		assert.Len(t, answer.Errors, 1)
	}
}

func TestAnUploadMustBeWholeAndAtMost100MB(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	sale, manager := s.Draft(nil, apptest.Vars{"stock": 0, "codeSource": "IMPORTED"}), s.As(domain.Manager)
	head, file := formHead(importCodesDryRun, sale.VoucherID), formPart("0", "SPRING-A1\nSPRING-B2")
	assert.Equal(t, 2, sendForm(manager, strings.NewReader(head+file+formEnd)).OK().Int("importVoucherCodes.added"))

	for name, form := range map[string]string{
		"cut short":   head + file,
		"no file":     head + formEnd,
		"two files":   head + file + formPart("1", "C3") + formEnd,
		"file first":  file + head + formEnd,
		"other name":  head + formPart("1", "C3") + formEnd,
		"wrong place": strings.Replace(head, "variables.file", "variables.id.3.x", 1) + file + formEnd,
	} {
		answer := sendForm(manager, strings.NewReader(form))
		assert.Equal(t, http.StatusBadRequest, answer.Status, name)
		assert.Equal(t, domain.InvalidInput, answer.Code(), name)
	}

	parts := []io.Reader{strings.NewReader(head + file)}
	mebibyte := bytes.Repeat([]byte("A"), 1<<20)
	for range 100 {
		parts = append(parts, bytes.NewReader(mebibyte))
	}
	answer := sendForm(manager, append(parts, strings.NewReader("\r\n"+formEnd))...)
	assert.Equal(t, http.StatusRequestEntityTooLarge, answer.Status)
	assert.Contains(t, answer.Problem().Message, "larger than 100 MB")
}
