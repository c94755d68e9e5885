package sheets

import (
	"strings"
	"testing"
)

func TestRowsThatAreNotValuesAreNeverImported(t *testing.T) {
	const codes = "AB12CD34\nCD34EF56\nEF56GH78\nGH78JK90\nJK90MN12\n"
	for _, c := range []struct {
		file  string
		line  int
		cause string
	}{
		{"Column1\nAB12CD3\nCD34", 1, "header or a title"},
		{"0\n" + codes, 1, "header or a title"},
		{"Batch2027A\n" + codes, 1, "header or a title"},
		{"Newsletter2027\nkim@example.com\nlee@example.com", 1, "header or a title"},
		{"code\n(8 characters)\n" + codes, 2, "like a note"},
		{"code\n" + codes + "# used up\n" + codes, 7, "like a note"},
		{"code,batch\nA1,x\nA2,x\nExported by the till on Monday,", 4, "like a note"},
		{"券码\n" + codes + "导出时间：2027-03-01", 7, "like a note"},
		{"code\nA1\n------", 3, "placeholder"},
		{"code\nAB12，CD34、EF56", 2, "several values"},
		{"code\n1-Mar", 2, "into a date"},
		{"code\n01. Mrz", 2, "into a date"},
		{"code\n3月1日", 2, "into a date"},
		{"code\n2027/3/1", 2, "into a date"},
		{"code\n01-mars", 2, "into a date"},
		{"code\n1-ene", 2, "into a date"},
		{"code\nMrz 27", 2, "into a date"},
		{"code\n01-03-2027", 2, "into a date"},
		{"code\n#VALEUR!", 2, "spreadsheet error"},
		{"code\n#¿NOMBRE?", 2, "spreadsheet error"},
		{"code\n#DIV/0!", 2, "spreadsheet error"},
		{"code\n#N/D", 2, "spreadsheet error"},
		{"code\nGesamtergebnis", 2, "totals"},
		{"code\nTotal général", 2, "totals"},
		{"code\n汇总", 2, "totals"},
		{"code\n1'234'567", 2, "thousands separators"},
		{"code\n1.234.567", 2, "thousands separators"},
	} {
		t.Run(c.file, func(t *testing.T) { requireProblem(t, c.file, Options{Headers: CodeHeaders()}, c.line, c.cause) })
	}
}

func TestValuesAreNeverDroppedAsTitles(t *testing.T) {
	buyers := Options{Headers: BuyerHeaders()}
	for _, c := range []refusal{
		{"alice\nbob\nmember\ncarol", 1, "above the header on line 3"},
		{"张三\n李四\n会员\n王五", 1, "above the header on line 3"},
		{"ann\nbo\ncy\ndee\ned\nbuyer\nflorence", 1, "above the header on line 6"},
		{"buyer id\nuser\nalice", 2, "second header or a value"},
		{"email,name\na@example.com,A\nemail,name,city\nb@example.com,B,Rome", 2, "above the header on line 3"},
		{"email\na@example.com\nname,email\nB,b@example.com", 2, "above the header on line 3"},
		{"u1\nu2\nu3\nu4\nu5\nuser id,name\nu6,F", 1, "above the header on line 6"},
	} {
		t.Run(c.file, func(t *testing.T) { requireProblem(t, c.file, buyers, c.line, c.cause) })
	}
	requireValues(t, "buyer\nalice\nmember\ncarol", buyers, "alice", "member", "carol")
	requireValues(t, "Spring sale\nUser\nalice\nbob", buyers, "alice", "bob")
	requireValues(t, "春季活动\n手机号\n13800138000", buyers, "13800138000")
	requireValues(t, "Newsletter\nID\n17\n18", buyers, "17", "18")
	requireValues(t, "Shop,S12\nBatch,B7\nname,user id,city\nKim,u1,Rome", buyers, "u1")
}

func TestASecondTableIsNotReadByTheFirstHeader(t *testing.T) {
	buyers := Options{Headers: BuyerHeaders()}
	requireProblem(t, "name,email\nKim,kim@example.com\nemail,name\nlee@example.com,Lee", buyers, 3, "second table")
	requireProblem(t, "券码\nA1\n兑换码\nA2", Options{}, 3, "second table")
	requireValues(t, "code\nA1\nPROMO-CODE", Options{Column: "code"}, "A1", "PROMO-CODE")
	requireValues(t, "buyer,kind\nalice,buyer\nbob,seller", buyers, "alice", "bob")
}

func TestValuesThatOnlyResembleThemAreKept(t *testing.T) {
	for _, list := range []string{
		"9\n10\n11\n12\n13\n14", "DEC-25\nMAR-01", "set-01\nset-02", "A1\n#SALE\n#A1!", "code1\ncode2\ncode3", "red fox runs\nblue owl sits\nold cat naps", "urn:user:1\nurn:user:2\n17\n18\n19",
	} {
		requireValues(t, list, Options{Headers: CodeHeaders()}, strings.Split(list, "\n")...)
	}
	requireValues(t, book(t, [][]any{{"code"}, {"1-Mar"}}), Options{Headers: CodeHeaders()}, "1-Mar")
}
