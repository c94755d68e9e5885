package acceptance_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/verify"
)

const (
	importArguments = `file: $file, dryRun: $dryRun, column: $column, progressKey: $key, encoding: $encoding) {
		added duplicates preview column warnings { line message } problems { line message } userErrors { code message field } } }`
	importHead       = `mutation($id: ID!, $file: Upload!, $dryRun: Boolean! = false, $column: String, $key: String, $encoding: String) { import: `
	importCodesText  = importHead + `importVoucherCodes(voucherId: $id, ` + importArguments
	importBuyersText = importHead + `importInvitedBuyers(campaignId: $id, ` + importArguments
)

func importCodeFile(s *apptest.Shop, sale apptest.Sale, file string) *apptest.Answer {
	return s.As(domain.Manager).Upload(importCodesText, apptest.Vars{"id": sale.VoucherID}, "codes.csv", []byte(file))
}

func importBuyerFile(s *apptest.Shop, sale apptest.Sale, file string) *apptest.Answer {
	return s.As(domain.Manager).Upload(importBuyersText, apptest.Vars{"id": sale.CampaignID}, "buyers.csv", []byte(file))
}

// emptyPool is the input for a voucher that has no codes yet.
func emptyPool() apptest.Vars { return apptest.Vars{"codeSource": "IMPORTED", "stock": 0} }

// numberedFile lists prefix00000 and so on, from one number to just before another.
func numberedFile(prefix string, from, to int) string {
	var file strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&file, "%s%05d\n", prefix, i)
	}
	return file.String()
}

func requireImported(t *testing.T, answer *apptest.Answer, added, duplicates int) {
	t.Helper()
	require.Equal(t, []int{added, duplicates}, []int{answer.OK().Int("import.added"), answer.Int("import.duplicates")}, "added and duplicates")
}

func requireSoundPools(t *testing.T, db *database.DB) {
	t.Helper()
	report, err := verify.Check(t.Context(), db)
	require.NoError(t, err)
	require.Empty(t, report.Problems)
}

func TestImportGivesTheSameCodesHoweverTheFileWasSaved(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		want := []string{"00123", "春节-88", "9007199254740993"}
		table := "新年活动\r\n\r\n序号;券码;备注\r\n1;00123;\"a;b\"\r\n2; 春节-88 ;\r\n3;9007199254740993;\r\n"
		gbk, err := simplifiedchinese.GBK.NewEncoder().String(table)
		require.NoError(t, err)
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(table, ";", "\t"))
		require.NoError(t, err)
		book := excelize.NewFile()
		require.NoError(t, book.SetSheetCol("Sheet1", "B2", new(append([]string{"Voucher Code"}, want...))))
		workbook, err := book.WriteToBuffer()
		require.NoError(t, err)

		sale := s.Sale(nil, emptyPool())
		requireImported(t, importCodeFile(s, sale, "code\n"+strings.Join(want, "\n")), 3, 0)
		for _, file := range []string{table, "\ufeff" + table, gbk, utf16, workbook.String()} {
			again := importCodeFile(s, sale, file)
			requireImported(t, again, 0, 3)
			assert.Equal(t, want, again.Strings("import.preview"))
		}
		assert.Equal(t, 3, s.Remaining(sale.VoucherID))
	})
}

func TestImportDryRunPreviewsAndChangesNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, manager := s.Sale(nil, emptyPool()), s.As(domain.Manager)
		importCodeFile(s, sale, "C00003").OK()
		file := []byte("batch,secret\n" + numberedFile("spring,C", 0, 30) + "spring,C00007\n")
		vars := apptest.Vars{"id": sale.VoucherID, "dryRun": true}
		assert.Contains(t, manager.Upload(importCodesText, vars, "a.csv", file).Problem().Message, "Name the column")

		vars["column"] = "secret"
		preview := manager.Upload(importCodesText, vars, "a.csv", file)
		requireImported(t, preview, 29, 2)
		assert.Equal(t, strings.Fields(numberedFile("C", 0, 20)), preview.Strings("import.preview"))
		assert.Equal(t, 1, s.App.DB.PoolCode.Query().CountX(t.Context()))
		assert.Equal(t, 1, s.Remaining(sale.VoucherID))

		vars["dryRun"] = false
		requireImported(t, manager.Upload(importCodesText, vars, "a.csv", file), 29, 2)
		assert.Equal(t, 30, s.Remaining(sale.VoucherID))
		log := s.As(domain.Owner).Must(`{ auditLog(subjectType: "voucher", first: 1) { nodes { actor action changes { field new } } } }`, nil)
		assert.JSONEq(t, `{"actor": "manager", "action": "voucher.codes_imported", "changes": [
			{"field": "stock", "new": "30"}, {"field": "added", "new": "29"}, {"field": "duplicates", "new": "2"}]}`, log.JSON("auditLog.nodes.0"))
	})
}

