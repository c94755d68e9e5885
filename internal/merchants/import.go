package merchants

import (
	"cmp"
	"context"
	"slices"

	"doorbuster/ent"
	"doorbuster/ent/membership"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/imports"
	"doorbuster/internal/platform/sheets"
	"doorbuster/internal/store/database"
)

// insertRows keeps a statement within both databases' limits on parameters.
const insertRows = 500

// Import adds a file's merchants and groups, all or none. A merchant that exists takes the file's address and phone
// number and joins its groups; nothing is removed. The result counts the merchants that are new or changed.
func (s *Service) Import(ctx context.Context, who domain.Caller, in imports.Request) (imports.Result, error) {
	groups, err := s.Groups(ctx)
	if err != nil {
		return imports.Result{}, err
	}
	file, report, err := readFile(ctx, in, groups)
	if err != nil {
		return imports.Result{}, err
	}
	if len(report.Problems) > 0 && report.Problems[0].Line == 0 {
		return imports.Result{}, imports.Refusal(report)
	}
	result := imports.Result{Report: report}
	for _, entry := range file.merchants[:min(len(file.merchants), imports.PreviewValues)] {
		result.Preview = append(result.Preview, entry.String())
	}
	if len(report.Problems) > 0 {
		return result, imports.Refusal(report)
	}
	plan, err := s.planImport(ctx, file, &result.Warnings)
	if err != nil {
		return result, database.Explain(err)
	}
	if !in.DryRun && plan.changed > 0 {
		err = s.db.Tx(ctx, func(tx *ent.Tx) error { return s.carryOut(ctx, tx, who, plan) })
		if database.IsDuplicate(err) || ent.IsNotFound(err) {
			return result, domain.NewError(domain.InProgress, "merchants.changedDuringImport").At("file")
		} else if err != nil {
			return result, err
		}
	}
	result.Added, result.Duplicates = plan.changed, file.rows-plan.changed
	return result, nil
}

// importPlan is what a file changes. New merchants and groups get their IDs as they are stored.
type importPlan struct {
	changed int
	creates []*ent.Merchant
	updates [][2]*ent.Merchant // Before and after.
	groups  []*groupPlan
}

type groupPlan struct {
	*ent.MerchantGroup
	members []int64
	joining []*ent.Merchant
}

func (s *Service) planImport(ctx context.Context, file *fileReader, warnings *sheets.Problems) (*importPlan, error) {
	stored, err := s.db.Merchant.Query().All(ctx)
	if err != nil {
		return nil, err
	}
	exactly, loosely := map[string]*ent.Merchant{}, map[string]*ent.Merchant{}
	for _, m := range stored {
		exactly[m.Name], loosely[nameKey(m.Name)] = m, m
	}
	plan, groups := &importPlan{}, map[string]*groupPlan{}
	for _, entry := range file.merchants {
		m, changed := plan.addMerchant(entry, cmp.Or(exactly[entry.name], loosely[nameKey(entry.name)]), warnings)
		for _, name := range entry.groups {
			if groups[name] == nil {
				if groups[name], err = s.planGroup(ctx, name, file.storedGroup(name)); err != nil {
					return nil, err
				}
				if plan.groups = append(plan.groups, groups[name]); groups[name].ID == 0 {
					warnings.Add(sheets.NewProblem(entry.line, "merchants.newGroup", "Name", name))
				}
			}
			if group := groups[name]; !slices.Contains(group.members, m.ID) {
				group.joining, changed = append(group.joining, m), true
				if len(group.members)+len(group.joining) > MaxGroupSize {
					return nil, tooLarge("file", name)
				}
			}
		}
		if changed {
			plan.changed++
		}
	}
	return plan, nil
}

// addMerchant takes the stored merchant of the entry's name, or nil.
func (p *importPlan) addMerchant(entry *listed, old *ent.Merchant, warnings *sheets.Problems) (_ *ent.Merchant, changed bool) {
	if old == nil {
		m := &ent.Merchant{Name: entry.name, Address: entry.address, Phone: entry.phone}
		p.creates = append(p.creates, m)
		return m, true
	}
	m := &ent.Merchant{
		ID: old.ID, Name: old.Name, Address: cmp.Or(entry.address, old.Address), Phone: cmp.Or(entry.phone, old.Phone),
	}
	for _, pair := range [][2]string{{old.Address, m.Address}, {old.Phone, m.Phone}} {
		before, after := pair[0], pair[1]
		if changed = changed || before != after; before != after && before != "" {
			warnings.Add(sheets.NewProblem(entry.line, "merchants.detailReplaced", "Name", m.Name, "Old", before, "New", after))
		}
	}
	if changed {
		p.updates = append(p.updates, [2]*ent.Merchant{old, m})
	}
	return m, changed
}

func (s *Service) planGroup(ctx context.Context, name string, stored *ent.MerchantGroup) (*groupPlan, error) {
	if stored == nil {
		return &groupPlan{MerchantGroup: &ent.MerchantGroup{Name: name}}, nil
	}
	members, err := s.db.Membership.Query().Where(membership.GroupID(stored.ID)).QueryMerchant().IDs(ctx)
	return &groupPlan{MerchantGroup: stored, members: members}, err
}

func (s *Service) carryOut(ctx context.Context, tx *ent.Tx, who domain.Caller, plan *importPlan) error {
	for chunk := range slices.Chunk(plan.creates, insertRows) {
		creates := make([]*ent.MerchantCreate, len(chunk))
		for i, m := range chunk {
			creates[i] = newMerchant(tx, m)
		}
		created, err := tx.Merchant.CreateBulk(creates...).Save(ctx)
		if err != nil {
			return err
		}
		for i, m := range created {
			chunk[i].ID = m.ID
		}
	}
	for _, group := range plan.groups {
		if err := s.fillGroup(ctx, tx, who, group); err != nil {
			return err
		}
	}
	for _, update := range plan.updates { // After the groups, which are always locked before merchants.
		if err := s.save(ctx, tx, who, update[0], update[1]); err != nil {
			return err
		}
	}
	return audit.Record(ctx, tx, who, s.clock.Now(), audit.Entry{Subject: "merchant", Verb: "imported",
		Changes: audit.Changes{}.With("added", nil, listNames(plan.creates))})
}

func (s *Service) fillGroup(ctx context.Context, tx *ent.Tx, who domain.Caller, plan *groupPlan) (err error) {
	var group *ent.MerchantGroup
	verb := "updated"
	if plan.ID == 0 {
		verb = "created"
		group, err = tx.MerchantGroup.Create().SetName(plan.Name).Save(ctx)
	} else {
		group, err = s.lockGroup(ctx, tx, plan.ID)
	}
	if err != nil {
		return err
	}
	ids := make([]int64, len(plan.joining))
	for i, m := range plan.joining {
		ids[i] = m.ID
	}
	added, err := s.addMembers(ctx, tx, group, "file", ids)
	if err != nil {
		return err
	}
	return s.auditGroup(ctx, tx, who, verb, group, audit.Changes{}.With("added", nil, added))
}
