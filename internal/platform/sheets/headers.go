package sheets

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Headers are the usual names of a column. They match whatever their case,
// width, spacing, punctuation, plural s or a remark in brackets.
type Headers struct {
	// Names are recognised anywhere. Messages suggest the first.
	Names []string
	// Vague names are recognised only as a table's sole column: beside other
	// columns, "ID" is as likely to be a row number.
	Vague []string
	// AboveNames is true if the values may be names, so that a row of several words is not refused as a note.
	AboveNames bool
}

// CodeHeaders are the names of a column of voucher codes.
func CodeHeaders() Headers {
	return Headers{
		Names: []string{
			"code", "voucher code", "coupon code", "promo code", "promotion code", "discount code", "gift code",
			"gift card code", "redemption code", "redeem code", "gutscheincode", "code promo", "código",
			"券码", "兑换码", "优惠码", "优惠券码", "兑换券码", "代金券码", "核销码", "激活码", "卡密", "券碼", "兌換碼", "優惠碼",
		},
		Vague: []string{"voucher", "coupon", "pin", "serial", "serial number", "key", "value", "gutschein", "优惠券", "券号", "卡号", "编码", "代码", "序列号"},
	}
}

// BuyerHeaders are the names of a column of buyer IDs.
func BuyerHeaders() Headers {
	return Headers{
		Names: []string{
			"buyer", "buyer id", "user id", "customer id", "member id", "email", "email address", "e-mail-adresse", "adresse e-mail",
			"用户ID", "买家", "买家ID", "会员ID", "客户ID", "用户编号", "邮箱", "电子邮箱", "电子邮件", "邮箱地址", "邮件地址", "用戶ID", "郵箱", "電子郵件",
		},
		Vague:      []string{"id", "uid", "user", "user name", "customer", "member", "account", "mail", "phone", "mobile", "openid", "用户", "用户名", "会员", "账号", "手机号"},
		AboveNames: true,
	}
}

// headerKey is the form in which headers are compared.
func headerKey(text string) string {
	text = norm.NFKC.String(text)
	if name, _, ok := strings.Cut(text, "("); ok && name != "" && strings.HasSuffix(text, ")") {
		text = name
	}
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("@,;|\t", r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	if key == "" {
		return text
	}
	return key
}

// wanted is the column that Options ask for.
type wanted struct {
	names, vague []string
	// usual is the header that messages suggest.
	usual string
	// named is the header that the caller gave, if any.
	named string
	// position counts from 0, and is -1 unless the caller gave a letter or number.
	position int
	// typed is that letter or number.
	typed string
}

func newWanted(h Headers, column string) wanted {
	w := wanted{position: -1}
	if len(h.Names) > 0 {
		w.usual = h.Names[0]
	}
	column = tidy(column)
	if n, err := strconv.Atoi(column); err == nil && n >= 1 && n <= maxColumns {
		w.position, w.typed = n-1, column
	} else if n, ok := columnIndex(strings.ToUpper(column)); ok && len(column) == 1 {
		w.position, w.typed = n, column
	} else if column != "" {
		return w.withHeader(column)
	}
	for _, name := range h.Names {
		w.names = append(w.names, headerKey(name), headerKey(name)+"s")
	}
	for _, name := range h.Vague {
		w.vague = append(w.vague, headerKey(name), headerKey(name)+"s")
	}
	return w
}

func (w wanted) withHeader(header string) wanted {
	return wanted{usual: w.usual, named: header, names: []string{headerKey(header)}, position: -1}
}

// preferHeader takes a letter or number for a header if the table's first full row has it as one. A row that reads
// like data, as any with a number does, counts only if there is no column in that place.
func (w wanted) preferHeader(head []row) wanted {
	if w.position < 0 || len(head) == 0 {
		return w
	}
	first := slices.MaxFunc(head, func(a, b row) int { return a.filled() - b.filled() })
	noSuchColumn := w.position >= len(first.cells)
	if first.has(w.typed) && (noSuchColumn || !first.hasData()) {
		return w.withHeader(w.typed)
	}
	return w
}

// isName reports a header that is not a vague one.
func (w wanted) isName(text string) bool { return slices.Contains(w.names, headerKey(text)) }

// matches lists the columns of r that carry a wanted header.
func (w wanted) matches(r row) []int {
	var columns []int
	vagueCounts := w.position >= 0 || r.filled() == 1
	for i, c := range r.cells {
		if c.text == "" || w.position >= 0 && i != w.position {
			continue
		}
		key := headerKey(c.text)
		if slices.Contains(w.names, key) || vagueCounts && slices.Contains(w.vague, key) {
			columns = append(columns, i)
		}
	}
	return columns
}

// headerRow finds the header in head, or returns -1. A title or a line of
// export details may use the same word, so a wider row below it wins, unless
// that row reads like data.
func (w wanted) headerRow(head []row) int {
	best := -1
	for i, r := range head {
		columns := w.matches(r)
		if len(columns) == 0 {
			continue
		}
		// A stray vague word in a table of several columns is not its header.
		if w.position < 0 && !w.isName(r.cells[columns[0]].text) && i+1 < len(head) && head[i+1].filled() > 1 {
			continue
		}
		if best < 0 || !r.hasData() && (r.filled() > head[best].filled() || head[best].hasData() && r.filled() == head[best].filled()) {
			best = i
		}
	}
	return best
}

func (r row) hasData() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return looksLikeValue(c.text) })
}

// columnName turns 0 into A and 26 into AA.
func columnName(index int) string {
	name := ""
	for index++; index > 0; index = (index - 1) / 26 {
		name = string(rune('A'+(index-1)%26)) + name
	}
	return name
}

// columnIndex is the inverse of columnName.
func columnIndex(name string) (int, bool) {
	n := 0
	for _, r := range name {
		if n = n*26 + int(r-'A') + 1; r < 'A' || r > 'Z' || n > maxColumns {
			return 0, false
		}
	}
	return n - 1, n > 0
}