func TestImportReportsEveryClashWithItsLine(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, other := s.Sale(nil, emptyPool()), s.Sale(nil, emptyPool())
		importCodeFile(s, sale, "OURS-1").OK()
		importCodeFile(s, other, "THEIRS-1").OK()
		generated := s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a").VoucherCode

		file := "code\nGOOD-1\nｇｏｏｄ 1\ntheirs1\nours1\n" + generated + "\n1.23E+18\n- -\nGOOD-2\n"
		for _, dryRun := range []bool{true, false} {
			answer := s.As(domain.Manager).Upload(importCodesText, apptest.Vars{"id": sale.VoucherID, "dryRun": dryRun}, "a.csv", []byte(file))
			assert.Equal(t, domain.InvalidInput, answer.Code())
			assert.Contains(t, answer.Problem().Message, "Nothing was imported. Line 3")
			assert.Zero(t, answer.Int("import.added"))
			require.Equal(t, []string{"3", "4", "5", "6", "7", "8"}, answer.Strings("import.problems.*.line"))
			for i, cause := range []string{`"GOOD-1" on line 2`, "another voucher (ID " + other.VoucherID, `"OURS-1"`, "another voucher", "scientific notation", "only dashes"} {
				assert.Contains(t, answer.Strings("import.problems.*.message")[i], cause)
			}
		}
		assert.Equal(t, 1, s.Remaining(sale.VoucherID))

		chinese := s.As(domain.Manager).With("Accept-Language", "zh-CN").Upload(importCodesText, apptest.Vars{"id": sale.VoucherID}, "a.csv", []byte("code\n1.23E+18"))
		assert.Contains(t, chinese.String("import.problems.0.message"), "科学记数法")
	})
}

func TestImportThatFailsLateLeavesNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, other := s.Sale(nil, emptyPool()), s.Sale(nil, emptyPool())
		importCodeFile(s, other, "Z1").OK()
		file := numberedFile("C", 0, 2500)
		assert.Equal(t, []string{"2501"}, importCodeFile(s, sale, file+"Z1").Strings("import.problems.*.line"))
		assert.Equal(t, domain.SoldOut, s.Buyer("kim").Buy(sale.VoucherID, "a").Code())

		// What it had staged is in nobody's way, and the rest of that is swept.
		requireImported(t, importCodeFile(s, other, numberedFile("C", 0, 10)), 10, 0)
		require.NoError(t, s.App.Imports.Sweep(t.Context()))
		assert.Equal(t, 11, s.App.DB.PoolCode.Query().CountX(t.Context()))
		requireSoundPools(t, s.App.DB)
	})
}

func TestImportsThatRaceGiveEachCodeOneOwner(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const codes = 2500
		servers := []*apptest.Shop{s, s.Second()}
		race := func(prefix string, sales ...apptest.Sale) (added, refused int) {
			answers := make([]*apptest.Answer, len(sales))
			var all sync.WaitGroup
			for i, sale := range sales {
				all.Go(func() { answers[i] = importCodeFile(servers[i], sale, numberedFile(prefix, 0, codes)) })
			}
			all.Wait()
			for _, answer := range answers {
				if added += answer.Int("import.added"); answer.Code() != "" {
					refused++
					assert.Contains(t, answer.Problem().Message, "another voucher")
				}
			}
			return added, refused
		}
		one, two := s.Sale(nil, emptyPool()), s.Sale(nil, emptyPool())
		added, refused := race("A", one, one)
		assert.Equal(t, []int{codes, 0}, []int{added, refused}, "into one voucher")
		added, refused = race("B", one, two)
		assert.Equal(t, []int{codes, 1}, []int{added, refused}, "into two")
		assert.Equal(t, 2*codes, s.Remaining(one.VoucherID)+s.Remaining(two.VoucherID))
		requireSoundPools(t, s.App.DB)
	})
}

