package merchants

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/imports"
	"doorbuster/internal/platform/sheets"
)

// These keep an import short enough for one transaction.
const (
	maxImportRows   = 5000
	maxImportGroups = 200
)

var (
	nameHeaders = sheets.Headers{
		Names: []string{
			"name", "merchant", "merchant name", "business", "business name", "shop", "shop name", "store", "store name",
			"branch", "branch name", "商户", "商户名称", "商家", "商家名称", "门店", "门店名称", "店名", "名称", "商戶", "商戶名稱",
		},
		AboveNames: true,
	}
	otherHeaders = []sheets.Headers{
		{Names: []string{"address", "street address", "adresse", "地址", "商户地址", "门店地址", "详细地址"}},
		{Names: []string{"phone", "phone number", "telephone", "tel", "mobile", "telefon", "电话", "联系电话", "电话号码", "手机号", "電話"}},
		{Names: []string{"group", "merchant group", "gruppe", "分组", "商户分组", "商户组", "分組"}},
	}
)

// listed is all that a file says about one merchant, perhaps on several lines.
type listed struct {
	line                 int
	name, address, phone string
	groups               []string
}

func (l *listed) String() string {
	parts := []string{l.name, l.address, l.phone, strings.Join(l.groups, "; ")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// nameKey lets a file spell a name in another case, or with other spacing.
func nameKey(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(domain.StripInvisible(name)), " "))
}

// fileReader gathers a file's merchants.
type fileReader struct {
	stored    []*ent.MerchantGroup
	merchants []*listed
	byName    map[string]*listed
	rows      int
	// groupNames has the first spelling of each group.
	groupNames map[string]string
}

func readFile(ctx context.Context, in imports.Request, groups []*ent.MerchantGroup) (*fileReader, sheets.Report, error) {
	options, err := in.Options(nameHeaders)
	if err != nil {
		return nil, sheets.Report{}, err
	}
	options.Others, options.Prose = otherHeaders, true
	r := &fileReader{stored: groups, byName: map[string]*listed{}, groupNames: map[string]string{}}
	report, err := sheets.Read(ctx, in.File, options, r.add)
	return r, report, err
}

func (r *fileReader) add(row sheets.Value) error {
	if r.rows++; r.rows > maxImportRows {
		return domain.Invalid("file", "merchants.tooManyRows", "Max", maxImportRows)
	}
	m, problems := Details{&row.Text, &row.Others[0], &row.Others[1]}.appliedTo(ent.Merchant{})
	if len(problems) > 0 {
		return &sheets.Problem{Line: row.Line, Message: problems[0].Text}
	}
	entry := r.byName[nameKey(m.Name)]
	if entry == nil {
		entry = &listed{line: row.Line, name: m.Name}
		r.byName[nameKey(m.Name)], r.merchants = entry, append(r.merchants, entry)
	}
	differs := func(first, second string) bool { return first != "" && second != "" && first != second }
	if differs(entry.address, m.Address) || differs(entry.phone, m.Phone) {
		return sheets.NewProblem(row.Line, "merchants.sameNameTwice", "Name", m.Name, "Line", entry.line)
	}
	entry.address, entry.phone = cmp.Or(entry.address, m.Address), cmp.Or(entry.phone, m.Phone)
	return r.addGroups(entry, row.Line, row.Others[2])
}

func (r *fileReader) addGroups(entry *listed, line int, cell string) error {
	names := []string{cell}
	if r.storedGroup(cell) == nil {
		names = strings.FieldsFunc(cell, func(c rune) bool { return strings.ContainsRune(";,|；，、", c) })
	}
	for _, name := range names {
		key := nameKey(name)
		if key == "" {
			continue
		}
		if problem := domain.CheckText("group", name, 1, domain.MaxNameChars); problem != nil {
			return &sheets.Problem{Line: line, Message: problem.Text}
		}
		r.groupNames[key] = cmp.Or(r.groupNames[key], strings.TrimSpace(name))
		if len(r.groupNames) > maxImportGroups {
			return domain.Invalid("file", "merchants.tooManyGroups", "Max", maxImportGroups)
		}
		if !slices.Contains(entry.groups, r.groupNames[key]) {
			entry.groups = append(entry.groups, r.groupNames[key])
		}
	}
	return nil
}

func (r *fileReader) storedGroup(name string) *ent.MerchantGroup {
	key := nameKey(name)
	if i := slices.IndexFunc(r.stored, func(g *ent.MerchantGroup) bool { return nameKey(g.Name) == key }); i >= 0 {
		return r.stored[i]
	}
	return nil
}
