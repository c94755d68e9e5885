package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestTheAuditLogSaysWhoChangedWhat(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		const markup = `=1+1 <img src=x onerror=alert(1)> ';--`
		cafe := addMerchantNamed(s, markup)
		kim, lee := hireStaff(s, "kim@example.com", domain.Owner, nil), hireStaff(s, "lee@example.com", domain.Viewer, nil)
		now := s.Clock.Freeze()
		for range 2 { // A repeat changes nothing, and so records nothing.
			kim.Must(setRoleMutation, apptest.Vars{"id": lee.id, "role": "CASHIER", "merchant": cafe})
		}
		kim.Must(setRoleMutation, apptest.Vars{"id": lee.id, "role": "SHOP"})
		for range 2 {
			kim.Must(setDisabledMutation, apptest.Vars{"id": lee.id, "disabled": true})
		}

		log := s.As(domain.Manager).Must(`query($id: ID) { auditLog(subjectType: "staff", subjectId: $id) {
			totalCount nodes { at actor actorKind action subjectName changes { field old new } } } }`, apptest.Vars{"id": lee.id})
		var entries []string
		for i := range log.Len("auditLog.nodes") {
			at := fmt.Sprintf("auditLog.nodes.%d.", i)
			entries = append(entries, fmt.Sprintf("%s %s %s %s %s %q %q", log.String(at+"actorKind"), log.String(at+"actor"), log.String(at+"action"),
				log.String(at+"subjectName"), log.Strings(at+"changes.*.field"), log.Strings(at+"changes.*.old"), log.Strings(at+"changes.*.new")))
		}
		assert.Equal(t, []string{
			`staff kim staff.disabled lee [disabled] ["false"] ["true"]`,
			`staff kim staff.role_changed lee [role merchant] ["CASHIER" "` + markup + `"] ["SHOP" ""]`,
			`staff kim staff.role_changed lee [role merchant] ["VIEWER" ""] ["CASHIER" "` + markup + `"]`,
			`staff lee staff.password_set lee [] [] []`,
			`key owner staff.invited lee [email role] ["" ""] ["lee@example.com" "VIEWER"]`,
		}, entries)
		assert.Equal(t, 5, log.Int("auditLog.totalCount"))
		assert.Equal(t, now, log.Time("auditLog.nodes.0.at"))
	})
}

func TestTheAuditLogGivesEachEntryOnceWhileItGrows(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		for i := range 5 {
			addMerchantNamed(s, fmt.Sprint(i))
		}
		const page = `query($after: String, $type: String = "merchant") {
			auditLog(first: 2, after: $after, subjectType: $type) { nodes { subjectName } pageInfo { hasNextPage endCursor } } }`
		var names []string
		var after any
		for more := true; more; {
			answer := s.As(domain.Owner).Must(page, apptest.Vars{"after": after})
			names = append(names, answer.Strings("auditLog.nodes.*.subjectName")...)
			after, more = answer.Get("auditLog.pageInfo.endCursor"), answer.Bool("auditLog.pageInfo.hasNextPage")
			addMerchantNamed(s, fmt.Sprint("later ", len(names)))
		}
		assert.Equal(t, []string{"4", "3", "2", "1", "0"}, names)

		for field, vars := range map[string]apptest.Vars{"after": {"after": "nonsense"}, "subjectType": {"type": "a\x00"}} {
			problem := s.As(domain.Owner).Do(page, vars).Problem()
			assert.Equal(t, domain.InvalidInput, problem.Code)
			assert.Equal(t, field, problem.Field)
		}
	})
}