func TestImportTakesOverTheCodesOfADeletedDraft(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		draft := s.Draft(nil, emptyPool())
		importCodeFile(s, draft, "A1\nA2").OK()
		importBuyerFile(s, draft, "kim@example.com").OK()
		s.As(domain.Owner).Must(`mutation($id: ID!) { deleteCampaign(id: $id) { userErrors { message } } }`, apptest.Vars{"id": draft.CampaignID})
		requireImported(t, importCodeFile(s, s.Draft(nil, emptyPool()), "a-1"), 1, 0)
		require.NoError(t, s.App.Imports.Sweep(t.Context()))
		assert.Equal(t, "a-1", s.App.DB.PoolCode.Query().OnlyX(t.Context()).CodeText)
		assert.Zero(t, s.App.DB.Invite.Query().CountX(t.Context()))
	})
}

func TestImportRefusals(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	sale := s.Sale(nil, emptyPool())
	assert.Equal(t, domain.InvalidState, importCodeFile(s, s.Sale(nil, nil), "A1").Code(), "generated codes")
	assert.Equal(t, domain.NotFound, importCodeFile(s, apptest.Sale{VoucherID: "999"}, "A1").Code())
	assert.Equal(t, domain.NotFound, importBuyerFile(s, apptest.Sale{CampaignID: "999"}, "A1").Code())
	for file, cause := range map[string]string{"": "no values", "code\n": "no values", "%PDF-1.7": "PDF", "code\n" + strings.Repeat("A", 250): "longer than"} {
		problem := importCodeFile(s, sale, file).Problem()
		assert.Equal(t, "file", problem.Field)
		assert.Contains(t, problem.Message, cause)
	}
	for _, c := range []*apptest.Client{s.As(domain.Viewer), s.As(domain.Shop), s.As(domain.Cashier), s.Buyer("kim"), s.Anonymous()} {
		for _, mutation := range []string{importCodesText, importBuyersText} {
			code := c.Upload(mutation, apptest.Vars{"id": sale.VoucherID}, "a.csv", []byte("A1")).Code()
			assert.Contains(t, []domain.Code{domain.Forbidden, domain.Unauthenticated}, code)
		}
	}
	assert.Zero(t, s.Remaining(sale.VoucherID))
}

func TestImportWarnsAndTakesAnEncoding(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, emptyPool())
		preview := func(encoding any, file string) *apptest.Answer {
			vars := apptest.Vars{"id": sale.VoucherID, "dryRun": true, "encoding": encoding}
			return s.As(domain.Manager).Upload(importCodesText, vars, "a.csv", []byte(file))
		}
		repeated := preview(nil, "coupon\nSAVE\nCOUPON\nHELLO")
		requireImported(t, repeated, 2, 0)
		assert.Equal(t, "coupon", repeated.String("import.column"))
		assert.Equal(t, 3, repeated.Int("import.warnings.0.line"))

		assert.Contains(t, preview(nil, "code\nDvo\xf8ak").String("import.warnings.0.message"), "choose the encoding")
		assert.Equal(t, []string{"Dvořak"}, preview("Windows-1250", "code\nDvo\xf8ak").Strings("import.preview"))
		assert.Equal(t, []string{"café"}, preview("macintosh", "code\ncaf\x8e").Strings("import.preview"))
		assert.Contains(t, preview("klingon", "A1").Problem().Message, "encoding is unknown")
	})
}

func TestImportedCodesMatchByFoldingAndWithoutInvisibleCharacters(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, emptyPool())
		requireImported(t, importCodeFile(s, sale, "code\nstraße5\nAB12\nAB\u200b12"), 2, 1)
		assert.Contains(t, importCodeFile(s, sale, "STRASSE5").Problem().Message, `matches this voucher's code "straße5"`)
	})
}
