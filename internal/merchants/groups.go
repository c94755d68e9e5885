package merchants

import (
	"context"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/membership"
	"doorbuster/ent/merchant"
	"doorbuster/ent/merchantgroup"
	"doorbuster/ent/voucher"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Groups lists all groups by name.
func (s *Service) Groups(ctx context.Context) ([]*ent.MerchantGroup, error) {
	all, err := s.db.MerchantGroup.Query().All(ctx)
	sortBy(all, func(g *ent.MerchantGroup) string { return g.Name })
	return all, database.Explain(err)
}

// Members gives the merchants of each of some groups, by name.
func Members(ctx context.Context, client *ent.Client, groupIDs []int64) (map[int64][]*ent.Merchant, error) {
	rows, err := client.Membership.Query().Where(database.In(membership.FieldGroupID, groupIDs)).All(ctx)
	if err != nil {
		return nil, database.Explain(err)
	}
	groupsOf := map[int64][]int64{}
	var ids []int64
	for _, row := range rows {
		groupsOf[row.MerchantID], ids = append(groupsOf[row.MerchantID], row.GroupID), append(ids, row.MerchantID)
	}
	all, err := client.Merchant.Query().Where(database.In(merchant.FieldID, ids)).All(ctx)
	SortByName(all)
	members := map[int64][]*ent.Merchant{}
	for _, m := range all {
		for _, groupID := range groupsOf[m.ID] {
			members[groupID] = append(members[groupID], m)
		}
	}
	return members, database.Explain(err)
}

// GroupChanges is an edit to a group. Members are added and removed by name rather than replaced as a list, so two
// people's edits do not undo each other.
type GroupChanges struct {
	Name        *string
	Add, Remove []int64
}

// CreateGroup adds a group.
func (s *Service) CreateGroup(
	ctx context.Context, who domain.Caller, name string, merchantIDs []int64,
) (*ent.MerchantGroup, error) {
	name = strings.TrimSpace(name)
	if problem := domain.CheckText("name", name, 1, domain.MaxNameChars); problem != nil {
		return nil, problem
	}
	var group *ent.MerchantGroup
	err := s.db.Tx(ctx, func(tx *ent.Tx) (err error) {
		if group, err = tx.MerchantGroup.Create().SetName(name).Save(ctx); err != nil {
			return explainName(err, "merchants.groupNameTaken")
		}
		added, err := s.addMembers(ctx, tx, group, "merchantIds", merchantIDs)
		if err != nil {
			return err
		}
		return s.auditGroup(ctx, tx, who, "created", group, audit.Changes{}.With("name", nil, name).With("added", nil, added))
	})
	if err != nil {
		return nil, err
	}
	return group, nil
}

// UpdateGroup renames a group or changes its members. That holds at once, for vouchers that are already sold too.
func (s *Service) UpdateGroup(
	ctx context.Context, who domain.Caller, id int64, changes GroupChanges,
) (*ent.MerchantGroup, error) {
	var group *ent.MerchantGroup
	err := s.db.Tx(ctx, func(tx *ent.Tx) (err error) {
		if group, err = s.lockGroup(ctx, tx, id); err != nil {
			return err
		}
		oldName := group.Name
		if changes.Name != nil {
			group.Name = strings.TrimSpace(*changes.Name)
			if problem := domain.CheckText("name", group.Name, 1, domain.MaxNameChars); problem != nil {
				return problem
			}
			if err := tx.MerchantGroup.UpdateOneID(id).SetName(group.Name).Exec(ctx); err != nil {
				return explainName(err, "merchants.groupNameTaken")
			}
		}
		removed, err := removeMembers(ctx, tx, id, changes.Remove)
		if err != nil {
			return err
		}
		added, err := s.addMembers(ctx, tx, group, "add", changes.Add)
		if err != nil {
			return err
		}
		return s.auditGroup(ctx, tx, who, "updated", group,
			audit.Changes{}.With("name", oldName, group.Name).With("added", nil, added).With("removed", nil, removed))
	})
	if err != nil {
		return nil, err
	}
	return group, nil
}

// DeleteGroup deletes a group that no voucher names. Its merchants stay.
func (s *Service) DeleteGroup(ctx context.Context, who domain.Caller, id int64) error {
	return s.db.Tx(ctx, func(tx *ent.Tx) error {
		group, err := s.lockGroup(ctx, tx, id)
		if err != nil {
			return err
		}
		// Whoever gives a voucher this group holds the same lock.
		if named, err := tx.Voucher.Query().Where(voucher.MerchantGroupID(id)).Exist(ctx); err != nil {
			return err
		} else if named {
			return domain.NewError(domain.InvalidState, "merchants.groupInUse").At("id")
		}
		if err := tx.MerchantGroup.DeleteOneID(id).Exec(ctx); err != nil {
			return err
		}
		return s.auditGroup(ctx, tx, who, "deleted", group, audit.Changes{}.With("name", group.Name, nil))
	})
}

func (s *Service) lockGroup(ctx context.Context, tx *ent.Tx, id int64) (*ent.MerchantGroup, error) {
	query := tx.MerchantGroup.Query().Where(merchantgroup.ID(id))
	query.Modify(s.db.Lock)
	found, err := query.Only(ctx)
	if ent.IsNotFound(err) {
		return nil, domain.Missing("id", "merchants.noGroup")
	}
	return found, err
}

var membershipTable = database.Table[*ent.Membership]{Name: membership.Table, Columns: []database.Column[*ent.Membership]{
	{Name: membership.FieldMerchantID, Cell: func(m *ent.Membership) any { return &m.MerchantID }},
	{Name: membership.FieldGroupID, Cell: func(m *ent.Membership) any { return &m.GroupID }},
}}

// addMembers names, for the audit log, those who were not members before. The caller holds the group's lock.
func (s *Service) addMembers(
	ctx context.Context, tx *ent.Tx, group *ent.MerchantGroup, field string, ids []int64,
) (names *string, err error) {
	if ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) == 0 {
		return nil, nil
	} else if len(ids) > MaxGroupSize {
		return nil, tooLarge(field, group.Name)
	}
	found, err := tx.Merchant.Query().Where(database.In(merchant.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, err
	} else if len(found) < len(ids) {
		return nil, domain.NoMerchant(field)
	}
	members, err := Members(ctx, tx.Client(), []int64{group.ID})
	if err != nil {
		return nil, err
	}
	joining := slices.DeleteFunc(found, func(m *ent.Merchant) bool {
		return slices.ContainsFunc(members[group.ID], func(member *ent.Merchant) bool { return member.ID == m.ID })
	})
	if len(members[group.ID])+len(joining) > MaxGroupSize {
		return nil, tooLarge(field, group.Name)
	}
	rows := make([]*ent.Membership, len(joining))
	for i, m := range joining {
		rows[i] = &ent.Membership{GroupID: group.ID, MerchantID: m.ID}
	}
	if _, err = membershipTable.Insert(ctx, s.db, tx, rows); database.IsReferenceBroken(err) {
		return nil, domain.NoMerchant(field)
	}
	return listNames(joining), err
}

func removeMembers(ctx context.Context, tx *ent.Tx, groupID int64, ids []int64) (names *string, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	members, err := Members(ctx, tx.Client(), []int64{groupID})
	if err != nil {
		return nil, err
	}
	leaving := slices.DeleteFunc(members[groupID], func(m *ent.Merchant) bool { return !slices.Contains(ids, m.ID) })
	_, err = tx.Membership.Delete().Where(membership.GroupID(groupID), database.In(membership.FieldMerchantID, ids)).Exec(ctx)
	return listNames(leaving), err
}

func tooLarge(field, group string) *domain.Error {
	return domain.Invalid(field, "merchants.groupTooLarge", "Group", group, "Max", MaxGroupSize)
}

func listNames(list []*ent.Merchant) *string {
	SortByName(list)
	names := make([]string, len(list))
	for i, m := range list {
		names[i] = m.Name
	}
	return orNil(strings.Join(names, "; "))
}

func (s *Service) auditGroup(
	ctx context.Context, tx *ent.Tx, who domain.Caller, verb string, group *ent.MerchantGroup, changes audit.Changes,
) error {
	if len(changes) == 0 {
		return nil
	}
	return audit.Record(ctx, tx, who, s.clock.Now(),
		audit.Entry{Subject: "group", Verb: verb, ID: group.ID, Name: group.Name, Changes: changes})
}
